"""Writing columns as CSV or Parquet."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from patrec.arrays import Array, Indices
from patrec.files import replacing

Columns: TypeAlias = Mapping[str, Sequence[object] | Array | pa.Array]

# It can compute nothing: a number, perhaps with a unit; bare signs; a genotype such as +/+ or -/fl.
_NO_FORMULA = r"^([-+]?\d+(\.\d+)?( ?[\pL°]+)?|[-+/ ]+|[-+]+/[-+/\pL\d]+)$"


def coded(names: Sequence[str] | Array, codes: Indices) -> pa.DictionaryArray:
    """A long text column, from positions in a short list."""
    distinct, places = np.unique(np.array(names, str), return_inverse=True)
    return pa.DictionaryArray.from_arrays(places.astype(np.int32)[codes], distinct.tolist())


def write_table(path: Path, columns: Columns) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        if path.suffix == ".parquet":
            # Without the stored schema, readers see plain text columns and not categories.
            pyarrow.parquet.write_table(pa.table(dict(columns)), stream, store_schema=False)
        else:
            stream.write(as_csv(columns))


def as_csv(columns: Columns) -> pa.Buffer:
    table = pa.table(list(map(_cells, columns.values())), _cells([*columns]).to_pylist())
    try:
        return _written(table, "none")
    except pa.ArrowInvalid:
        # Arrow quotes all text or none, so only a table that needs quotes gets them.
        return _written(table, "needed")


def _written(table: pa.Table, quoting: str) -> pa.Buffer:
    options = pyarrow.csv.WriteOptions(quoting_style=quoting, quoting_header=quoting)
    pyarrow.csv.write_csv(table, stream := pa.BufferOutputStream(), options)
    return stream.getvalue()


def _cells(column: Sequence[object] | Array | pa.Array) -> pa.Array:
    cells = pa.array(column, from_pandas=True)
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False")
    cells = cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells
    if not pa.types.is_string(cells.type):
        return cells
    # A spreadsheet would run such text as a formula; an apostrophe keeps it text.
    formulas = pc.match_substring_regex(cells, r"^\s*[=+@-]")
    if not pc.any(formulas).as_py():
        return cells
    formulas = pc.and_not(formulas, pc.match_substring_regex(cells, _NO_FORMULA))
    return pc.if_else(formulas, pc.binary_join_element_wise("'", cells, ""), cells)
