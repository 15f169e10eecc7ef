"""Writing columns as CSV or Parquet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isnan
from pathlib import Path
from typing import Any, Self, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from patrec.arrays import Flags, Indices
from patrec.experiment.files import replacing

_FIGURES = "%.12g"
_FORMULA = re.compile(r"\s*[=+@-]")
_QUOTED = re.compile(r'[",\r\n]')
_NEEDS_CARE = re.compile(r'[=+@",\r\n-]')
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


@dataclass
class Coded:
    """A long text column, as positions in a short list."""

    names: list[str]
    codes: Indices


@dataclass
class Sets:
    """A long column of lists of names: each row's length, and all the members in a row."""

    sizes: Indices
    members: Coded

    @classmethod
    def marked(cls, names: list[str], marks: Flags) -> Self:
        """From marks of shape (rows, names)."""
        rows, members = np.divmod(np.flatnonzero(marks), len(names))
        return cls(np.bincount(rows, minlength=len(marks)), Coded(names, members))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        members = np.concatenate([part.members.codes for part in parts], dtype=np.int32)
        sizes = np.concatenate([part.sizes for part in parts], dtype=np.int32)
        return cls(sizes, Coded(parts[0].members.names, members))


def as_columns(rows: list[dict[str, Any]], names: list[str]) -> dict[str, list[Any]]:
    return {name: [row.get(name) for row in rows] for name in names}


def write_table(path: Path, columns: Mapping[str, Any]) -> None:
    with replacing(path) as scratch:
        if path.suffix == ".parquet":
            _write_parquet(scratch, columns)
        else:
            with scratch.open("w", newline="", encoding="utf-8") as stream:
                write_csv(stream, columns)


def write_csv(stream: TextIO, columns: Mapping[str, Sequence[Any]]) -> None:
    """Joining the cells is several times quicker than the `csv` module."""
    stream.write(",".join(map(_cell, columns)) + "\n")
    lines = map(",".join, zip(*map(_cells, columns.values())))
    while block := list(islice(lines, 10_000)):
        stream.write("\n".join(block) + "\n")


def _cells(column: Any) -> Iterable[str]:
    values = column.tolist() if isinstance(column, np.ndarray) else column
    kinds = set(map(type, values))
    # Most long columns need no care, which one search can tell.
    if kinds == {str} and not _NEEDS_CARE.search("\0".join(values)):
        return values
    if kinds == {float} and not isnan(sum(values)):
        return map(_FIGURES.__mod__, values)
    return map(_cell, values)


def _cell(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return "" if isnan(value) else _FIGURES % value
    if not isinstance(value, str):
        return "" if value is None else str(value)
    # A spreadsheet would run such text as a formula; an apostrophe keeps it text.
    if _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        value = f"'{value}"
    return '"' + value.replace('"', '""') + '"' if _QUOTED.search(value) else value


def _write_parquet(path: Path, columns: Mapping[str, Any]) -> None:
    def text(column: Coded) -> Any:
        names, places = np.unique(np.array(column.names, str), return_inverse=True)
        return pa.DictionaryArray.from_arrays(
            places.astype(np.int32)[column.codes], pa.array(names, pa.string())
        )

    def lists(column: Sets) -> Any:
        ends = np.append(0, np.cumsum(column.sizes)).astype(np.int32)
        return pa.ListArray.from_arrays(ends, text(column.members))

    kinds: dict[type, Any] = {Coded: text, Sets: lists}
    arrays = [kinds.get(type(column), pa.array)(column) for column in columns.values()]
    # Without the stored schema, readers see plain text columns and not categories.
    pq.write_table(pa.Table.from_arrays(arrays, list(columns)), path, store_schema=False)
