"""CLIQUE's bottom-up search for the subspaces that hold dense units."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from patrec.arrays import Indices

_MOST_KEPT = 12


@dataclass
class Subspace:
    columns: tuple[int, ...]
    # The samples in its dense units, and the number of each one's unit.
    samples: Indices
    units: Indices
    # The nats that naming its dense units saves in describing the samples.
    saving: float


def search(steps: Indices, intervals: int, least: float) -> list[Subspace]:
    """The subspaces that survive pruning, best first, from each sample's interval by column.

    A unit is dense with `least` samples. Its projections are then dense too, so a subspace is
    tried only if two of those below it were kept, and only on the samples of dense units.
    """
    whole = Subspace((), np.arange(len(steps)), np.zeros(len(steps), np.intp), 0.0)
    level = [_extended(whole, column, steps, intervals, least) for column in range(steps.shape[1])]
    found = list(level)
    while level:
        tried = set()
        survivors: list[Subspace] = []
        for a, b in combinations(level, 2):
            new = set(b.columns) - set(a.columns)
            if len(new) == 1 and (columns := frozenset(a.columns) | new) not in tried:
                tried.add(columns)
                joined = _extended(a, new.pop(), steps, intervals, least)
                # A column that shortens no description has nothing to do with the clusters.
                if len(joined.samples) and joined.saving > max(a.saving, b.saving):
                    survivors = _best([*survivors, joined])
        found += (level := survivors)
    return _best(found)


def _best(subspaces: list[Subspace]) -> list[Subspace]:
    return sorted(subspaces, key=lambda subspace: -subspace.saving)[:_MOST_KEPT]


def _extended(
    below: Subspace, column: int, steps: Indices, intervals: int, least: float
) -> Subspace:
    keys = below.units * intervals + steps[below.samples, column]
    counts = np.bincount(keys)
    is_dense = counts >= least
    inside = is_dense[keys]
    columns = tuple(sorted((*below.columns, column)))
    saving = _saving(counts[is_dense], len(steps), float(intervals) ** len(columns))
    return Subspace(columns, below.samples[inside], (np.cumsum(is_dense) - 1)[keys[inside]], saving)


def _saving(dense: Indices, samples: int, units: float) -> float:
    """Against an even spread: the gain in likelihood, less the cost of stating the dense units."""
    rest, others = samples - dense.sum(), max(units - len(dense), 1)
    gain = xlogy(dense, dense * units / samples).sum() + xlogy(
        rest, rest * units / samples / others
    )
    return float(gain - len(dense) * np.log(units / max(len(dense), 1) * np.e))
