"""Finding the signals in a sheet, whose rows may differ in length and may have a header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from patrec.errors import InputError
from patrec.io.cells import is_missing, is_number, parse_numbers
from patrec.io.layout import Layout, skipped_lines, without_surroundings
from patrec.io.roles import names_the_label
from patrec.io.sheet import Cells, Sheet

# Headings are looked for among so many rows.
_HEAD = 24
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")

Texts = Sequence[str]


def find_signals(sheet: Sheet, header: bool | None) -> tuple[Layout, Texts | None]:
    """The rows, whose columns are numbered from 1, and the header if there is one."""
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
    positions = {str(at + 1): at for at in range(body.width)}
    return Layout(body, positions, notes), names and [" ".join(name.split()) for name in names]


def beside_the_signal(body: Sheet, names: Texts | None) -> list[int]:
    """The columns that hold no values of the signal, as far as the file itself shows."""
    if names and (odd := _off_pattern(names)) is not None:
        return odd
    head, found = body[:200], [at for at, name in enumerate(names or ()) if names_the_label(name)]
    for at in range(body.width - 1):
        if not (at in found or _are_words(head.cells(at)) or _are_counts(head, at, names)):
            # Without a header, a first column of numbers may or may not be the label.
            if at or names:
                break
            continue
        found.append(at)
    ends = range(body.width - 1, max(found, default=0), -1)
    for at in ends:
        if not _are_words(head.cells(at)):
            break
        found.append(at)
    return sorted(set(found))


def _off_pattern(names: Texts) -> list[int] | None:
    """Where most headings are numbered alike, as `t1, t2` or `400, 402`, the others."""
    shapes = [_NUMBER.sub("0", name) for name in names]
    counts = Counter(shape for shape in shapes if "0" in shape)
    least = min(max(counts.values(), default=0), 4)
    fits = [counts[shape] >= max(least, 2) for shape in shapes]
    if sum(fits) < 4 and 2 * sum(fits) < len(names):
        return None
    # Longer signals may run on past the header's end.
    last = max(at for at, name in enumerate(names) if name)
    return [at for at, fit in enumerate(fits[: last + 1]) if not fit]


def _are_words(cells: Cells) -> bool:
    present = [text for text in cells.different[0] if not is_missing(text)]
    return 2 * sum(map(is_number, present)) < len(present)


def _are_counts(head: Sheet, at: int, names: Texts | None) -> bool:
    """Whole numbers that vary, just before measurements that are not whole."""
    following = head.cells(np.arange(at + 1, min(at + 9, head.width)))
    whole = [re.fullmatch(r"\s*\d+(\.0*)?\s*", text) for text in following.texts().to_pylist()]
    own = head.cells(at)
    return (
        len(head) >= (3 if names else 6)
        and own.variety() > 1
        and all(re.fullmatch(r"\s*(\d+(\.0*)?)?\s*", text) for text in own.different[0])
        and sum(map(bool, whole)) < len(whole) / 3
    )


def _spans(heading: Texts, signal: Texts) -> bool:
    """A header names the signal's columns; a title does not reach so far."""
    return sum(map(bool, heading)) >= sum(map(bool, signal)) - 1


def _holds_times(rows: list[Texts]) -> bool:
    """Whether a first row of numbers is a header: times or wavelengths, and not a signal."""
    top, *others = rows
    if any(map(names_the_label, top)):
        return all(not names_the_label(row[0]) or row == top for row in others)
    words = [at for at, cell in enumerate(top) if cell.strip() and not is_number(cell)]
    steps = [at for at in range(1, len(top)) if at not in words]
    if not others or not _is_monotonic([top[at] for at in steps]):
        return False
    if all(_is_monotonic([row[at] for at in steps]) for row in others[:20]):
        return False
    counts = [cell.strip() for cell in top] == [str(n) for n in range(len(top))]
    return counts or (not is_number(top[0]) and all(r[0] != top[0] or r == top for r in others))


def _is_monotonic(cells: Texts) -> bool:
    values, words = parse_numbers(Cells.of([cell.replace(",", ".") for cell in cells]), ".")
    steps = np.diff(values[~np.isnan(values)])
    return len(steps) > 1 and not words.any() and bool((steps > 0).all() or (steps < 0).all())
