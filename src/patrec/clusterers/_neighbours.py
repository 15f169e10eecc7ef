"""Nearest neighbours, among points or from a matrix of distances."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.spatial import KDTree

from patrec.arrays import Indices, Matrix
from patrec.distances import TREE_DIMENSIONS, distances, nearest, row_blocks
from patrec.errors import InputError

EuclideanOrGiven = Annotated[
    Literal["euclidean", "precomputed"],
    Field(description="`precomputed` takes a square matrix of distances."),
]
# 4 GB as doubles. It is fixed, so that a config which runs on one machine runs on another.
MOST_PAIRS = 500_000_000


def pairs_within(X: Matrix, are_distances: bool, radius: float) -> Indices:
    """Shape (pairs, 2): each pair of samples at most so far apart, once."""
    if not are_distances and X.shape[1] <= TREE_DIMENSIONS:
        return KDTree(X, balanced_tree=False).query_pairs(radius, output_type="ndarray")
    found = []
    for rows in row_blocks(len(X), len(X) // 4):
        later = slice(rows.start, None)
        near = (X[rows, later] if are_distances else distances(X[rows], X[later])) <= radius
        first, second = np.divmod(np.flatnonzero(near), near.shape[1])
        found.append(rows.start + np.column_stack([first, second])[first < second])
    return np.concatenate(found)


def spacing(X: Matrix) -> float:
    """The typical radius that holds ∛n of a sample's neighbours. Copies count once."""
    rng = np.random.default_rng(0)
    sample = X if len(X) <= 20_000 else X[rng.choice(len(X), 20_000, replace=False)]
    rank = max(1, round(len(X) ** (1 / 3) * len(sample) / len(X)))
    distinct = np.unique(sample, axis=0)
    # Among a few distinct values, a neighbour of high rank would lie in another cluster.
    rank = max(1, min(rank, len(distinct) // 4))
    gaps, _ = nearest(distinct[:: len(distinct) // 500 + 1], distinct, rank + 1)
    radius = float(np.median(gaps[:, -1]))
    return (radius if len(distinct) > 3 else radius / 8) or 1.0


def refuse_too_many_pairs(method: str, samples: int, instead: str) -> None:
    """For a method that holds each distance twice. `instead` names what will fit."""
    if (pairs := samples**2) > MOST_PAIRS:
        raise InputError(
            f"{method} needs all the distances between {samples:,} samples, which would take "
            f"{8 * pairs / 1e9:,.1f} GB; the limit is {8 * MOST_PAIRS / 1e9:g} GB. "
            f"Use {instead} instead."
        )


def all_distances(X: Matrix, metric: str = "euclidean", p: float = 2) -> Matrix:
    """The square matrix of distances, which is X itself if `metric` is `precomputed`."""
    return X if metric == "precomputed" else distances(X, X, metric, p)
