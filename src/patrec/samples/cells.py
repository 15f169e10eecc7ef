"""Cells as a file, a data frame or an array holds them, before they are values."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from patrec.arrays import Flags, Indices, Vector

_EMPTY = pa.array([""])
# Floats hold every whole number up to here.
_EXACT = 2**53


@dataclass
class Cells:
    """Some cells, such as a column: their places in a `store` of text."""

    store: pa.StringArray
    places: Indices
    # Of the cells that were stored as numbers, and whose text is empty; NaN for the others.
    numbers: Vector | None = None

    @classmethod
    def of(cls, texts: Sequence[str] | pa.StringArray) -> Self:
        return cls(pa.array(texts, pa.string()), np.arange(len(texts), dtype=np.int32))

    @classmethod
    def of_numbers(cls, numbers: Vector) -> Self:
        return cls(_EMPTY, np.zeros(len(numbers), np.int32), numbers)

    @classmethod
    def of_objects(cls, cells: Sequence[object]) -> Self:
        """From Python values of mixed types, as in a workbook."""
        numbers = np.array([cell if isinstance(cell, float) else np.nan for cell in cells], float)
        texts = ["" if isinstance(cell, float) or cell is None else str(cell) for cell in cells]
        return cls(pa.array(texts, pa.string()), np.arange(len(texts), dtype=np.int32), numbers)

    @classmethod
    def of_column(cls, column: Any) -> Self:
        """From a column of NumPy, pandas or Arrow, of any type."""
        if not isinstance(column, pa.Array):
            if isinstance(column.dtype, np.dtype) and column.dtype.kind == "f":
                return cls.of_numbers(np.asarray(column, float))
            try:
                column = pa.array(column, from_pandas=True)
            except (pa.ArrowException, OverflowError):
                return cls.of_objects([None if pd.isna(cell) is True else cell for cell in column])
        column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        column = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
        if pa.types.is_duration(kind := column.type):
            return cls.of_numbers(column.to_numpy(zero_copy_only=False) / np.timedelta64(1, "s"))
        if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
            numbers = np.asarray(column.to_numpy(zero_copy_only=False), float)
            if pa.types.is_floating(kind) or not (abs(numbers) >= _EXACT).any():
                return cls.of_numbers(numbers)
        if pa.types.is_boolean(kind):
            column = pc.if_else(column, "True", "False")
        if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
            return cls.of_objects(column.to_pandas().astype(str).tolist())
        return cls.of(column.cast(pa.string()).fill_null(""))

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, chosen: slice | Indices | Flags) -> Self:
        numbers = None if self.numbers is None else self.numbers[chosen]
        return type(self)(self.store, self.places[chosen], numbers)

    def text(self, at: int) -> str:
        if self.numbers is None or np.isnan(number := float(self.numbers[at])):
            return self.store[self.places[at]].as_py()
        return repr(number).removesuffix(".0")

    def written(self) -> pa.StringArray:
        """The text alone, which is empty for a cell that was stored as a number."""
        return self.store.take(self.places)

    def texts(self) -> pa.StringArray:
        if self.numbers is None:
            return self.written()
        # A label stored as 1 must not become 1.0.
        whole = (abs(self.numbers) < _EXACT) & (self.numbers == np.rint(self.numbers))
        integers = pa.array(np.where(whole, self.numbers, 0).astype(np.int64), mask=~whole)
        others = pa.array(self.numbers, from_pandas=True)
        return pc.coalesce(integers.cast(pa.string()), others.cast(pa.string()), self.written())

    @cached_property
    def head(self) -> list[str]:
        """The first few texts, which settle most questions about a column."""
        return [self.text(at) for at in range(min(len(self), 4))]

    @cached_property
    def different(self) -> tuple[list[str], Indices]:
        """The different texts, and each cell's position among them."""
        encoded = self.texts().dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()

    def variety(self) -> int:
        return len(self.different[0])

    def equal(self, text: str) -> Flags:
        """Apart from spaces round them."""
        trimmed = pc.utf8_trim_whitespace(self.texts() if text.strip() else self.written())
        same = pc.equal(trimmed, text.strip()).to_numpy(zero_copy_only=False)
        return same if text.strip() or self.numbers is None else same & np.isnan(self.numbers)

    def blank(self) -> Flags:
        return self.equal("")
