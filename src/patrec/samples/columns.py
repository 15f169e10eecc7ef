"""The one way from cells to values: for files, data frames and arrays, in training and after."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from patrec.arrays import Array, Indices, Matrix, Names, Vector
from patrec.errors import InputError, listing, suggestion
from patrec.samples import numbers
from patrec.samples.base import Column, Note, Schema
from patrec.samples.cells import Cells
from patrec.samples.headings import names_specimens
from patrec.samples.numbers import Decimal, is_failure, is_missing, parse_numbers
from patrec.samples.spelling import folded, spelt_alike
from patrec.samples.times import parse_times

# In a column of text. pandas empties all but the first two, so a frame cannot tell them apart.
_GAPS = {"", "?", *"NA None N/A n/a <NA> NULL null NaN nan".split()}
# These are categories where a column has no other gap: a continent, or no treatment.
_MEANINGFUL = ("NA", "None")


@dataclass
class Reader:
    """Reads the cells of one file or frame, and notes what its owner should know."""

    place: str
    # What each row is called in a message.
    lines: Indices
    line: str = "line"
    separator: str | None = None
    decimal: Decimal | None = None
    day_first: bool | None = None
    notes: list[Note] = field(default_factory=list)

    def table(
        self, cells: Mapping[str, Cells], known: Sequence[Column] = (), texts: Collection[str] = ()
    ) -> tuple[list[Column], Matrix]:
        """The `known` columns, or else each as its cells show it to be, unless among `texts`."""
        trained = {column.name: column for column in known}
        texts = [c.name for c in known if c.categories is not None] if known else texts
        marks = self.marks({n: cells[n] for n in cells if n not in texts}, trained)
        columns = list(known) or [Column(name, [] if name in texts else None) for name in cells]
        values = np.full((len(self.lines), len(columns)), np.nan)
        for at, column in enumerate(columns):
            if not column.used:
                continue
            own, found = cells[column.name], None
            if column.categories is None:
                found = self._numbers(own, column, marks[column.name], bool(known))
            columns[at], values[:, at] = found or self._categories(own, column, bool(known))
        if not known:
            empty = np.isnan(values).all(axis=0)
            columns = [replace(c, used=False) if e else c for c, e in zip(columns, empty)]
            self.note("Columns left out because they are empty", np.array([*cells])[empty].tolist())
        return columns, values

    def signals(self, cells: Cells) -> Matrix:
        """From all their cells, row by row."""
        values, words = parse_numbers(cells, self.marks({"": cells}, {})[""])
        if words.any():
            raise InputError(
                f"{self._at(cells, at := int(words.argmax()))}: '{cells.text(at)}' is not a plain "
                "number. Each row should be a label and then the signal's values. Mend or remove "
                "the cell, or head its column `label`."
            )
        self._note_failures(cells, values, "")
        return values.reshape(len(self.lines), -1)

    def times(self, cells: Mapping[str, Cells]) -> dict[str, Array]:
        """Those of the columns that hold dates or times."""
        found = {n: parse_times(n, c, self.day_first, self.place) for n, c in cells.items()}
        return {name: times for name, times in found.items() if times is not None}

    def aside(self, name: str, cells: Cells) -> Array:
        """A column that does not describe the samples: times, numbers, or failing those text."""
        with suppress(InputError):
            if times := self.times({name: cells}):
                return times[name]
            values, words = parse_numbers(cells, self.marks({name: cells}, {})[name])
            if not words.any():
                return values
        return replace(self, notes=[]).names(name, cells)

    def names(self, name: str, cells: Cells) -> Names:
        """Text, which is empty for a missing cell."""
        texts, places = self._texts(name, cells)
        return np.array(["" if is_missing(text) else text for text in texts]).take(places)

    def marks(self, cells: Mapping[str, Cells], known: Mapping[str, Column]) -> dict[str, Decimal]:
        """Each column's decimal mark: the one that it shows, or else the one that the others do."""
        if self.decimal:
            return dict.fromkeys(cells, self.decimal)
        found = {name: numbers.shown_mark(each) for name, each in cells.items()}
        shown = {mark for mark, _ in found.values() if mark}
        if len(shown) == 1:
            return {name: next(iter(shown)) for name in cells}
        return {
            name: self._settled(doubt, cells[name], known.get(name), bool(shown))
            if doubt
            else mark or "."
            for name, (mark, doubt) in found.items()
        }

    def note(self, text: str, items: list[str], warning: bool = True) -> None:
        """Adds to an earlier note of the same text."""
        if items and (earlier := next((n for n in self.notes if n.text == text), None)):
            earlier.items += items
        elif items:
            self.notes.append(Note(text, items, warning))

    def _settled(self, doubt: str, cells: Cells, known: Column | None, mixed: bool) -> Decimal:
        """The mark of a column in which every marked number is like 1.234."""
        commas = mixed or (known and known.decimal == ",")
        if commas and not mixed and self.separator == ";":
            return ","
        # Points mark thousands where semicolons part the cells, or where 1.234 stands beside 987.
        beside = not known and any(t.isdecimal() and len(t) in (2, 3) for t in cells.different[0])
        if not ("," in doubt or self.separator == ";" or beside or commas):
            return "."
        raise InputError(
            f"{self.place}: '{doubt}' could be a fraction or a thousand. Set the data's `decimal` "
            "option (or --decimal) to '.' or ','."
        )

    def _numbers(
        self, cells: Cells, column: Column, mark: Decimal, trained: bool
    ) -> tuple[Column, Vector] | None:
        """None for a column of text."""
        values, words = parse_numbers(cells, mark)
        unit = column.unit
        if words.any():
            texts, places = (cells if words.all() else cells[words]).different
            unit = unit if trained else self._unit(column.name, texts, words.mean() > 0.5)
            parts = map(numbers.without_unit, texts if unit else ())
            bare = [number if own == unit else text for text, (number, own) in zip(texts, parts)]
            if trained and not unit:
                bare = [{"true": "1", "false": "0"}.get(t.strip().lower(), t) for t in texts]
            if bare:
                found, wrong = parse_numbers(Cells.of(bare), mark)
                values[words], words[words] = found[places], wrong[places]
        elif unit == "%" and not (abs(values) > 1).any() and (values % 1 > 0).any():
            raise InputError(
                f"{self.place}: '{column.name}' was in per cent in training, and these values may "
                "be shares of 1. Write them as text with their % sign."
            )
        if words.any():
            # Measurements with a stray word would make a useless text column.
            numbering = names_specimens(column.name) and not (values % 1 > 0).any()
            if not trained and (numbering or not numbers.mostly_numbers(cells.different[0])):
                return None
            remedy = "" if trained else ", or `ignore` the column, or name it as the `group`"
            raise InputError(
                f"{self._at(cells, at := int(words.argmax()))}: '{cells.text(at)}' in the column "
                f"'{column.name}' is not a {f'number of {unit}' if unit else 'plain number'}. "
                f"Mend or empty such cells{remedy}."
            )
        self._note_failures(cells, values, column.name)
        if trained:
            return column, values
        if unit:
            self.note("Columns read as numbers with a unit", [f"{column.name} ({unit})"], False)
        return Column(column.name, unit=unit, decimal=mark), values

    def _unit(self, name: str, words: Sequence[str], most: bool) -> str:
        """The one unit that follows the numbers in these words, if there is one."""
        units = {numbers.without_unit(word)[1] for word in words[:2000] if not is_missing(word)}
        if len(units) > 1 and all(map(numbers.is_usual_unit, units)):
            raise InputError(
                f"{self.place}: the column '{name}' mixes the units {listing(sorted(units))}. "
                "Write all its values in one, or `ignore` it."
            )
        unit = units.pop() if len(units) == 1 else ""
        return unit if most or numbers.is_usual_unit(unit) else ""

    def _categories(self, cells: Cells, column: Column, trained: bool) -> tuple[Column, Vector]:
        texts, places = self._texts(column.name, cells, column.categories or ())
        gaps = {text for text in texts if text in _GAPS or is_failure(text)}
        if not trained:
            meant = len(gaps) == 1 and gaps <= {*_MEANINGFUL}
            column = Column(column.name, sorted(set(texts) - (set() if meant else gaps)))
        codes = {text: float(code) for code, text in enumerate(column.categories or [])}
        gap = next((codes[text] for text in _MEANINGFUL if text in codes), np.nan)
        found = np.array([codes.get(text, gap if text in gaps else -1.0) for text in texts])
        self._note_failures(cells, values := found.take(places), column.name)
        return column, values

    def _texts(
        self, name: str, cells: Cells, known: Sequence[str] = ()
    ) -> tuple[list[str], Indices]:
        remark = f"Spellings taken as one in the column '{name}'"
        return spelt_alike(cells, remark, self.notes, known)

    def _note_failures(self, cells: Cells, values: Vector, name: str) -> None:
        if len(gaps := np.flatnonzero(np.isnan(values))):
            texts, places = cells[gaps].different
            failed = np.array([is_failure(t) or numbers.is_infinite(t) for t in texts])[places]
            where = f" in '{name}'" if name else ""
            self.note(
                "Cells of a failed calculation, taken as missing",
                [f"{cells.text(at)}{where}, {self._row(cells, at)}" for at in gaps[failed][:1000]],
            )

    def _row(self, cells: Cells, at: int) -> str:
        return f"{self.line} {self.lines[at * len(self.lines) // len(cells)]}"

    def _at(self, cells: Cells, at: int) -> str:
        return f"{self.place}, {self._row(cells, at)}"


def find_columns(wanted: Sequence[str], names: Collection[str], place: str) -> list[str]:
    """The columns of these names, letting case and spacing differ where that is unambiguous."""
    alike, asked = defaultdict(list), set(wanted)
    for name in () if asked <= set(names) else names:
        if name not in asked:
            alike[folded(name)].append(name)
    found = [[name] if name in names else alike[folded(name)] for name in wanted]
    for name, each in zip(wanted, found):
        if len(each) != 1:
            hint = " To count columns from 1, set `header: false`." * name.isdigit()
            raise InputError(f"{place} has no column '{name}'. {suggestion(name, names)}{hint}")
    return [name for (name,) in found]


def by_position(schema: Schema, count: int) -> list[str] | None:
    """What so many columns without names stand for: the used ones, or the training file's."""
    choices = (
        [column.name for column in schema.columns if column.used],
        [column.name for column in schema.columns],
        [name for name in schema.headings if name != schema.label],
        schema.headings,
    )
    return next((names for names in choices if len(names) == count), None)
