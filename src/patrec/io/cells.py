"""Turning a column of text cells into numbers, as people write them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from patrec.arrays import Flags, Vector
from patrec.errors import InputError
from patrec.io.sheet import Cells

Decimal = Literal[".", ","]

_MISSING = {"", *"na n/a n.a. #n/a nan null none ? - -- – — . missing".split()}
_NUMBER = re.compile(r"[-+]?[\d.,]*\d[\d.,]*([eE][-+]?\d+)?")
_PLAIN = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# 1,234 and 1.234 may each be a fraction or a thousand.
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_GROUPED = {
    ".": re.compile(r"[-+]?\d{1,3}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[-+]?\d{1,3}(\.\d{3})+(,\d*)?"),
}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def is_number(cell: str) -> bool:
    return not (np.isnan(_number(cell, ".")) and np.isnan(_number(cell, ",")))


def decimal_mark(cells: Iterable[str], separator: str | None, place: str) -> Decimal:
    """The mark that the first unambiguous cell shows, or an error if it could be either."""
    doubtful = None
    for cell in cells:
        if ("," in cell or "." in cell) and _NUMBER.fullmatch(cell := _plain(cell)):
            if _EITHER.fullmatch(cell):
                # Points mark thousands only where commas mark decimals and semicolons part cells.
                if "," in cell or separator == ";":
                    doubtful = doubtful or cell
            elif not np.isnan(_number(cell, ".")):
                return "."
            elif not np.isnan(_number(cell, ",")):
                return ","
    if doubtful:
        raise InputError(
            f"{place}: '{doubtful}' could be a fraction or a thousand. "
            "Set the data's `decimal` option to '.' or ','."
        )
    return "."


def marked_cells(columns: Sequence[Cells]) -> Iterator[str]:
    """The cells that may show the decimal mark. The first few usually do."""
    for count in (20, 2000, None):
        for texts in (cells[:count].texts() for cells in columns):
            marked = pc.or_(pc.match_substring(texts, "."), pc.match_substring(texts, ","))
            yield from texts.filter(marked).unique().to_pylist()


def parse_numbers(cells: Cells, decimal: Decimal) -> tuple[Vector, Flags]:
    """The numbers, with NaN for every other cell, and which of those others are not missing."""
    values = _plain_numbers(cells.texts(), decimal).to_numpy(zero_copy_only=False, writable=True)
    words = ~np.isfinite(values)
    if words.any():
        # A column of text keeps its `different` texts for later.
        left, others = (slice(None), cells) if words.all() else (words.copy(), cells[words])
        texts, codes = others.different
        numbers = np.array([_number(text, decimal) for text in texts])
        is_word = np.isnan(numbers) & ~np.array([is_missing(text) for text in texts])
        values[left], words[left] = numbers.take(codes), is_word.take(codes)
    return values, words


def _plain_numbers(texts: pa.StringArray, decimal: Decimal) -> pa.DoubleArray:
    """Null for a cell that Arrow cannot read."""
    if decimal == ",":
        # Several times quicker than replacing each mark in turn.
        _, ends, letters = texts.buffers()
        swapped = pa.py_buffer(letters.to_pybytes().translate(bytes.maketrans(b".,", b",.")))
        texts = pa.StringArray.from_buffers(len(texts), ends, swapped)
    with suppress(pa.ArrowInvalid):
        # Arrow is slow to fail, so the first cells are tried alone.
        texts[:32].cast(pa.float64())
        return texts.cast(pa.float64())
    texts = pc.ascii_trim_whitespace(texts)
    return pc.if_else(pc.match_substring_regex(texts, _PLAIN), texts, None).cast(pa.float64())


def _plain(cell: str) -> str:
    return _SPACED_THOUSANDS.sub("", cell.strip().replace("−", "-"))


def _number(cell: str, decimal: Decimal) -> float:
    cell, grouping = _plain(cell), "," if decimal == "." else "."
    if grouping in cell:
        if not _GROUPED[decimal].fullmatch(cell):
            return np.nan
        cell = cell.replace(grouping, "")
    try:
        value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else np.nan
    except ValueError:
        return np.nan
    return value if np.isfinite(value) else np.nan
