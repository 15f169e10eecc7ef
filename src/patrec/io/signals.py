"""Signals of the user's, one in each row."""

import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.datasets.dataset import Request
from patrec.errors import InputError, suggestion
from patrec.io.cells import Decimal, decimal_mark, is_missing, marked_cells, parse_numbers
from patrec.io.layout import Layout
from patrec.io.roles import names_the_label
from patrec.io.sheet import Cells
from patrec.io.signal_rows import beside_the_signal, find_signals
from patrec.io.spelling import folded, spelt_alike
from patrec.io.table import SheetSource
from patrec.samples import Note, Signals, padded

_NAMES_A_SAMPLE = r"(.+ )?(id|no|nr|number)|index|unnamed: 0|subject|patient|specimen|participant|"


@dataclass(kw_only=True)
class SignalFile(SheetSource):
    """One signal in each row, after its label. Signals may have gaps and differ in length."""

    kind = "signals"

    header: Annotated[
        bool | None, Field(description="Whether a row names the columns; else detected.")
    ] = None
    labelled: Annotated[
        bool | None,
        Field(description="For clustering: whether the rows start with a label; else detected."),
    ] = None

    def _load(self, request: Request) -> Signals:
        if request.schema.channels:
            raise InputError(f"{self.path} holds signals of one channel, but several are needed.")
        sheet = self.read()
        found, header = find_signals(sheet, self.header)
        body, names = found.body, [*(header or ()), *[""] * found.body.width][: found.body.width]
        titles = [name or f"column {at + 1}" for at, name in enumerate(names)]
        group = self._position(self.group, names) if self.group else None
        taken = {self._position(name, names) for name in (*self.ignore, self.group) if name}
        beside = sorted({*beside_the_signal(body, header), *taken})
        label = self._label(found, names, [at for at in beside if at not in taken])
        columns = [at for at in range(body.width) if at not in beside]
        cells = marked_cells([body.cells(columns[1:])])
        decimal = self.decimal or decimal_mark(cells, sheet.separator, str(self.path))
        if label is None:
            first, rest = body.cells(columns[0]), body.cells(columns[1:])
            values = self._numbers(rest, found, decimal)
            if self._starts_with_label(found, first, values, decimal, request):
                label = columns.pop(0)
        values = self._numbers(body.cells(columns), found, decimal)
        known = ~np.isnan(values)
        ends = _ends(values)
        width = max(ends.max(), request.schema.length)
        labels = None
        if label is not None and request.labels != "none":
            texts, codes = spelt_alike(body.cells(label), "Labels taken as one", found.notes)
            labels = np.array(texts)[codes]
        data = Signals(
            padded(values[:, :width], width),
            labels,
            found.row_names(),
            notes=found.notes,
            length=request.schema.length,
        )
        aside = [at for at in beside if at not in (label, group)]
        data.context = {
            titles[at]: self._aside(titles[at], body.cells(at), decimal) for at in aside
        }
        if aside:
            data.notes.append(Note("Columns that are not of the signal", [*data.context], False))
        if group is not None:
            self._set_groups(data, titles[group], body.cells(group), request)
        usual = request.schema.length or np.bincount(ends).argmax()
        unlabelled = np.zeros(len(data), bool) if data.labels is None else data.labels == ""
        remarks = {
            f"Signals whose length is not {usual}": ends != usual,
            "Signals with gaps, which are bridged by straight lines": known.sum(axis=1) < ends,
            "Rows left out because they have no label": unlabelled,
        }
        data.notes += [
            Note(text, data.names[rows].tolist()) for text, rows in remarks.items() if rows.any()
        ]
        return data.take(np.flatnonzero(~unlabelled)) if unlabelled.any() else data

    def _position(self, name: str, names: list[str]) -> int:
        """By its heading, or else its number from 1."""
        if folded(name) in (headings := [*map(folded, names)]):
            return headings.index(folded(name))
        if name.isdecimal() and 0 < int(name) <= len(names):
            return int(name) - 1
        raise InputError(f"{self.path} has no column '{name}'. {suggestion(name, names)}")

    def _label(self, found: Layout, names: list[str], beside: list[int]) -> int | None:
        """The column that is named so, or else the first that could be."""
        if (named := next((at for at in beside if names_the_label(names[at])), None)) is not None:
            return named
        likely = [
            at
            for at in beside
            if not (any(names) and re.fullmatch(_NAMES_A_SAMPLE, folded(names[at])))
        ]
        if not any(names) and 0 not in beside:
            return None
        return next(iter(likely or beside), None)

    def _numbers(self, cells: Cells, found: Layout, decimal: Decimal) -> Matrix:
        values, words = parse_numbers(cells, decimal)
        if words.any():
            at = int(np.argmax(words))
            raise InputError(
                f"{self.path}, line {found.body.lines[at * len(found.body) // len(cells)]}: "
                f"'{cells.text(at)}' is not a plain number. Each row should be a label and then "
                "the signal's values. Mend or remove the cell, or head its column `label`."
            )
        return values.reshape(len(found.body), -1)

    def _starts_with_label(
        self,
        found: Layout,
        first: Cells,
        rest: Matrix,
        decimal: Decimal,
        request: Request,
    ) -> bool:
        numbers, words = parse_numbers(first, decimal)
        if self.labelled is not None and request.labels != "none":
            return self.labelled
        if words.any() or all(map(is_missing, first.different[0])):
            return True
        if (numbers % 1 > 0).any():
            if request.labels == "guess":
                at = int(np.argmax(numbers % 1 > 0))
                raise InputError(
                    f"{self.path}, line {found.body.lines[at]}: '{first.text(at)}' does not look "
                    "like a class. Put each signal's label first, or set `labelled: true`."
                )
            return False
        if request.labels == "guess":
            return True
        # Whole numbers may be labels or first values.
        spare = _ends(rest) + 1 - request.schema.length
        if request.schema.length and (spare.max() == 1 or not spare.any()):
            return bool(spare.any())
        if (rest[:, :3] % 1 > 0).mean() > 0.5 and numbers.any():
            return True
        if request.labels == "named" and 1 < first.variety() <= len(first) / 2:
            return True
        remedy = "Set `labelled`." if request.labels == "named" else "Start each with a word: new."
        raise InputError(
            f"{self.path}: the first number of each row may be a label or a value. {remedy}"
        )


def _ends(values: Matrix) -> Indices:
    """Each signal's length, gaps included."""
    known = np.column_stack([np.ones(len(values), bool), ~np.isnan(values)])
    return values.shape[1] - known[:, ::-1].argmax(axis=1)
