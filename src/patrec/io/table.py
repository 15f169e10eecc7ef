"""A table of the user's, with a row for each sample."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from patrec.arrays import Indices, Names, Vector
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
from patrec.io.roles import identifier_columns, likely_label, specimen_column
from patrec.io.sheet import Sheet, SheetFile
from patrec.io.spelling import folded, spelt_alike
from patrec.samples import Column, Note, Table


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

    def read(self) -> Sheet:
        return read_sheet(SheetFile(self.path, self.encoding, self.separator, self.sheet))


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
    group: Annotated[
        str | None,
        Field(description="The specimen column; else one with a name such as `patient_id`."),
    ] = None
    degree: Annotated[
        str | None,
        Field(description="A column with how far each row belongs to its class, 0 to 1."),
    ] = None
    ignore: Annotated[
        tuple[str, ...],
        BeforeValidator(lambda names: [names] if isinstance(names, str | int) else names),
        Field(description="Columns to leave out."),
    ] = ()

    def _load(self, request: Request) -> Table:
        sheet = self.read()
        layout, trained = lay_out(sheet, self.header), request.schema.columns
        label, group, degree = (
            (None,) * 3 if request.labels == "none" else self._roles(layout, request)
        )
        if not self.header and label is None and len(layout.columns) == len(trained):
            # New rows without the label's column are numbered differently.
            names = list(layout.columns)
        elif trained:
            names = [self._find(column.name, layout) for column in trained]
        else:
            names = self._measurements(layout, {label, group, degree})

        cells = marked_cells([layout.columns[name] for name in [*names, degree] if name])
        decimal = self.decimal or decimal_mark(cells, sheet.separator, str(self.path))
        declared = [Column(n, []) if n in sheet.text_columns else None for n in names]
        read = [
            self._column(name, layout, decimal, known, bool(trained))
            for name, known in zip(names, trained or declared)
        ]
        columns, values = [column for column, _ in read], np.column_stack([v for _, v in read])
        table = Table(
            values,
            labels=None if label is None else _names(label, layout),
            groups=None if group is None else self._groups(group, layout),
            degrees=None if degree is None else self._degrees(degree, layout, decimal),
            columns=columns,
            notes=layout.notes,
        )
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
        given = self.label, self.group, self.degree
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
        if group is None and (group := specimen_column(layout, {*taken, label})):
            layout.notes.append(
                Note(f"Specimens were taken from the column '{group}'", warning=False)
            )
        return label, group, degree

    def _measurements(self, layout: Layout, roles: set[str | None]) -> list[str]:
        taken = roles | {self._find(name, layout) for name in self.ignore}
        if identifiers := identifier_columns(layout, taken):
            layout.notes.append(Note("Columns left out because they are identifiers", identifiers))
        if names := [name for name in layout.columns if name not in {*taken, *identifiers}]:
            return names
        raise InputError(f"{self.path} has no column to learn from. Check its `separator`.")

    def _groups(self, name: str, layout: Layout) -> np.ndarray:
        groups = _names(name, layout)
        if (groups == "").any():
            line = layout.body.lines[int(np.argmax(groups == ""))]
            raise InputError(f"{self.path}, line {line}: the `group` column '{name}' is empty.")
        return groups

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
                return known or Column(name), values
            # Numbers with a stray word, or with units, would make a useless text column.
            if known or _mostly_numbers(cells.different[0]):
                at = int(np.argmax(words))
                raise InputError(
                    f"{self.path}, line {layout.body.lines[at]}: '{cells.text(at)}' in the column "
                    f"'{name}' is not a plain number. Mend or empty such cells, or `ignore` "
                    "the column."
                )
        texts, places = _texts(name, layout, (known and known.categories) or ())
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


def _texts(name: str, layout: Layout, known: Sequence[str] = ()) -> tuple[list[str], Indices]:
    remark = f"Spellings taken as one in the column '{name}'"
    return spelt_alike(layout.columns[name], remark, layout.notes, known)


def _names(name: str, layout: Layout) -> Names:
    texts, codes = _texts(name, layout)
    return np.array(texts).take(codes)
