"""A table of the user's, with a row for each sample."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from patrec.arrays import Array, Indices, Names, Vector
from patrec.datasets.dataset import Request, Source
from patrec.errors import InputError, listing, suggestion
from patrec.io.cells import (
    Decimal,
    decimal_mark,
    is_missing,
    is_number,
    marked_cells,
    parse_numbers,
)
from patrec.io.formats import read_sheet
from patrec.io.layout import Layout, lay_out
from patrec.io.roles import likely_label
from patrec.io.sheet import Cells, Sheet, SheetFile
from patrec.io.spelling import folded, spelt_alike
from patrec.io.times import parse_times
from patrec.samples import Column, Note, Samples, Table


@dataclass(kw_only=True)
class SheetSource(Source):
    """A source that reads one file of rows."""

    path: Annotated[Path, Field(description="A CSV, TSV, ARFF, Excel or ODS file.")]
    encoding: Annotated[str, Field(description="The text encoding.")] = "utf-8"
    separator: Annotated[
        str | None, Field(min_length=1, max_length=1, description="Between cells; else detected.")
    ] = None
    decimal: Annotated[Decimal | None, Field(description="The decimal mark; else detected.")] = None
    sheet: Annotated[str | None, Field(description="Which sheet of a workbook.")] = None
    day_first: Annotated[
        bool | None, Field(description="Whether 01/02/2024 is in February; else detected.")
    ] = None
    group: Annotated[
        str | Literal[False] | None,
        Field(description="The specimen column; else found from the data. `false`: there is none."),
    ] = None
    ignore: Annotated[
        tuple[str, ...],
        BeforeValidator(lambda names: [names] if isinstance(names, str | int) else names),
        Field(description="Columns to leave out."),
    ] = ()

    def read(self) -> Sheet:
        return read_sheet(SheetFile(self.path, self.encoding, self.separator, self.sheet))

    def _times(self, name: str, cells: Cells) -> Array | None:
        return parse_times(cells, self.day_first, f"{self.path}, column '{name}'")

    def _aside(self, name: str, cells: Cells, decimal: Decimal) -> Array:
        """A column that does not describe the samples, as times, numbers or text."""
        with suppress(InputError):
            if (times := self._times(name, cells)) is not None:
                return times
        numbers, words = parse_numbers(cells, decimal)
        return _names(name, cells, []) if words.any() else numbers

    def _set_groups(self, data: Samples, name: str, cells: Cells, request: Request) -> None:
        groups = _names(name, cells, data.notes)
        if (empty := np.array([*map(is_missing, cells.different[0])])[cells.different[1]]).any():
            remark = f"Rows without a '{name}', each taken as a specimen of its own"
            data.notes.append(Note(remark, data.names[empty].tolist()))
            is_test = request.schema.columns or request.schema.length
            groups = np.where(empty, ("test row " if is_test else "row ") + data.names, groups)
        data.groups = groups


@dataclass(kw_only=True)
class TableFile(SheetSource):
    """Rows of numbers and text, with missing cells allowed."""

    kind = "table"

    header: Annotated[
        bool, Field(description="Whether a row names the columns. If not, they are 1, 2, ...")
    ] = True
    label: Annotated[
        str | None,
        Field(
            description="The class column. To classify, the default is the one named `label`, "
            "`class` or `target`, or else the last."
        ),
    ] = None
    degree: Annotated[
        str | None,
        Field(description="A column with how far each row belongs to its class, 0 to 1."),
    ] = None

    def _load(self, request: Request) -> Table:
        sheet = self.read()
        layout, trained = lay_out(sheet, self.header), request.schema.columns
        label, group, degree = (
            (None,) * 3 if request.labels == "none" else self._roles(layout, request)
        )
        used = [column.name for column in trained if column.used]
        ignored = [self._find(name, layout) for name in self.ignore]
        free = [name for name in layout.columns if name not in {label, group, degree, *ignored}]
        wanted = set() if request.labels == "none" else set(free) - set(used)
        times = {name: self._times(name, layout.columns[name]) for name in free if name in wanted}
        context = {name: column for name, column in times.items() if column is not None}
        if not trained:
            if not (found := {name: name for name in free if name not in context}):
                raise InputError(f"{self.path} has no column to learn from. Check its `separator`.")
        elif not self.header and label is None and len(layout.columns) in (len(used), len(trained)):
            # New rows without the label's column are numbered differently.
            order = used if len(layout.columns) == len(used) else [c.name for c in trained]
            found = {name: own for name, own in zip(order, layout.columns) if name in used}
        else:
            found = {name: self._find(name, layout) for name in used}

        cells = marked_cells([layout.columns[name] for name in [*found.values(), degree] if name])
        decimal = self.decimal or decimal_mark(cells, sheet.separator, str(self.path))
        known: dict[str, Column | None] = {column.name: column for column in trained}
        known = known or {
            name: Column(name, []) if name in sheet.text_columns else None for name in found
        }
        read = [
            self._column(found[name], layout, decimal, column, bool(trained))
            if name in found or column is None
            else (column, np.full(len(layout.body), np.nan))
            for name, column in known.items()
        ]
        columns, values = [column for column, _ in read], np.column_stack([v for _, v in read])
        if context and not trained:
            layout.notes.append(Note("Columns read as times, not learned from", [*context], False))
        unused = wanted - set(context) if trained else ()
        aside = [name for name in layout.columns if name in ignored or name in unused]
        table = Table(
            values,
            labels=None if label is None else _names(label, layout.columns[label], layout.notes),
            names=layout.row_names(),
            degrees=None if degree is None else self._degrees(degree, layout, decimal),
            columns=columns,
            notes=layout.notes,
            context=context | {n: self._aside(n, layout.columns[n], decimal) for n in aside},
        )
        if group is not None:
            self._set_groups(table, group, layout.columns[group], request)
        if table.labels is None or (table.labels != "").all():
            return table
        unlabelled = table.names[table.labels == ""].tolist()
        table.notes.append(Note("Rows left out because they have no label", unlabelled))
        return table.take(np.flatnonzero(table.labels != ""))

    def _find(self, name: str, layout: Layout) -> str:
        """The column of this name, letting case and spacing differ if that is unambiguous."""
        alike = [each for each in layout.columns if folded(each) == folded(name)]
        if name in layout.columns or len(alike) == 1:
            return name if name in layout.columns else alike[0]
        hint = " To count columns from 1, set `header: false`." * (self.header and name.isdigit())
        raise InputError(
            f"{self.path} has no column '{name}'. {suggestion(name, layout.columns)}{hint}"
        )

    def _roles(self, layout: Layout, request: Request) -> tuple[str | None, ...]:
        """The columns of the label, the group and the degree."""
        given = self.label, self.group or None, self.degree
        label, group, degree = (name and self._find(name, layout) for name in given)
        taken = {
            label,
            group,
            degree,
            *(name for name in layout.columns if folded(name) in map(folded, self.ignore)),
        }
        if label is None and request.labels == "guess":
            if (label := likely_label(layout, taken)) is None:
                raise InputError(
                    f"{self.path}: it is not clear which column holds the classes. "
                    f"Set `label` to one of: {listing(layout.columns, most=30)}."
                )
            layout.notes.append(
                Note(f"The class was taken from the column '{label}'", warning=False)
            )
        return label, group, degree

    def _degrees(self, name: str, layout: Layout, decimal: Decimal) -> Vector:
        degrees, _ = parse_numbers(layout.columns[name], decimal)
        if len(wrong := np.flatnonzero(~((degrees >= 0) & (degrees <= 1)))):
            line = layout.body.lines[wrong[0]]
            raise InputError(f"{self.path}, line {line}: '{name}' should be a number from 0 to 1.")
        return degrees

    def _column(
        self, name: str, layout: Layout, decimal: Decimal, known: Column | None, frozen: bool
    ) -> tuple[Column, Vector]:
        cells = layout.columns[name]
        if known is None or known.categories is None:
            values, words = parse_numbers(cells, decimal)
            if not words.any():
                return known or Column(name, used=not np.isnan(values).all()), values
            # Numbers with a stray word, or with units, would make a useless text column.
            if known or _mostly_numbers(cells.different[0]):
                at = int(np.argmax(words))
                raise InputError(
                    f"{self.path}, line {layout.body.lines[at]}: '{cells.text(at)}' in the column "
                    f"'{name}' is not a plain number. Mend or empty such cells, or `ignore` "
                    "the column."
                )
        texts, places = _texts(name, cells, layout.notes, (known and known.categories) or ())
        if not (frozen and known):
            known = Column(name, sorted(set(texts) - {"", "?"}))
        assert known is not None
        codes = {text: float(code) for code, text in enumerate(known.categories or [])}
        codes |= {"": np.nan, "?": np.nan}
        return known, np.array([codes.get(text, -1.0) for text in texts]).take(places)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether most of the different values are numbers, perhaps with a unit or a currency."""
    present = [cell for cell in cells if not is_missing(cell)]
    bare = (re.sub(r"^[$€£¥(']+|\s*[%$€£¥)]$|(?<=\d)\s+[^\W\d]{1,3}$", "", c) for c in present)
    return sum(map(is_number, bare)) > max(0.6 * len(present), 4)


def _texts(
    name: str, cells: Cells, notes: list[Note], known: Sequence[str] = ()
) -> tuple[list[str], Indices]:
    return spelt_alike(cells, f"Spellings taken as one in the column '{name}'", notes, known)


def _names(name: str, cells: Cells, notes: list[Note]) -> Names:
    texts, codes = _texts(name, cells, notes)
    return np.array(texts).take(codes)
