"""Finding the table in a sheet: its header, its rows and what merely surrounds them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np

from patrec.arrays import Names
from patrec.errors import InputError
from patrec.io.cells import is_number
from patrec.io.sheet import Cells, Row, Sheet, usual_width
from patrec.samples import Note

_TOTALS = ("total", "totals", "grand total", "subtotal")
# Titles and footnotes are looked for this far from each end.
_EDGE = 60


@dataclass
class Layout:
    body: Sheet
    # Each named column's position in the body.
    positions: dict[str, int]
    notes: list[Note]

    @cached_property
    def columns(self) -> dict[str, Cells]:
        return {name: self.body.cells(at) for name, at in self.positions.items()}

    def row_names(self) -> Names:
        """The rows' numbers from the first, counting empty ones; none if they are just 1, 2, ..."""
        numbers = self.body.records - self.body.records[0] + 1
        return np.empty(0, str) if numbers[-1] == len(numbers) else numbers.astype("U8")


def lay_out(sheet: Sheet, header: bool) -> Layout:
    names = sheet.names
    body, around = without_surroundings(sheet, header and names is None)
    if names is None and header:
        (line, top), body = body.row(0), body[1:]
        names = [" ".join(cell.split()) for cell in top]
        _check_header(sheet, line, names, body[:1].rows())
        # A header comes again where files were joined.
        around += body[again := body.matching(top)].rows()
        body = body.without(again)
    if not len(body):
        raise InputError(f"{sheet.path} has a header but no rows.")
    names = _fitted(names, body)

    positions: dict[str, int] = {}
    unnamed = []
    for at, name in enumerate(names):
        if name in positions:
            raise InputError(f"{sheet.path} has two columns named '{name}'. Rename one.")
        if name:
            positions[name] = at
        elif not body.cells(at).blank().all():
            unnamed.append(f"column {at + 1}")
    notes = [
        skipped_lines(around),
        Note("Columns left out because they have no name", unnamed),
    ]
    return Layout(body, positions, [note for note in notes if note.items])


def skipped_lines(rows: list[Row]) -> Note:
    lines = [f"line {line}: {' '.join(row).strip()[:80]}" for line, row in sorted(rows)]
    return Note("Lines skipped because they are not rows of the table", lines)


def _fitted(names: list[str] | None, body: Sheet) -> list[str]:
    """A name for each column, once every row is known to have that many cells."""
    width = usual_width(body.widths)
    names = names or [str(number) for number in range(1, width + 1)]
    if len(names) == width - 1 and not body.cells(width - 1).blank().all():
        # R writes no name above the rows' names.
        names = ["", *names]
    while len(names) > width and not names[-1]:
        names = names[:-1]
    wrong = body.widths < len(names)
    if len(longer := np.flatnonzero(body.widths > len(names))):
        wrong[longer] = body[longer].filled(len(names)) > 0
    if wrong.any():
        raise InputError(
            f"{body.path}, line {body.lines[wrong][0]}: it has {body.widths[wrong][0]} cells, but "
            f"the table has {len(names)} columns. Mend the line, or set the data's `separator`."
        )
    return names


def _filled(row: list[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def without_surroundings(sheet: Sheet, has_header: bool) -> tuple[Sheet, list[Row]]:
    """Set apart the titles and comments above a table, and the notes and totals below it."""
    width, edge = usual_width(sheet.widths), range(min(_EDGE, len(sheet)))
    counts = sorted([*sheet[:_EDGE].filled(), *sheet[-_EDGE:].filled()])
    usual, full = counts[len(counts) // 2], counts[-1]

    def is_prose(row: list[str]) -> bool:
        first = next(cell.strip() for cell in row if cell.strip())
        if first.startswith("#") and (len(row) != width or _filled(row) == 1):
            return full > 1
        return not is_number(first) and _filled(row) <= (1 if full > 2 else full - 1)

    def is_title(row: Row) -> bool:
        return is_prose(row[1]) or (has_header and _filled(row[1]) < usual - 1)

    def is_footer(row: Row) -> bool:
        return is_prose(row[1]) or row[1][0].strip(" :").lower() in _TOTALS

    above = list(takewhile(is_title, map(sheet.row, edge)))[: len(sheet) - 1]
    upward = (sheet.row(-1 - at) for at in edge)
    below = list(takewhile(is_footer, upward))[: len(sheet) - len(above) - 1]
    return sheet[len(above) : len(sheet) - len(below)], above + below


def _check_header(sheet: Sheet, line: int, names: list[str], rows: list[Row]) -> None:
    """A first row with numbers wherever the next has them is data, unless they count upward."""
    numeric = [name for name, cell in zip(names, rows[0][1] if rows else []) if is_number(cell)]
    if not numeric or not all(map(is_number, numeric)):
        return
    counts = [int(name) for name in numeric if name.isdecimal()]
    steps = {after - before for before, after in pairwise(counts)}
    if not (len(counts) == len(numeric) and len(steps) == 1 and min(steps) > 0):
        raise InputError(
            f"{sheet.path}, line {line}: this looks like data, not column names. "
            "Set `header: false`, or give the columns names that are not numbers."
        )
