"""A table that gives pictures their classes, with a row for each file."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from patrec.arrays import Array, Indices, Names
from patrec.datasets.dataset import Request
from patrec.errors import InputError, listing
from patrec.io.formats import read_sheet
from patrec.io.labels import likely_label, read_labels
from patrec.io.layout import lay_out
from patrec.io.sheet import SheetFile
from patrec.samples import Note
from patrec.samples.cells import Cells
from patrec.samples.columns import Reader, find_columns

_NONE, _SEVERAL = -1, -2


@dataclass
class LabelTable:
    """Each array has an entry for each of the `files` that have a class."""

    files: list[str]
    labels: Names
    groups: Names | None
    # The other columns, which may show what pictures are related.
    context: dict[str, Array]
    notes: list[Note]


def read_label_table(
    file: SheetFile, names: Sequence[str], label: str | None, group: str | None, request: Request
) -> LabelTable:
    layout = lay_out(read_sheet(file), header=True)
    cells, body = layout.columns, layout.body
    reader = Reader(str(file.path), body.lines, body.line, body.separator, notes=layout.notes)
    naming, places = _file_column(file.path, cells, names)
    label, group = (n and find_columns([n], cells, reader.place)[0] for n in (label, group))
    if not (label := label or likely_label(cells, {naming, group})):
        raise InputError(f"{file.path}: set `label` to the column of classes: {listing(cells)}.")
    reader.notes.append(Note(f"The class was taken from the column '{label}'", [], False))
    labels = read_labels(label, cells[label], reader, request)
    lost = [cells[naming].text(row) for row in np.flatnonzero(places == _NONE).tolist()]
    reader.note("Rows of `labels` that name no picture in the folder", lost)
    rows = np.flatnonzero((places >= 0) & (labels != ""))
    _, first, same = np.unique(places[rows], return_index=True, return_inverse=True)
    if len(torn := rows[labels[rows] != labels[rows[first]][same]]):
        torn_names = dict.fromkeys(names[place] for place in places[torn])
        raise InputError(f"{file.path} gives several classes to {listing(torn_names)}.")
    rows = rows[first]
    groups = reader.names(group, cells[group])[rows] if group else None
    others = (name for name in cells if name not in (naming, label, group))
    context = {name: reader.aside(name, cells[name])[rows] for name in others}
    return LabelTable(
        [names[at] for at in places[rows]], labels[rows], groups, context, reader.notes
    )


def _file_column(path: Path, cells: dict[str, Cells], names: Sequence[str]) -> tuple[str, Indices]:
    """The column that names the most files, and each row's position among them."""
    known: dict[str, set[int]] = defaultdict(set)
    for at, name in enumerate(names):
        for ending in _endings(name):
            known[ending].add(at)
            known[ending.rpartition(".")[0]].add(at)
    exact = {_endings(name)[0]: at for at, name in enumerate(names)}

    def place(text: str) -> int:
        ending = next((each for each in _endings(text) if each and each in known), None)
        if ending is None:
            return _NONE
        return exact.get(ending, _SEVERAL if len(known[ending]) > 1 else min(known[ending]))

    texts = {name: column.different for name, column in cells.items()}
    found = {name: np.array(list(map(place, own))) for name, (own, _) in texts.items()}
    best = max(found, key=lambda name: np.sum(found[name] != _NONE))
    if (found[best] == _NONE).all():
        raise InputError(f"no column of {path} names the pictures, such as {listing(names, 2)}.")
    if len(unclear := np.flatnonzero(found[best] == _SEVERAL)):
        raise InputError(
            f"{path}: '{texts[best][0][unclear[0]]}' fits several pictures. "
            "Write their names with subfolder and ending."
        )
    return best, found[best][texts[best][1]]


def _endings(path: str) -> list[str]:
    """The path, then without its first folder, and so on. Systems store accents differently."""
    parts = unicodedata.normalize("NFC", path.strip()).replace("\\", "/").split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]
