"""A table of the user's, with a row for each sample."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Vector
from patrec.datasets.dataset import Request
from patrec.errors import InputError, listing
from patrec.io.labels import labelled_rows, likely_label, read_labels
from patrec.io.layout import Layout, lay_out
from patrec.io.source import Headings, SheetSource, set_groups
from patrec.samples import Note, Samples, Schema, Table
from patrec.samples.cells import Cells
from patrec.samples.columns import Reader, by_position, find_columns
from patrec.samples.numbers import parse_numbers
from patrec.samples.times import has_times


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
    keep: Annotated[
        Headings,
        Field(description="Columns to learn from, even if they look like names."),
    ] = ()

    def _load(self, request: Request) -> Samples:
        layout, schema = lay_out(self.read(), self.header), request.schema
        reader, cells = self._reader(layout), layout.columns
        if request.labels == "none" and schema.columns:
            found = self._trained(layout, schema, [*cells])
            columns, values = reader.table({n: cells[found[n]] for n in found}, schema.columns)
            return Table(values, names=layout.row_names(), columns=columns, notes=layout.notes)

        ignored, kept = self._find(layout, *self.ignore), self._find(layout, *self.keep)
        label, group, degree = self._roles(layout, request, ignored)
        free = [name for name in cells if name not in {label, group, degree, *ignored}]
        if schema.columns:
            found = self._trained(layout, schema, [name for name in cells if name != label])
            features = {name: cells[own] for name, own in found.items()}
            context, taken = {}, set(found.values())
            ignored += [name for name in free if name not in taken]
        else:
            context = reader.times({name: cells[name] for name in free if name not in kept})
            reader.note("Columns read as times, and not learned from", [*context], warning=False)
            features = {name: cells[name] for name in free if name not in context}
        columns, values = reader.table(features, schema.columns, layout.body.text_columns)
        if not any(column.used for column in columns):
            raise InputError(f"{self.path} has no column to learn from. Check its `separator`.")
        aside = {name: cells[name] for name in ignored}
        aside |= {name: layout.body.cells(at) for name, at in layout.unnamed.items()}
        table = Table(
            values,
            labels=None if label is None else read_labels(label, cells[label], reader, request),
            names=layout.row_names(),
            degrees=None if degree is None else _degrees(degree, cells[degree], reader),
            columns=[replace(c, kept=True) if c.name in kept else c for c in columns],
            notes=layout.notes,
            context=context | {name: reader.aside(name, each) for name, each in aside.items()},
            headings=[*cells],
            label=label,
        )
        if group is not None:
            set_groups(table, group, cells[group], reader, request)
        return labelled_rows(table)

    def _find(self, layout: Layout, *names: str) -> list[str]:
        return find_columns(names, layout.columns, str(self.path))

    def _trained(self, layout: Layout, schema: Schema, names: list[str]) -> dict[str, str]:
        """The column here for each that the training samples use."""
        used = dict.fromkeys(column.name for column in schema.columns if column.used)
        if layout.numbered and (order := by_position(schema, len(names))):
            return {name: own for name, own in zip(order, names) if name in used}
        return dict(zip(used, self._find(layout, *used)))

    def _roles(
        self, layout: Layout, request: Request, ignored: list[str]
    ) -> tuple[str | None, ...]:
        """The columns of the label, the group and the degree."""
        given = self.label, self.group, self.degree
        label, group, degree = (self._find(layout, name)[0] if name else None for name in given)
        if label is None and request.labels == "guess":
            taken = {group, degree, *ignored}
            # A date, or a column that a spreadsheet left empty, may follow the classes.
            for name, cells in reversed(layout.columns.items()):
                if not (name in taken or has_times(cells) or cells.blank().all()):
                    break
                taken.add(name)
            if request.schema.label in layout.columns and not layout.numbered:
                label = request.schema.label
            elif (label := likely_label(layout.columns, taken)) is None:
                raise InputError(
                    f"{self.path}: it is not clear which column holds the classes. "
                    f"Set `label` to one of: {listing(layout.columns, most=30)}."
                )
            layout.notes.append(Note(f"The class was taken from the column '{label}'", [], False))
        return label, group, degree


def _degrees(name: str, cells: Cells, reader: Reader) -> Vector:
    degrees, _ = parse_numbers(cells, reader.marks({name: cells}, {})[name])
    if len(wrong := np.flatnonzero(~((degrees >= 0) & (degrees <= 1)))):
        line = reader.lines[wrong[0]]
        raise InputError(f"{reader.place}, line {line}: '{name}' should be a number from 0 to 1.")
    return degrees
