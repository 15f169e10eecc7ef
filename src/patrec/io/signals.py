"""Signals of the user's, one in each row."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.datasets.dataset import Request
from patrec.errors import InputError
from patrec.io.cells import Decimal, decimal_mark, is_missing, marked_cells, parse_numbers
from patrec.io.sheet import Cells
from patrec.io.signal_rows import SignalRows, find_signals
from patrec.io.spelling import spelt_alike
from patrec.io.table import SheetSource
from patrec.samples import Note, Signals, padded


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
        found = find_signals(sheet, self.header)
        cells = marked_cells([rest := found.body.cells(found.columns[1:])])
        decimal = self.decimal or decimal_mark(cells, sheet.separator, str(self.path))
        values = self._numbers(rest, found, decimal)
        first = found.body.cells(found.columns[0])
        labelled = self._starts_with_label(found, first, values, decimal, request)
        if not labelled:
            values = self._numbers(found.body.cells(found.columns), found, decimal)
        known = ~np.isnan(values)
        ends = _ends(values)
        width = max(ends.max(), request.schema.length)
        labels = None
        if labelled and request.labels != "none":
            texts, codes = spelt_alike(first, "Labels taken as one", found.notes)
            labels = np.array(texts)[codes]
        data = Signals(padded(values[:, :width], width), labels, length=request.schema.length)
        usual = request.schema.length or np.bincount(ends).argmax()
        unlabelled = np.zeros(len(data), bool) if data.labels is None else data.labels == ""
        remarks = {
            f"Signals whose length is not {usual}": ends != usual,
            "Signals with gaps, which are bridged by straight lines": known.sum(axis=1) < ends,
            "Rows left out because they have no label": unlabelled,
        }
        data.notes = found.notes + [
            Note(text, data.names[rows].tolist()) for text, rows in remarks.items() if rows.any()
        ]
        return data.take(np.flatnonzero(~unlabelled)) if unlabelled.any() else data

    def _numbers(self, cells: Cells, found: SignalRows, decimal: Decimal) -> Matrix:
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
        found: SignalRows,
        first: Cells,
        rest: Matrix,
        decimal: Decimal,
        request: Request,
    ) -> bool:
        numbers, words = parse_numbers(first, decimal)
        if self.labelled is not None and request.labels != "none":
            return self.labelled
        if found.label_is_named or words.any() or all(map(is_missing, first.different[0])):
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
