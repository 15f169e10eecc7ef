"""A file's cells, which stay in one Arrow array of text until they are numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from patrec.arrays import Array, Flags, Indices
from patrec.errors import InputError

MOST_ROWS = 5_000_000
MOST_BYTES = 1_000_000_000
_MOST_CELLS = 500_000_000

# A line number, and the cells on that line.
Row = tuple[int, list[str]]


@dataclass
class Cells:
    """Some of a sheet's cells, such as a column: their places in its `store`."""

    store: Any
    places: Indices

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        return cls(pa.array(texts, pa.string()), np.arange(len(texts), dtype=np.int32))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: slice | Indices | Flags) -> Self:
        return replace(self, places=self.places[chosen])

    def text(self, at: int) -> str:
        return self.store[self.places[at]].as_py()

    def buffers(self) -> tuple[Array, Indices]:
        """The store's bytes, and where each of its cells starts."""
        _, offsets, letters = self.store.buffers()
        ends = np.frombuffer(offsets, np.int32, len(self.store) + 1)
        return np.frombuffer(letters, np.uint8, ends[-1]), ends

    def _gathered(self) -> Any:
        return self.store.take(self.places)

    @cached_property
    def different(self) -> tuple[list[str], Indices]:
        """The different texts, and each cell's position among them."""
        encoded = self._gathered().dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()

    def variety(self) -> int:
        return len(self.different[0])

    def equal(self, text: str) -> Flags:
        """Apart from spaces round them."""
        (letters, ends), text = self.buffers(), text.strip()
        if not len(letters):
            return np.full(len(self), not text)
        starts = ends.take(self.places)
        # A visible first letter that differs settles most cells without gathering them.
        first = letters.take(starts, mode="clip") * (starts < ends.take(self.places + 1))
        found = (first <= ord(" ")) | (first > 127) | (first == (text.encode() + b" ")[0])
        trimmed = pc.utf8_trim_whitespace(self[found]._gathered())
        found[found] = pc.equal(trimmed, text).to_numpy(zero_copy_only=False)
        return found

    def blank(self) -> Flags:
        return self.equal("")


@dataclass
class Sheet:
    path: Path
    # An empty cell, which stands for those that a short row lacks; then the cells row by row.
    store: Any
    # For each row: the place of its first cell, how many it has, and its line number.
    starts: Indices
    widths: Indices
    lines: Indices
    separator: str | None = None
    # Column names that the format stores apart from the rows, and those it declares as text.
    names: list[str] | None = None
    text_columns: tuple[str, ...] = ()

    @classmethod
    def of_store(cls, path: Path, store: Any, widths: Indices, lines: Indices) -> Self:
        starts = np.cumsum(widths, dtype=np.int32) - widths + 1
        return cls(path, store, starts, widths, lines)

    @classmethod
    def of_rows(cls, path: Path, rows: Sequence[Row]) -> Self:
        lines, widths = np.array([(n, len(cells)) for n, cells in rows], np.int32).reshape(-1, 2).T
        store = pa.array(chain([""], *(cells for _, cells in rows)), pa.string())
        return cls.of_store(path, store, widths, lines)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Indices) -> Self:
        starts, widths, lines = self.starts[rows], self.widths[rows], self.lines[rows]
        return replace(self, starts=starts, widths=widths, lines=lines)

    @cached_property
    def width(self) -> int:
        """That of the longest row."""
        width = int(self.widths.max(initial=0))
        if len(self) * width > _MOST_CELLS:
            raise InputError(
                f"{self.path}: one row has {width:,} cells, too many for so many rows."
            )
        return width

    @cached_property
    def _shortest(self) -> int:
        return int(self.widths.min(initial=self.width))

    def row(self, at: int) -> Row:
        start = self.starts[at]
        return int(self.lines[at]), self.store[start : start + self.widths[at]].to_pylist()

    def rows(self) -> list[Row]:
        return list(map(self.row, range(len(self))))

    def cells(self, columns: int | Sequence[int] | Indices) -> Cells:
        """A column; or several, row by row."""
        columns = np.asarray(columns, np.int32)
        places = self.starts[:, None] + columns
        if columns.max(initial=0) >= self._shortest:
            places *= columns < self.widths[:, None]
        return Cells(self.store, places.ravel())

    def filled(self, first: int = 0) -> Indices:
        """How many of each row's cells are not blank, from this column on."""
        blank = self.cells(np.arange(first, self.width)).blank()
        return np.count_nonzero(~blank.reshape(len(self), max(self.width - first, 0)), axis=1)

    def matching(self, row: Sequence[str]) -> Indices:
        """The positions of the rows that equal this one, apart from spaces round the cells."""
        found = np.arange(len(self))
        for column, text in enumerate(row):
            if not len(found := found[self[found].cells(column).equal(text)]):
                return found
        return found[self[found].filled(len(row)) == 0]

    def without(self, positions: Indices) -> Self:
        return self[np.delete(np.arange(len(self)), positions)] if len(positions) else self


def check_size(path: Path, size: int, lines: int = 0) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{path} is larger than {MOST_BYTES:,} bytes. Use a sample of its rows.")
    # A header and an empty last line do not count.
    if lines > MOST_ROWS + 2:
        raise InputError(f"{path} has more than {MOST_ROWS:,} rows. Use a sample of them.")


def usual_width(widths: Indices) -> int:
    """The commonest, and of those the greatest."""
    counts = np.bincount(widths, minlength=1)
    return int(np.flatnonzero(counts == counts.max())[-1])
