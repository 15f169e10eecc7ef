"""Everything that is decided about a user's data before they are split."""

from dataclasses import dataclass, replace

import numpy as np

from patrec.arrays import Vector
from patrec.errors import InputError, listing, suggestion
from patrec.leakage.background import background_accuracy
from patrec.leakage.candidates import candidates
from patrec.leakage.identifiers import is_identifier
from patrec.leakage.related import (
    Precaution,
    Relations,
    representatives,
    with_groups,
    without_columns,
)
from patrec.samples import Note, Samples


@dataclass
class TellingBackground(Note):
    """The rows that see the background may not be selected."""

    accuracy: float = 1.0


def with_times(data: Samples, name: str) -> Samples:
    """With this column as context, which gives their order. It is no feature then."""
    columns = {c.name: data.values[:, at] for at, c in enumerate(data.columns) if not c.categories}
    known = columns | {
        key: cells for key, cells in data.context.items() if cells.dtype.kind in "Mf"
    }
    if name not in known:
        raise InputError(
            f"split: there is no column of times or numbers '{name}'. {suggestion(name, known)}"
        )
    if (gaps := np.isnan(known[name])).any():
        raise InputError(f"split: '{name}' is empty for the samples {listing(data.names[gaps])}.")
    return replace(without_columns(data, [name]), context={name: known[name]} | data.context)


def without_identifiers(data: Samples) -> Samples:
    """They stay as context, since they may give the samples' order."""
    first = representatives(data, data.group_codes)
    rows = np.arange(len(data)) if data.held_out is None else np.flatnonzero(~data.held_out)
    columns = {c.name: (c, data.values[:, at]) for at, c in enumerate(data.columns) if c.used}
    found = [
        name
        for name, (column, values) in columns.items()
        if is_identifier(column, values[rows])
        or (
            len(first) < len(rows)
            and is_identifier(column, values[first])
            and _is_shared(data, values)
        )
    ]
    if data.labels is None:
        # Without classes there is no telling a specimen from a category but by its name.
        found += [
            each.column
            for each in candidates(data)
            if each.named and each.column in columns.keys() - found
        ]
    if not found or len(found) == len(columns):
        return data
    counters = {name: columns[name][1] for name in found if columns[name][0].categories is None}
    note = Precaution("Columns left out as mere names or counters, unless you `keep` them", found)
    return replace(
        without_columns(data, found), context=data.context | counters, notes=[*data.notes, note]
    )


def _is_shared(data: Samples, values: Vector) -> bool:
    """Whether a group's samples nearly all have one value, so that it may number the groups."""
    some = np.empty(len(data))
    some[data.group_codes] = values
    return bool(np.mean(some[data.group_codes] == values) > 0.8)


def with_relatives_grouped(data: Samples) -> Samples:
    relations = Relations(data)
    relations.find_specimens()
    relations.find_returning()
    relations.find_copies()
    relations.find_blocks()
    if not relations.notes:
        return data
    grouped = with_groups(relations.data, relations.groups)
    return without_identifiers(replace(grouped, notes=data.notes + relations.notes))


def background_notes(data: Samples) -> list[Note]:
    rows = np.arange(len(data)) if data.held_out is None else np.flatnonzero(~data.held_out)
    if (accuracy := background_accuracy(data, rows)) is None:
        return []
    text = f"The background alone gives the class ({accuracy:.0%} right)"
    return [TellingBackground(text, accuracy=accuracy)]
