"""A folder of the user's images."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from patrec.arrays import Image, Names
from patrec.datasets.dataset import Request, Source
from patrec.errors import InputError, listing
from patrec.files import is_hidden, walk
from patrec.imaging import on_canvas
from patrec.io.formats import is_picture, read_image
from patrec.io.naming import extract
from patrec.samples import Images, LazyImages, Note

_SPLITS = [
    {train, test, *checking}
    for train, test in (("train", "test"), ("training", "testing"), ("train", "val"))
    for checking in ((), ("val",), ("valid",), ("validation",))
]


def _regular_expression(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"it is not a regular expression ({error})") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_regular_expression)]


def image_files(paths: Iterable[str | os.PathLike[str]], size: int | None) -> LazyImages:
    def read(path: Path) -> Image:
        return on_canvas(read_image(path), size) if size else read_image(path)

    return LazyImages(read, list(map(Path, paths)))


@dataclass
class ImageFolder(Source):
    """PNG, JPEG, TIFF, GIF, BMP, PGM or WebP files under a folder, one object in each."""

    kind = "images"

    path: Annotated[Path, Field(description="The folder.")]
    label: Annotated[
        Pattern | None,
        Field(
            description="A regular expression on the file name, whose first group is the class. "
            "By default the class is the name of the subfolder."
        ),
    ] = None
    group: Annotated[
        Literal[False] | Pattern | None,
        Field(
            description="Likewise for the specimen, if there are several images of each. By "
            "default related images are found from the data; false takes each on its own."
        ),
    ] = None
    size: Annotated[
        int | None, Field(ge=8, le=4096, description="Fit each image onto a square this wide.")
    ] = None

    def _load(self, request: Request) -> Images:
        folder = self.path if self.path.is_dir() else self.path.parent
        found = walk(self.path) if self.path.is_dir() else [self.path.name]
        skipped: dict[str, list[str]] = defaultdict(list)
        names: list[str] = []
        for name in found:
            is_image = is_picture(name) and not is_hidden(name)
            (names if is_image else skipped["they are hidden or not images"]).append(name)
        if not names:
            raise InputError(f"{self.path} holds no images. It should be a folder of image files.")

        paths = {_printable(name): folder / name for name in names}
        names = list(paths)
        labels = None if request.labels == "none" else self._labels(names, request)
        if labels is not None:
            reason = "`label` does not match them" if self.label else "they are in no class folder"
            skipped[reason] = [name for name in names if not labels[name]]
            names = [name for name in names if labels[name]]
        notes = [
            Note(f"Files skipped because {reason}", list(map(_printable, files)))
            for reason, files in skipped.items()
            if files
        ]
        return Images(
            image_files([paths[name] for name in names], self.size),
            labels=None if labels is None else np.array([labels[name] for name in names]),
            names=np.array(names),
            groups=self._groups(names) if self.group and labels else None,
            notes=notes,
        )

    def _labels(self, names: list[str], request: Request) -> dict[str, str] | None:
        if self.label:
            labels = {name: extract(self.label, name) for name in names}
        else:
            labels = {name: name.rpartition("/")[0].split("/")[0] for name in names}
        if not self.label and {label.lower() for label in labels.values()} - {""} in _SPLITS:
            raise InputError(
                f"the subfolders of {self.path} are parts of a split, not classes. Set `path` to "
                "the training one, and name the other in `split: {test: {use: images, path: ...}}`."
            )
        if any(labels.values()):
            return labels
        if self.label:
            raise InputError(
                f"`label` ({self.label}) matches no file, such as {listing(names, 2)}."
            )
        if request.labels == "named":
            return None
        raise InputError(
            f"the images in {self.path} have no classes. Put each class in a subfolder, "
            "or give `label`, a regular expression on the file name."
        )

    def _groups(self, names: list[str]) -> Names:
        groups = {name: extract(str(self.group), name) for name in names}
        if unmatched := [name for name in names if not groups[name]]:
            raise InputError(
                f"`group` ({self.group}) does not match {listing(unmatched)}. "
                "Every image needs its specimen; change the expression or rename the files."
            )
        return np.array(list(groups.values()))


def _printable(name: str) -> str:
    """A file name may hold bytes that are not text, which no table or page can store."""
    return os.fsencode(name).decode(errors="backslashreplace")
