"""Splitting text into cells at a separator.

The libraries' readers are quick only on rows of one length with one character between cells.
Signals and aligned columns are neither.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from patrec.arrays import Array, Indices
from patrec.compiled import kernel
from patrec.datasets.grid import Sheet, check_size, usual_width
from patrec.errors import InputError

_SEPARATORS = ("\t", ";", ",", "|", " ")
_SAMPLED_ROWS = 60
_TAB, _NEWLINE, _SPACE = b"\t\n "


def as_content(text: str) -> Array:
    """As `split` takes it: UTF-8 that ends in a newline, and that may be overwritten."""
    return np.frombuffer(bytearray(text + "\n", "utf-8"), np.uint8)


def likely_separator(path: Path, content: Array) -> str:
    """The one that splits the first lines most evenly."""
    start = content[:1_000_000].tobytes().lstrip(b"\n")
    lines = start[: start.find(b"\n", 50_000) + 1 or None].split(b"\n", _SAMPLED_ROWS)
    # The last letter may have been cut in two.
    head = b"\n".join(lines[:_SAMPLED_ROWS]).decode(errors="ignore")

    def fit(separator: str) -> tuple[bool, float]:
        sheet, _ = _split(path, as_content(head), separator, '"', '"')
        widths = sheet.widths[sheet.filled() > 0]
        width = usual_width(widths)
        share = np.count_nonzero(widths == width) / max(len(widths), 1)
        # Spaces occur inside cells too, so they separate only when nothing else does.
        return width > 1, share - (separator == " ")

    return max((each for each in _SEPARATORS if each in head), key=fit, default=",")


def split(path: Path, content: Array, separator: str, quote: str = '"', escape: str = '"') -> Sheet:
    """A space as the separator stands for any run of spaces and tabs."""
    if not separator.isascii() or separator in (quote, "\n"):
        raise InputError(f"{separator!r} cannot be the `separator` of {path}.")
    sheet, closed = _split(path, content, separator, quote, escape)
    # An open quote swallows every line after it.
    if not closed and "\n" in (last := sheet.row(-1))[1][-1].strip():
        raise InputError(f"{path}, line {last[0]}: there is a quote that is never closed.")
    return replace(sheet, separator=separator)


def _split(path: Path, content: Array, *marks: str) -> tuple[Sheet, bool]:
    check_size(path, len(content), rows := _count(content, _NEWLINE))
    # NumPy asks for large pages, which Numba does not. Only what is written takes up memory.
    ends = np.empty(len(content) + 2, np.int32)
    widths, lines, closed = _cut(content, rows, *map(ord, marks), ends)
    store = pa.StringArray.from_buffers(widths.sum() + 1, pa.py_buffer(ends), pa.py_buffer(content))
    return Sheet.of_store(path, store, widths, lines), closed


@kernel
def _cut(
    content: Array, most_rows: int, separator: int, quote: int, escape: int, ends: Indices
) -> tuple[Indices, Indices, bool]:
    """Pack the cells at the start of the content, and fill in their `ends`.

    Returns the rows' widths and lines, and whether the last quote was closed.
    """
    aligned = separator == _SPACE
    is_gap, is_end = np.zeros(256, np.bool_), np.zeros(256, np.bool_)
    is_gap[_SPACE] = is_end[separator] = is_end[_NEWLINE] = True
    if aligned:
        is_gap[_TAB] = is_end[_TAB] = True
    widths, lines = np.zeros(most_rows, np.int32), np.ones(most_rows + 1, np.int32)
    # Unsigned indices spare the test for a negative one.
    at = size = row = np.uint64(0)
    cell = one = np.uint64(1)
    ends[0], ends[1], width, line, closed = 0, 0, 0, 1, True
    while at < len(content):
        while is_gap[content[at]]:
            at += one
        start = at
        if content[at] == quote:
            at, size, newlines, closed = _copy_quoted(content, at + one, quote, escape, size)
            line += newlines
        letter = content[at]
        while not is_end[letter]:
            content[size] = letter
            at, size, letter = at + one, size + one, content[at + one]
        # An empty line has no cell.
        if at > start or (not aligned and (width or letter != _NEWLINE)):
            cell, width = cell + one, width + 1
            ends[cell] = size
        if letter == _NEWLINE:
            widths[row] = width
            row, width, line = row + np.uint64(width > 0), 0, line + 1
            lines[row] = line
        at += one
    return widths[:row], lines[:row], closed


@kernel
def _copy_quoted(
    content: Array, at: Any, quote: int, escape: int, size: Any
) -> tuple[Any, Any, int, bool]:
    """The new `at` and `size`, the newlines passed, and whether the quote was closed."""
    one, last, newlines = np.uint64(1), np.uint64(len(content) - 1), 0
    while at < last:
        doubled = content[at] == quote and content[at + one] == quote
        if doubled or (content[at] == escape != quote and at + one < last):
            at += one
        elif content[at] == quote:
            return at + one, size, newlines, True
        newlines += content[at] == _NEWLINE
        content[size] = content[at]
        at, size = at + one, size + one
    return last, size, newlines, False


@kernel
def _count(content: Array, letter: int) -> int:
    count = np.int32(0)
    for at in range(len(content)):
        count = np.int32(count + (content[at] == np.uint8(letter)))
    return int(count)
