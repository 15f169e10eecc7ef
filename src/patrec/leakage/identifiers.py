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
    if any(1e9 * unit < different[0] and different[-1] < 2.2e9 * unit for unit in (1, 1000)):
        # Unix times.
        return True
    # Measurements that lie so close together would often be equal.
    steps = np.diff(different).astype(np.int64)
    expected = np.sum(np.gcd.reduce(steps) / steps) / 2 * min(1, 2 * np.mean(steps == steps.min()))
    repeats = len(values) - len(different)
    return bool(_ID.search(name)) or repeats < (expected - 3 * np.sqrt(expected)) / 2


def is_count(values: Vector) -> bool:
    """Whether they are whole numbers with hardly a gap. Specimens' measurements would have many."""
    different = distinct(values[~np.isnan(values)])
    return not (different % 1).any() and bool(np.mean(np.diff(different) == 1) > 0.8)


def is_clock(values: Vector) -> bool:
    """Whether all the values differ, and by one step. A measurement's might, in a planned sweep."""
    if len(values) < _FEWEST or len(np.unique(values[:200])) < len(values[:200]):
        return False
    steps = np.diff(np.sort(values))
    return bool(np.mean(np.isclose(steps, np.median(steps), rtol=0.05, atol=0)) > 0.8)


def is_evenly_paced(different: Vector) -> bool:
    """Sorted measurements crowd in their middle, or at one end."""
    steps = np.diff(different)
    paces = [np.median(each) for each in np.array_split(steps, np.clip(len(steps) // 3, 1, 8))]
    return bool(max(paces) <= 2 * min(paces))


def _in_order(values: Vector, different: Vector) -> bool:
    """Whether it rises or falls down the file at an even pace, as a counter or a clock does."""
    steps = np.diff(values)
    return bool(max(np.mean(steps > 0), np.mean(steps < 0)) >= 0.9 and is_evenly_paced(different))
