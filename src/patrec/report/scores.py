"""Tables of scores, and numbers as the report writes them."""

from collections.abc import Mapping, Sequence
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from patrec.report.blocks import Entry, Failure, Number, Table

_PERCENT = ("accuracy", "bullseye")
_FOLDED = ("status", "noise", "level", "chosen")
_NAMES = {
    "rand_index": "Rand index",
    "adjusted_rand_index": "adjusted Rand index",
    "f_measure": "F-measure",
    "calinski_harabasz": "Calinski–Harabasz",
    "davies_bouldin": "Davies–Bouldin",
}


def score_table(
    scores: Mapping[str, Sequence[Any]], caption: str, title: str = "Scores", name: str = "scores"
) -> Table:
    """From the columns of a task without noise, with names first. Empty columns are left out.

    A `status` other than `ok` ends its row, and the row whose `method` is `selected` is emphasised
    and names what was `chosen`.
    """
    rows = [dict(zip(scores, values)) for values in zip(*scores.values())]
    for row in rows:
        if row.get("chosen"):
            row["method"] = f"{row['method']}: {row['chosen']}"
    columns = [c for c in scores if c not in _FOLDED and any(row[c] is not None for row in rows)]
    return Table(
        title,
        caption,
        [_NAMES.get(c, c.replace("_", " ")) + " (%)" * (c in _PERCENT) for c in columns],
        [_entries(row, columns) for row in rows],
        name,
        [at for at, method in enumerate(scores["method"]) if method == "selected"],
    )


def _entries(row: dict[str, Any], columns: list[str]) -> list[Entry]:
    if row["status"] != "ok":
        return [*(row[c] for c in columns if c in ("features", "method")), Failure(row["status"])]
    return [entry(row[column], percent=column in _PERCENT) for column in columns]


def entry(
    value: Any, low: float | None = None, high: float | None = None, percent: bool = False
) -> Entry:
    """Any value for a table, with its interval. A fraction shown in per cent gets a bar."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return "" if value is None else str(value)
    if not isfinite(amount := float(value)):
        return "" if np.isnan(amount) else str(amount)
    shown = (lambda fraction: f"{100 * fraction:.1f}") if percent else number
    interval = "" if low is None or high is None else f"{shown(low)}–{shown(high)}"
    return Number(amount, shown(value), interval, amount if percent else None)


def number(value: Any) -> str:
    """A count whole, and anything else to at least three figures."""
    if isinstance(value, int | np.integer) or 100 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    if value == 0 or 0.01 <= abs(value) <= 1:
        return f"{value:.3f}"
    return f"{value:#.3g}"


def condition(noise: str, level: float) -> str:
    return f"{noise.replace('_', ' ')} {level:g}" if level else "clean"
