"""Handing a file to the reader that the registry lists for its suffix."""

from pathlib import Path

from patrec import registry
from patrec.arrays import Image
from patrec.errors import InputError
from patrec.io.packed import OPENERS
from patrec.io.sheet import Sheet, SheetFile, check_size


def read_sheet(file: SheetFile) -> Sheet:
    """The rows that are not empty."""
    if (path := file.path).is_dir():
        raise InputError(f"{path} is a folder, but this data source reads one file.")
    check_size(path, path.stat().st_size)
    name = path.stem if path.suffix.lower() in OPENERS else path.name
    found = registry.load(_reader(registry.SHEET_FORMATS, name, ".csv"))(file)
    found = found.without(found.matching([""]))
    if not len(found):
        raise InputError(f"{path} holds no rows.")
    return found


def read_image(path: Path) -> Image:
    return registry.load(_reader(registry.PICTURE_FORMATS, path.name, ".png"))(path)


def is_picture(name: str) -> bool:
    return name.lower().endswith(tuple(" ".join(registry.PICTURE_FORMATS).split()))


def _reader(formats: dict[str, str], name: str, usual: str) -> str:
    readers = {suffix: reader for key, reader in formats.items() for suffix in key.split()}
    longest = max(filter(name.lower().endswith, readers), key=len, default=usual)
    return readers[longest]
