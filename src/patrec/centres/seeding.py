"""Starting centres by greedy k-means++ (Arthur & Vassilvitskii 2007), under any cost."""

from collections.abc import Callable

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.compiled import kernel
from patrec.distances import as_queries, as_references


def spread_seeds(
    costs_from: Callable[[Indices], Matrix], samples: int, count: int, rng: np.random.Generator
) -> Indices:
    """`costs_from(rows)` gives every sample's cost under each of those rows as its centre."""
    seeds = np.empty(count, np.intp)
    seeds[0] = rng.integers(samples)
    least = np.maximum(costs_from(seeds[:1])[0], 0)
    for step, chances in enumerate(rng.random((count - 1, 2 + int(np.log(count)))), 1):
        trials = _drawn(least, chances)
        seeds[step] = trials[_keep_best(costs_from(trials), least)]
    return seeds


def squared_costs(X: Matrix) -> Callable[[Indices], Matrix]:
    """`costs_from` for the Euclidean distance. X is centred."""
    left, right = as_queries(X), as_references(X)
    return lambda rows: left[rows] @ right


@kernel
def _drawn(weights: Vector, chances: Vector) -> Indices:
    totals = np.cumsum(weights)
    return np.minimum(np.searchsorted(totals, chances * totals[-1]), len(weights) - 1)


@kernel
def _keep_best(costs: Matrix, least: Vector) -> int:
    """The trial that leaves the least cost, to which `least` is lowered."""
    best, lowest = 0, np.inf
    for trial in range(len(costs)):
        total = 0.0
        for i in range(len(least)):
            total += costs[trial, i] if costs[trial, i] < least[i] else least[i]
        if total < lowest:
            best, lowest = trial, total
    for i in range(len(least)):
        least[i] = max(min(least[i], costs[best, i]), 0.0)
    return best
