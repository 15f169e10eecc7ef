"""A file's cells, which stay in one Arrow array of text until they are numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from patrec.arrays import Flags, Indices
from patrec.errors import InputError

MOST_ROWS = 5_000_000
MOST_BYTES = 1_000_000_000
_MOST_CELLS = 500_000_000
_PER_ROW = ("starts", "steps", "widths", "lines", "records")

# A line number, and the cells on that line.
Row = tuple[int, list[str]]


@dataclass
class SheetFile:
    """A file of rows, with what the user said about how to read it."""

    path: Path
    encoding: str = "utf-8"
    separator: str | None = None
    sheet: str | None = None

    def utf8(self) -> bytes:
        try:
            content = self.path.read_text(self.encoding).removeprefix("\ufeff").encode()
        except UnicodeError:
            raise InputError(
                f"{self.path} is not {self.encoding} text. Save it as UTF-8, or set the data's "
                "`encoding` option, such as cp1252, gbk or utf-16."
            ) from None
        except LookupError:
            raise InputError(f"there is no encoding '{self.encoding}'.") from None
        check_size(self.path, len(content), content.count(b"\n"))
        return content


@dataclass
class Cells:
    """Some of a sheet's cells, such as a column: their places in its `store`."""

    store: pa.StringArray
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

    def texts(self) -> pa.StringArray:
        return self.store.take(self.places)

    @cached_property
    def different(self) -> tuple[list[str], Indices]:
        """The different texts, and each cell's position among them."""
        encoded = self.texts().dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()

    def variety(self) -> int:
        return len(self.different[0])

    def equal(self, text: str) -> Flags:
        """Apart from spaces round them."""
        trimmed = pc.utf8_trim_whitespace(self.texts())
        return pc.equal(trimmed, text.strip()).to_numpy(zero_copy_only=False)

    def blank(self) -> Flags:
        return self.equal("")


@dataclass
class Sheet:
    path: Path
    # An empty cell, which stands for those that a short row lacks; then all the cells.
    store: pa.StringArray
    # For each row: the place of its first cell, the step to its next, how many it has, its line.
    starts: Indices
    steps: Indices
    widths: Indices
    lines: Indices
    # Its number among the file's rows, empty ones included. A row may span several lines.
    records: Indices
    separator: str | None = None
    # Column names that the format stores apart from the rows, and those it declares as text.
    names: list[str] | None = None
    text_columns: tuple[str, ...] = ()

    @classmethod
    def of_rows(cls, path: Path, rows: Iterable[Row]) -> Self:
        lines, widths = [], []

        def cells() -> Iterator[str]:
            yield ""
            for line, row in rows:
                lines.append(line)
                widths.append(len(row))
                yield from row

        store, sizes = pa.array(cells(), pa.string()), np.array(widths, int)
        steps, numbers = np.ones_like(sizes), np.array(lines, int)
        return cls(path, store, np.cumsum(sizes) - sizes + 1, steps, sizes, numbers, numbers)

    @classmethod
    def of_table(cls, path: Path, table: pa.Table) -> Self:
        """From columns of any type that Arrow can write as text."""
        pieces = [piece.cast(pa.string()) for column in table.columns for piece in column.chunks]
        store = pa.concat_arrays([pa.array([""]), *pieces]).fill_null("")
        rows, ones = np.arange(1, len(table) + 1), np.ones(len(table), int)
        steps, widths = len(table) * ones, table.num_columns * ones
        return cls(path, store, rows, steps, widths, rows, rows, names=table.column_names)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Indices) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in _PER_ROW})

    def joined(self, other: Self) -> Self:
        """The rows of both, in the order of their lines."""
        other = replace(other, starts=other.starts + len(self.store))
        rows: dict[str, Any] = {
            name: np.append(getattr(self, name), getattr(other, name)) for name in _PER_ROW
        }
        both = replace(self, store=pa.concat_arrays([self.store, other.store]), **rows)
        return both[np.argsort(both.lines, kind="stable")]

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
        places = self.starts[at] + self.steps[at] * np.arange(self.widths[at])
        return int(self.lines[at]), self.store.take(places).to_pylist()

    def rows(self) -> list[Row]:
        return list(map(self.row, range(len(self))))

    def cells(self, columns: int | Sequence[int] | Indices) -> Cells:
        """A column; or several, row by row."""
        columns = np.asarray(columns, np.int32)
        places = self.starts[:, None] + self.steps[:, None] * columns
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
    # A header does not count.
    if lines > MOST_ROWS + 1:
        raise InputError(f"{path} has more than {MOST_ROWS:,} rows. Use a sample of them.")


def usual_width(widths: Indices) -> int:
    """The commonest, and of those the greatest."""
    counts = np.bincount(widths, minlength=1)
    return int(np.flatnonzero(counts == counts.max())[-1])
