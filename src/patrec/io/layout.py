"""Finding the table in a sheet: its header, its rows and what merely surrounds them."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise, takewhile

import numpy as np

from patrec.arrays import Names
from patrec.errors import InputError
from patrec.io.sheet import Row, Sheet, usual_width
from patrec.samples import Note
from patrec.samples.cells import Cells
from patrec.samples.numbers import is_missing, is_number, parse_numbers, shown_mark

_SUMMARY = re.compile(
    r"(?i)\s*((grand |sub)?totals?|sum|mean|average|median|min|max|sd|std|stdev|count)[ :]*"
)
# Titles and footnotes are looked for this far from each end.
_EDGE = 60


@dataclass
class Layout:
    body: Sheet
    # Each named column's position in the body.
    positions: dict[str, int]
    notes: list[Note]
    # Whether the columns have only their numbers for names.
    numbered: bool = False
    # The filled columns without a name, such as the rows' own names from pandas or R.
    unnamed: dict[str, int] = field(default_factory=dict)

    @cached_property
    def columns(self) -> dict[str, Cells]:
        return {name: self.body.cells(at) for name, at in self.positions.items()}

    def row_names(self) -> Names:
        """The rows' numbers from the first, counting empty ones; none if they are just 1, 2, ..."""
        stored_apart = self.body.names is not None and self.body.separator is None
        numbers = self.body.records - (0 if stored_apart else self.body.records[0] - 1)
        return np.empty(0, str) if numbers[-1] == len(numbers) else numbers.astype("U8")


def lay_out(sheet: Sheet, header: bool) -> Layout:
    names = sheet.names
    body, around = without_surroundings(sheet, header and names is None)
    if names is None and header:
        (line, top), body = body.row(0), body[1:]
        if _is_second_heading(body):
            # Units stand under the names, and the names under those of their groups.
            both = sorted([(line, top), body.row(0)], key=lambda row: -len({*row[1]} - {""}))
            (line, top), body = both[0], body[1:]
            around.append(both[1])
        names = [" ".join(cell.split()) for cell in top]
        _check_header(sheet, line, names, body[:1].rows())
        # A header comes again where files were joined.
        around += body[again := body.matching(top)].rows()
        body = body.without(again)
    if not len(body):
        raise InputError(f"{sheet.path} has a header but no rows.")
    names = _fitted(names, body)

    positions: dict[str, int] = {}
    unnamed = {}
    for at, name in enumerate(names):
        if name in positions:
            raise InputError(f"{sheet.path} has two columns named '{name}'. Rename one.")
        if name:
            positions[name] = at
        elif not body.cells(at).blank().all():
            unnamed[f"column {at + 1}"] = at
    notes = [
        *sheet.notes,
        skipped_lines(around),
        Note("Columns left out because they have no name", [*unnamed]),
    ]
    numbered = sheet.numbered or not (header or sheet.names)
    return Layout(body, positions, [note for note in notes if note.items], numbered, unnamed)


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
    return len(row) - [*map(str.strip, row)].count("")


def without_surroundings(sheet: Sheet, has_header: bool) -> tuple[Sheet, list[Row]]:
    """Set apart the titles and comments above a table, and the notes and totals below it."""
    if sheet.names is not None:
        return sheet, []
    width, edge = usual_width(sheet.widths), range(min(_EDGE, len(sheet)))
    # A few rows of a very wide table say enough.
    some = max(min(_EDGE, 20_000 // width), 8)
    counts = sorted([*sheet[:some].filled(), *sheet[-some:].filled()])
    usual, full = counts[len(counts) // 2], counts[-1]

    def is_prose(row: list[str]) -> bool:
        first = next(cell.strip() for cell in row if cell.strip())
        if first.startswith("#") and (len(row) != width or _filled(row) == 1):
            return full > 1
        return not is_number(first) and _filled(row) <= (1 if full > 2 else full - 1)

    def is_title(row: Row) -> bool:
        return is_prose(row[1]) or (has_header and _filled(row[1]) < usual - 1)

    def is_footer(row: Row) -> bool:
        at, first = next((at, cell) for at, cell in enumerate(row[1]) if cell.strip())
        if at >= width or is_number(first) or is_missing(first):
            return at >= width and _filled(row[1]) == 1
        rest = sheet[len(above) + has_header : int(np.searchsorted(sheet.lines, row[0]))]
        # A word that other rows have too is a value, even `total`.
        if rest.cells(at).equal(first).any() and not first.startswith(("#", "`")):
            return False
        last_words = {*filter(_SUMMARY.fullmatch, sheet[-2:].cells(at).texts().to_pylist())}
        one_of_several = len(last_words) == 2 and bool(_SUMMARY.fullmatch(first))
        return is_prose(row[1]) or one_of_several or _sums_up(row[1], first, rest)

    above = list(takewhile(is_title, map(sheet.row, edge)))[: len(sheet) - 1]
    upward = (sheet.row(-1 - at) for at in edge)
    below = list(takewhile(is_footer, upward))[: len(sheet) - len(above) - 1]
    return sheet[len(above) : len(sheet) - len(below)], above + below


def _sums_up(row: list[str], word: str, rest: Sheet) -> bool:
    """Whether a row holds the sums or the means of the rest. In English, gaps show it too."""
    named = bool(_SUMMARY.fullmatch(word))
    if len(rest) < (2 if named else 5):
        return False
    fits = 0
    for at in islice((at for at, cell in enumerate(row) if is_number(cell)), 4):
        mark = shown_mark(own := Cells.of([row[at]]))[0] or shown_mark(rest.cells(at))[0] or "."
        (value,), values = parse_numbers(own, mark)[0], parse_numbers(rest.cells(at), mark)[0]
        total, count = np.nansum(values), max(int(np.sum(~np.isnan(values))), 1)
        wanted = [total, total / count] if named and "total" not in word.lower() else [total]
        agrees = np.isclose(value, wanted, rtol=2e-3).any()
        if (decimals := len(row[at].strip().partition(mark)[2])) > 1 and count > 2:
            # So many digits show a mean or a deviation by any name. The rest may hold a mean.
            squares = np.nansum((values - total / count) ** 2)
            usual = [total / count, *np.sqrt(squares / (count - np.arange(3)))]
            agrees |= np.isclose(value, usual, rtol=0, atol=0.5 * 10.0**-decimals).any()
        if agrees and np.count_nonzero(values) > 1:
            fits += 1
        elif not named:
            return False
    gaps = [at for at in range(rest.width) if at >= len(row) or not row[at].strip()]
    return fits > (not named) or (
        named and any(not rest[-9:].cells(at).blank().any() for at in gaps)
    )


def _is_second_heading(body: Sheet) -> bool:
    """Whether the first row has words, and new ones, where the rows below have numbers."""
    if len(body) < 3 or any(map(is_number, first := body.row(0)[1])):
        return False
    words = [at for at, cell in enumerate(first) if not is_missing(cell)]
    rows = [row + [""] * len(first) for _, row in body[1:6].rows()]
    numeric = [
        at
        for at in range(len(first))
        if all(is_number(row[at]) or is_missing(row[at]) for row in rows)
        and any(row[at] for row in rows)
    ]
    over_numbers = len({*words} & {*numeric})
    recurs = (body[1:].cells(at).equal(first[at]).any() for at in words)
    return 2 * over_numbers >= max(len(numeric), 2) and not any(recurs)


def _check_header(sheet: Sheet, line: int, names: list[str], rows: list[Row]) -> None:
    """A first row with numbers wherever the next has them is data, unless they are an axis."""
    pairs = [
        (name, cell) for name, cell in zip(names, rows[0][1] if rows else []) if is_number(cell)
    ]
    if not pairs or not all(is_number(name) for name, _ in pairs):
        return
    ours, theirs = (
        parse_numbers(Cells.of([cell.replace(",", ".") for cell in row]), ".")[0]
        for row in zip(*pairs)
    )
    steps = {after - before for before, after in pairwise(ours)}
    counts = all(name.isdecimal() for name, _ in pairs) and len(steps) == 1 and min(steps) > 0
    rising, next_rising = ({*np.sign(np.diff(row))} in ({1}, {-1}) for row in (ours, theirs))
    if not (counts or (len(pairs) > 7 and rising and not next_rising)):
        raise InputError(
            f"{sheet.path}, line {line}: this looks like data, not column names. Set "
            "`header: false` (or --header false), or give the columns names that are not numbers."
        )
