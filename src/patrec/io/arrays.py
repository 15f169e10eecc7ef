"""Files that store typed columns or arrays: Parquet, NumPy's and MATLAB's."""

import math
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from patrec.arrays import Array
from patrec.errors import InputError, listing, suggestion
from patrec.io.sheet import Sheet, SheetFile, check_size
from patrec.samples.cells import Cells

# Matrices and labels pair by the rest of their names, as `X_train` and `y_train` do.
_MATRIX = re.compile(r"(?i)(x|data|features|inputs)?(.*?)(x|data|features|inputs)?")
_LABELS = r"(y|t|labels?|class(es)?|targets?)"
_AXIS = re.compile(r"(?i).*(wave|axis|freq|name|column|header|lambda|shift).*|nm|wl|wn|times?")


def read_parquet(file: SheetFile) -> Sheet:
    try:
        with pyarrow.parquet.ParquetFile(file.path) as stored:
            about = stored.metadata
            size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
            check_size(file.path, max(size, 8 * about.num_rows * about.num_columns), about.num_rows)
            table = stored.read()
        # pandas stores an index that has no name under this one.
        names = [re.sub(r"^__index_level_\d+__$", "", name) for name in table.column_names]
        return Sheet.of_table(file.path, table.rename_columns(names))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{file.path} cannot be read as a Parquet file: {error}") from None


def read_numpy(file: SheetFile) -> Sheet:
    try:
        if isinstance(stored := np.load(file.path, allow_pickle=False), np.ndarray):
            variables = {"X": stored}
        else:
            with stored:
                check_size(file.path, sum(each.file_size for each in stored.zip.filelist))
                variables = dict(stored)
    except InputError:
        raise
    except (ValueError, EOFError, MemoryError, BadZipFile, zlib.error) as error:
        if "Object arrays" in str(error):
            error = ValueError("it holds Python objects. Save text as `labels.astype(str)`")
        raise InputError(f"{file.path} cannot be read as a NumPy file: {error}") from None
    records = [each for each in variables.values() if each.dtype.names]
    return _sheet(file, variables | {name: r[name] for r in records for name in r.dtype.names})


def read_matlab(file: SheetFile) -> Sheet:
    import scipy.io

    try:
        shapes = [shape for _, shape, _ in scipy.io.whosmat(file.path)]
        check_size(file.path, 8 * sum(map(math.prod, shapes)))
        variables = dict(_flat(scipy.io.loadmat(file.path, simplify_cells=True)))
    except InputError:
        raise
    except NotImplementedError:
        raise InputError(
            f"{file.path} is a MATLAB v7.3 file, which is not read. In MATLAB, load it and then "
            "run save('data.mat', 'X', 'y', '-v7') with your variables' names."
        ) from None
    # SciPy meets a damaged file with whichever error comes first.
    except Exception as error:
        raise InputError(f"{file.path} cannot be read as a MATLAB file: {error}") from None
    return _sheet(file, variables)


def _flat(variables: Mapping[str, Any]) -> Iterator[tuple[str, Array]]:
    """A struct's fields count as variables."""
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flat(value)
        elif hasattr(value, "toarray"):
            yield name, value.toarray()
        elif isinstance(value, np.ndarray) and not name.startswith("__"):
            yield name, value


def _sheet(file: SheetFile, variables: dict[str, Array]) -> Sheet:
    """One matrix, and beside it each vector that has an entry for each sample."""
    variables = {n: v for n, v in variables.items() if v.size and v.dtype.kind not in "Vc"}
    if len(variables) == 1:
        variables = {name: np.atleast_2d(value) for name, value in variables.items()}
    else:
        variables = {name: _plain(name, value) for name, value in variables.items()}
    vectors = {name: value for name, value in variables.items() if value.ndim == 1}
    matrices = [name for name, value in variables.items() if value.ndim > 1]
    if not matrices and len({len(vector) for vector in vectors.values()}) == 1:
        return _of_columns(file, [*vectors], [*vectors.values()])
    X = variables[chosen := _matrix(file, matrices)]
    if X.ndim > 2:
        raise InputError(f"{file.path}: '{chosen}' has the shape {X.shape}. Save a row a sample.")
    rest = re.escape(_MATRIX.fullmatch(chosen)[2].strip("_"))  # type: ignore[index]
    patterns = rf"(?i){_LABELS}_?{rest}|{rest}_?{_LABELS}", rf"(?i){_LABELS}"
    fitting = {name: vector for name, vector in vectors.items() if len(vector) in X.shape}
    label = next((name for p in patterns for name in fitting if re.fullmatch(p, name)), None)
    axes = [name for name in fitting if name != label and _AXIS.fullmatch(name)]
    others = {name: vector for name, vector in fitting.items() if name not in axes}
    if len(matrices) > 1 and label:
        others = {label: fitting[label]}
    counts = {len(fitting[label])} if label else {len(vector) for vector in others.values()}
    # MATLAB's networks take a sample a column.
    X = X.T if counts and len(X) not in counts else X
    axis = next((fitting[name] for name in axes if len(fitting[name]) == X.shape[1]), None)
    others = {name: vector for name, vector in others.items() if len(vector) == len(X)}
    names = Cells.of_column(np.arange(1, X.shape[1] + 1) if axis is None else axis).texts()
    found = _of_columns(
        file,
        [*names.to_pylist(), *("label" if name == label else name for name in others)],
        [*X.T, *others.values()],
    )
    return replace(found, numbered=axis is None and others.keys() <= {label})


def _plain(name: str, value: Array) -> Array:
    """A column of a matrix is a vector, and so are targets with a single 1 for each sample."""
    value = value.squeeze()
    if value.ndim == 2 and re.fullmatch(rf"(?i).*{_LABELS}", name) and np.isin(value, (0, 1)).all():
        for axis in (0, 1):
            if (value.sum(axis) == 1).all():
                return value.argmax(axis) + 1
    return value


def _matrix(file: SheetFile, names: list[str]) -> str:
    if file.sheet is not None and file.sheet not in names:
        raise InputError(
            f"{file.path} has no matrix '{file.sheet}'. {suggestion(file.sheet, names)}"
        )
    if not names:
        raise InputError(
            f"{file.path} holds no matrix of samples. Save one as X, with its labels as y. Write a "
            "MATLAB table with writetable, and turn strings or categories into cells with cellstr."
        )
    usual = [name for name in names if name.lower() == "x"] or names
    if file.sheet is None and len(usual) > 1:
        raise InputError(
            f"{file.path} holds several matrices. Set `sheet` (or --sheet) to one of: "
            f"{listing(names, 30)}."
        )
    return file.sheet or usual[0]


def _of_columns(file: SheetFile, names: list[str], columns: list[Array]) -> Sheet:
    check_size(file.path, 0, len(columns[0]))
    native = (column.astype(column.dtype.newbyteorder("="), copy=False) for column in columns)
    return Sheet.of_columns(file.path, names, [*map(Cells.of_column, native)])
