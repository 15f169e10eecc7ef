"""Columns that only name or count the rows. In sorted data they would give the class away."""

import re

import numpy as np

from patrec.arrays import Vector, distinct
from patrec.samples import Column
from patrec.samples.headings import words

_FEWEST = 8
# Names settle only what the values leave open.
_ID = re.compile(r"\bid\b|^(index|no|nr|unnamed 0|)$|^(sample|row|record|serial) (no|nr|number)$")
_TIME = re.compile(r"^t$|\btime(stamp)?\b|\bdate\b")


def is_identifier(column: Column, values: Vector) -> bool:
    """Judged by the values. A few odd entries change nothing."""
    some = values[:200][~np.isnan(values[:200])]
    if column.kept or len(some) < _FEWEST or len(set(some.tolist())) < 0.9 * len(some):
        return False
    whole, name = not (some % 1).any(), words(column.name)
    if not (whole or _TIME.search(name)):
        return False
    if len(different := distinct(values := values[~np.isnan(values)])) < 0.9 * len(values):
        return False
    if column.categories is not None:
        return True
    if _in_order(values, different):
        return True
    if not whole or (values % 1).any():
        return False
    # Measurements that lie so close together would often be equal.
    steps = np.diff(different).astype(np.int64)
    expected = np.sum(np.gcd.reduce(steps) / steps) / 2 * min(1, 2 * np.mean(steps == steps.min()))
    repeats = len(values) - len(different)
    return bool(_ID.search(name)) or repeats < (expected - 3 * np.sqrt(expected)) / 2


def is_count(values: Vector) -> bool:
    """Whether they are whole numbers with hardly a gap. Specimens' measurements would have many."""
    different = distinct(values[~np.isnan(values)])
    return not (different % 1).any() and bool(np.mean(np.diff(different) == 1) > 0.8)


def _in_order(values: Vector, different: Vector) -> bool:
    """Whether it rises or falls down the file at an even pace, as a counter or a clock does."""
    steps = np.diff(values)
    if max(np.mean(steps > 0), np.mean(steps < 0)) < 0.9:
        return False
    # Sorted measurements crowd in their middle, or at one end.
    paces = [
        np.median(each) for each in np.array_split(np.diff(different), min(8, len(steps) // 3))
    ]
    return bool(max(paces) <= 2 * min(paces))
