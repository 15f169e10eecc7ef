"""Samples for a saved model, from files or from memory, in the form that it was trained on."""

import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from patrec import registry
from patrec.arrays import Array, Indices, Vector
from patrec.datasets.dataset import Column, Dataset, Request, as_rows, padded
from patrec.errors import InputError, suggestion
from patrec.imaging.grey import on_canvas
from patrec.io.images import ImageFiles

# The options of a data source that apply to new files too.
READING = ("size", "encoding", "separator", "decimal", "header")


def as_dataset(data: Any, kind: str, columns: list[Column], reading: dict[str, Any]) -> Dataset:
    if isinstance(data, str | os.PathLike):
        if not Path(data).exists():
            raise InputError(f"there is no file or folder {data}.")
        # Each kind of data has a reader of the same name.
        found = registry.create(kind, path=data, **reading).load(Request(0, "none", columns))
        for note in found.notes:
            print(note, file=sys.stderr)
    elif not len(data):
        raise InputError("there are no samples to predict.")
    elif kind == "images":
        found = _images(data, reading.get("size"))
    else:
        found = _table(data, columns) if kind == "table" else Dataset("signals", as_rows(data))
    if kind == "signals":
        found.values = padded(found.values, len(columns))
    return found


def raw_with_notes(data: Dataset, rows: Indices) -> tuple[Any, Array]:
    """The samples, and for each what could not be read, or was filled in or passed over."""
    notes = np.full(len(rows), "", object)
    if data.kind == "images":
        images = [np.zeros((8, 8), bool)] * len(rows)
        for place, row in enumerate(rows):
            try:
                images[place] = data.values[row]
            except InputError as error:
                notes[place] = f"it cannot be read: {error}"
        return images, notes
    raw = data.values[rows]
    for column, values in zip(data.columns, raw.T) if data.kind == "table" else ():
        notes[np.isnan(values)] += f"; '{column.name}' is missing"
        if column.categories is not None:
            notes[values == -1] += f"; '{column.name}' has a value that training lacked"
    noted = notes.astype(bool)
    notes[noted] = [note.removeprefix("; ") for note in notes[noted]]
    return raw, notes


def _images(images: Any, size: int | None) -> Dataset:
    if isinstance(images[0], str | os.PathLike):
        return Dataset(
            "images",
            ImageFiles(list(map(Path, images)), size),
            samples=np.array(list(map(str, images))),
        )
    if any(np.ndim(image) != 2 for image in images):
        raise InputError("pass a list of grey images or files, or an (n, height, width) array.")
    return Dataset("images", [on_canvas(_resizable(i), size) for i in images] if size else images)


def _resizable(image: Any) -> Any:
    image = np.asarray(image)
    return image if image.dtype in (np.uint8, np.uint16) else image.astype(np.float32)


def _table(rows: Any, columns: list[Column]) -> Dataset:
    frame = pd.DataFrame(rows)
    names = [column.name for column in columns]
    if isinstance(frame.columns, pd.RangeIndex):
        if frame.shape[1] != len(names):
            raise InputError(f"the model needs {len(names)} columns: {', '.join(names)}.")
        frame.columns = names
    frame.columns = frame.columns.map(str)
    for name in names:
        if name not in frame:
            raise InputError(f"the data have no column '{name}'. {suggestion(name, frame.columns)}")
    return Dataset(
        "table", np.column_stack([_coded(frame[c.name], c) for c in columns]), columns=columns
    )


def _coded(cells: Any, column: Column) -> Vector:
    if column.categories is None:
        return cells.to_numpy(float, na_value=np.nan)
    codes = {text: code for code, text in enumerate(column.categories)}
    return np.where(cells.isna(), np.nan, [codes.get(str(cell).strip(), -1) for cell in cells])
