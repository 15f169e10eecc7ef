"""Digests of everything outside the config that a result depends on."""

import os
import sys
from hashlib import blake2b, file_digest
from pathlib import Path

from patrec.experiment.plan import digest
from patrec.files import is_hidden, read_json, walk, write_json

_PACKAGE = Path(__file__).parents[1]


def code_digest(plugins: list[Path]) -> str:
    sources = [
        _PACKAGE / name
        for name in walk(_PACKAGE)
        if "__pycache__" not in name and not is_hidden(name)
    ]
    return blake2b(b"\0".join(path.read_bytes() for path in sources + plugins)).hexdigest()


def installed_distributions() -> list[str]:
    """Changes whenever a library does, and is much quicker than asking each for its version."""
    folders = [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    return sorted({found.name for folder in folders for found in folder.glob("*.*-info")})


def content_digest(path: Path, config: Path, memos: Path) -> str:
    """Of a file, or of the names and content of a folder's files.

    Files are read again only if one has changed. Unlike the modification time, the time of the
    last status change cannot be set back by a copy.
    """
    folder, names = (str(path), walk(path)) if path.is_dir() else (str(path.parent), [path.name])
    files = {name: f"{folder}/{name}" for name in names if f"{folder}/{name}" != str(config)}
    state = digest({name: _state(file) for name, file in files.items()})
    memo = memos / digest(str(path))
    if known := read_json(memo).get(state):
        return known
    content = digest({name: _content(file) for name, file in files.items()})
    write_json(memo, {state: content})
    return content


def _state(file: str) -> tuple[int, ...]:
    try:
        status = os.stat(file)  # noqa: PTH116 (paths cost more than the call, over many files)
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _content(file: str) -> str:
    if not (Path(file).is_file() and os.access(file, os.R_OK)):
        return ""
    with Path(file).open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()
