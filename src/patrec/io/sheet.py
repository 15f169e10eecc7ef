"""A file's cells, which stay in one Arrow array until they are values."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from patrec.arrays import Indices, Vector
from patrec.errors import InputError
from patrec.io.packed import unpacked
from patrec.samples import Note
from patrec.samples.cells import Cells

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
            text = io.TextIOWrapper(
                io.BytesIO(unpacked(self.path, MOST_BYTES)), self.encoding
            ).read()
            # UTF-16 without its mark passes for UTF-8 with a NUL after each letter.
            if text.count("\0", 0, 40) > 3:
                raise UnicodeError
        except UnicodeError:
            raise InputError(
                f"{self.path} is not {self.encoding} text. Save it as UTF-8, or set the data's "
                "`encoding` option (or --encoding), such as cp1252, gbk or utf-16."
            ) from None
        except LookupError:
            raise InputError(f"there is no encoding '{self.encoding}'.") from None
        content = text.removeprefix("\ufeff").encode()
        check_size(self.path, len(content), content.count(b"\n"))
        return content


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
    # Whether the names only count the columns of a matrix.
    numbered: bool = False
    # For each cell of the store; see `Cells`.
    numbers: Vector | None = None
    # What a line is called in a message.
    line: str = "line"
    notes: list[Note] = field(default_factory=list)

    @classmethod
    def of_rows(
        cls, path: Path, rows: Iterable[tuple[int, list[Any]]], typed: bool = False
    ) -> Self:
        """Of text; or if `typed`, of floats and other values too."""
        lines, widths = [], []

        def cells() -> Iterator[Any]:
            yield ""
            for line, row in rows:
                lines.append(line)
                widths.append(len(row))
                yield from row

        found = Cells.of_objects([*cells()]) if typed else Cells.of(pa.array(cells(), pa.string()))
        sizes, at = np.array(widths, int), np.array(lines, int)
        starts, steps = np.cumsum(sizes) - sizes + 1, np.ones_like(sizes)
        return cls(path, found.store, starts, steps, sizes, at, at, numbers=found.numbers)

    @classmethod
    def of_table(cls, path: Path, table: pa.Table) -> Self:
        """From named columns of any type."""
        columns = [Cells.of_column(column.combine_chunks()) for column in table.columns]
        return cls.of_columns(path, table.column_names, columns)

    @classmethod
    def of_columns(cls, path: Path, names: list[str], columns: Sequence[Cells]) -> Self:
        gaps = np.full(len(columns[0]) if columns else 0, np.nan)
        numbers = [[np.nan], *(gaps if each.numbers is None else each.numbers for each in columns)]
        found = cls.of_texts(path, [each.written() for each in columns], len(columns))
        names = [" ".join(name.split()) for name in names]
        return replace(found, names=names, numbers=np.concatenate(numbers), line="row")

    @classmethod
    def of_texts(cls, path: Path, pieces: list[pa.StringArray], width: int) -> Self:
        """From the pieces of each column in turn."""
        store = pa.concat_arrays([pa.array([""]), *pieces])
        count = (len(store) - 1) // max(width, 1)
        rows, ones = np.arange(1, count + 1), np.ones(count, int)
        return cls(path, store, rows, count * ones, width * ones, rows, rows)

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
        return int(self.lines[at]), self._cells(places).texts().to_pylist()

    def rows(self) -> list[Row]:
        return list(map(self.row, range(len(self))))

    def cells(self, columns: int | Sequence[int] | Indices) -> Cells:
        """A column; or several, row by row."""
        columns = np.asarray(columns, np.int32)
        places = self.starts[:, None] + self.steps[:, None] * columns
        if columns.max(initial=0) >= self._shortest:
            places *= columns < self.widths[:, None]
        return self._cells(places.ravel())

    def _cells(self, places: Indices) -> Cells:
        return Cells(self.store, places, None if self.numbers is None else self.numbers[places])

    def transposed(self, above: Sequence[Sequence[str]]) -> Self:
        """A row for each column, which starts with its cells in the rows `above`."""
        added = [Cells.of(row) for row in above]
        body = self.cells(range(self.width))
        found = self.of_texts(
            self.path, [c.written() for c in (*added, body)], len(above) + len(self)
        )
        if body.numbers is not None:
            found.numbers = np.append(np.full(len(found.store) - len(body), np.nan), body.numbers)
        return replace(found, separator=self.separator, line="column")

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
