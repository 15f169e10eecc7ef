"""Finding the signals in a sheet, whose rows may differ in length and may have a header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from patrec.errors import InputError
from patrec.io.cells import is_number, parse_numbers
from patrec.io.layout import skipped_lines, without_surroundings
from patrec.io.roles import names_the_label
from patrec.io.sheet import Cells, Sheet
from patrec.samples import Note

# An empty name heads the row numbers that pandas and R write.
_IDENTIFIER = re.compile(r"(?i)\s*(id|index|no\.?|unnamed: 0|)\s*")
# Headings are looked for among so many rows.
_HEAD = 24

Texts = Sequence[str]


@dataclass
class SignalRows:
    body: Sheet
    # Those to read. One that the header calls the label has been moved to the front.
    columns: list[int]
    label_is_named: bool
    notes: list[Note]


def find_signals(sheet: Sheet, header: bool | None) -> SignalRows:
    body, around = without_surroundings(sheet, has_header=False)
    head = body[:_HEAD].rows()
    rows: list[Texts] = [row + [""] * (body.width - len(row)) for _, row in head]
    names: Texts | None = sheet.names
    start = next((at for at, row in enumerate(rows) if any(map(is_number, row[1:]))), None)
    if start is None:
        raise InputError(f"{sheet.path} holds no signals: rows of numbers. Check its `separator`.")
    if names is None and header is not False:
        if (start == 0 and header) or _holds_times(rows[start:]):
            start += 1
        names = next((row for row in reversed(rows[:start]) if _spans(row, rows[-1])), None)
    body = body[start:]
    # A header comes again where files were joined.
    body = body if names is None else body.without(body.matching(names))
    if not len(body):
        raise InputError(f"{sheet.path} has a header but no rows.")
    headings = replace(skipped_lines(head[:start]), text="Lines read as headings", warning=False)
    notes = [note for note in (skipped_lines(around), headings) if note.items]
    found = SignalRows(body, list(range(body.width)), False, notes)
    return found if names is None else _label_first(found, names)


def _spans(heading: Texts, signal: Texts) -> bool:
    """A header names the signal's columns; a title does not reach so far."""
    return sum(map(bool, heading)) >= sum(map(bool, signal)) - 1


def _holds_times(rows: list[Texts]) -> bool:
    """Whether a first row of numbers is a header: times or wavelengths, and not a signal."""
    top, *others = rows
    if any(map(names_the_label, top)):
        return all(not names_the_label(row[0]) or row == top for row in others)
    if not others or not _is_monotonic(top[1:]) or all(_is_monotonic(r[1:]) for r in others[:20]):
        return False
    counts = [cell.strip() for cell in top] == [str(n) for n in range(len(top))]
    return counts or (not is_number(top[0]) and all(r[0] != top[0] or r == top for r in others))


def _is_monotonic(cells: Texts) -> bool:
    values, words = parse_numbers(Cells.of([cell.replace(",", ".") for cell in cells]), ".")
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 1 and not words.any() and bool((steps > 0).all() or (steps < 0).all())


def _label_first(found: SignalRows, names: Texts) -> SignalRows:
    label = next((at for at, name in enumerate(names) if names_the_label(name)), None)
    first = found.body.cells(0)
    start = int(bool(_IDENTIFIER.fullmatch(names[0])) and first.variety() == len(first))
    if label is not None and any(name.strip() for name in names[label + 1 :]):
        start = label
    if start:
        left_out = [name or f"column {at}" for at, name in enumerate(names[:start], 1)]
        found.notes.append(Note("Columns left out because they are not of the signal", left_out))
    if label is None:
        return replace(found, columns=found.columns[start:])
    columns = [label, *found.columns[start:label], *found.columns[label + 1 :]]
    return replace(found, columns=columns, label_is_named=True)
