"""Pictures. They keep their colour until a descriptor asks for grey."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from hashlib import sha1
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from patrec import registry
from patrec.arrays import Array, Image, ImageList, Indices
from patrec.errors import InputError, at, listing
from patrec.files import replacing
from patrec.imaging import as_float, as_grey, on_canvas, segmented
from patrec.samples.base import Note, Samples, Schema
from patrec.seeds import generator
from patrec.views import Condition, View

if TYPE_CHECKING:
    from patrec.features.base import Descriptor

# So many fit in the processor's cache.
_CHUNK_PIXELS = 1 << 20
_TYPES = tuple(map(np.dtype, (np.uint8, np.uint16, np.float32, np.bool_)))


@dataclass
class LazyImages(Sequence[Image]):
    """Images that are read when asked for, so that a collection need not fit in memory."""

    read: Callable[[Any], Image]
    keys: Sequence[object] | Array

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, row: Any) -> Any:
        return self.read(self.keys[row])


@dataclass
class Images(Samples):
    kind, noun = "images", "image"
    noise_scale = "grey range"
    batch = 8

    values: ImageList
    # Of stored images: each one's height, width, channels or 0, type, and offset in the file.
    index: Indices | None = None

    @cached_property
    def specimen_codes(self) -> Indices:
        """Specimens are counted within each class."""
        if self.labels is None:
            return self.group_codes
        return np.unique(self.group_codes * len(self.classes) + self.codes, return_inverse=True)[1]

    @property
    def pictures(self) -> ImageList:
        return self.values

    @property
    def pixels(self) -> Indices:
        assert self.index is not None
        return self.index[:, 0] * self.index[:, 1]

    @classmethod
    def fits(cls, data: Any) -> bool:
        return np.ndim(next(iter(data))) > 1

    @classmethod
    def of(cls, data: Any, schema: Schema | None = None, **reading: Any) -> Self:
        if not (size := reading.get("size")):
            return cls(data)
        return cls([on_canvas(_storable(np.asarray(image), _TYPES[:3]), size) for image in data])

    @classmethod
    def example(cls, schema: Schema) -> Self:
        return cls([np.pad(np.tri(24, 32, dtype=np.float32), 12)])

    def take(self, rows: Indices, values: object = None) -> Self:
        index = None if self.index is None else self.index[rows]
        return replace(super().take(rows, values), index=index)

    def needs_own_unit(self, view: View) -> bool:
        return False

    def chunks(self) -> list[Indices]:
        rows = np.arange(len(self))
        numbers = (
            rows // self.batch if self.index is None else self.pixels.cumsum() // _CHUNK_PIXELS
        )
        return np.split(rows, np.flatnonzero(np.diff(numbers)) + 1)

    def loaded(self, rows: Indices) -> tuple[Self, Array]:
        images, notes = [np.zeros((8, 8), bool)] * len(rows), np.full(len(rows), "", object)
        for place, row in enumerate(rows):
            try:
                images[place] = self.values[row]
            except InputError as error:
                notes[place] = f"it cannot be read: {error}"
        return self.take(rows, images), notes

    def disturbed(self, rows: Indices, conditions: Sequence[Condition], *seed: object) -> Self:
        images, noises = [], [registry.create(each.noise) for each in conditions]
        for row, name in zip(rows, self.names[rows].tolist()):
            with at(name):
                image = np.asarray(self.values[row])
            for each, noise in zip(conditions, noises):
                rng = generator(*seed, each.noise, each.level, name)
                image = noise.apply(as_float(image)[None], each.level, 1.0, rng)[0]
            images.append(image)
        return self.take(rows, images)

    def described_by(self, descriptors: Sequence["Descriptor"]) -> list[Array]:
        """Descriptors that segment alike share the work."""
        shapes = cache(lambda segment: list(segmented(self.values, segment)))
        found = []
        for descriptor in descriptors:
            if hasattr(descriptor, "describe_shapes") and hasattr(descriptor, "segment"):
                found.append(descriptor.describe_shapes(shapes(descriptor.segment)))
            else:
                images = map(np.asarray, self.values)
                given = images if descriptor.colour else map(as_grey, images)
                found.append(descriptor.describe(list(given)))
        return found

    def dimensions(self) -> dict[str, list[Array | int]]:
        assert self.index is not None
        return {"pixels": [self.index[:, 1], self.index[:, 0]]}

    def stored(self, file: Path, threads: int, splits: bool) -> tuple[Self, Array | None]:
        """Each image is decoded once. Those that cannot be are left out, and listed."""
        index, digests = np.zeros((len(self), 5), int), np.zeros(len(self), "U64")
        unreadable, turn = {}, Lock()

        def write(row: int) -> None:
            try:
                image = _storable(np.asarray(self.values[row]), _TYPES)
            except InputError as error:
                unreadable[row] = f"{self.names[row]} ({error})"
                return
            digests[row] = f"{sha1(image.data, usedforsecurity=False).hexdigest()}{image.shape}"
            with turn:
                index[row] = *(*image.shape, 0)[:3], _TYPES.index(image.dtype), stream.tell()
                stream.write(image.data)

        with (
            replacing(file) as scratch,
            scratch.open("wb") as stream,
            ThreadPoolExecutor(threads) as pool,
        ):
            list(pool.map(write, range(len(self))))
        kept, skipped = np.flatnonzero(digests), [unreadable[row] for row in sorted(unreadable)]
        if not len(kept) or (self.held_out is not None and len(set(self.held_out[kept])) < 2):
            raise InputError(f"no image could be read: {listing(skipped, 3)}.")
        notes = [Note("Files skipped because they cannot be read", skipped)] * bool(skipped)
        whole = replace(self, values=index, index=index, notes=self.notes + notes)
        return whole.take(kept), digests[kept]

    def reopened(self, file: Path) -> Self:
        assert self.index is not None
        return replace(self, values=LazyImages(partial(_read, file), self.index))

    def _values(self, rows: Indices) -> ImageList:
        if isinstance(self.values, np.ndarray):
            return self.values[rows]
        return LazyImages(self.values.__getitem__, rows)

    def _followed_by(self, other: Self) -> ImageList:
        places = [(each.values, row) for each in (self, other) for row in range(len(each))]
        return LazyImages(lambda place: place[0][place[1]], places)


def _storable(image: Image, types: Sequence[np.dtype]) -> Image:
    return np.ascontiguousarray(image, image.dtype if image.dtype in types else np.float32)


def _read(file: Path, entry: Indices) -> Image:
    *shape, number, offset = entry.tolist()
    image = np.empty([side for side in shape if side], _TYPES[number])
    with file.open("rb") as stream:
        stream.seek(offset)
        stream.readinto(image.data)
    return image
