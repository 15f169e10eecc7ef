"""The distances between all pairs of samples, and the limit on holding them."""

from patrec.arrays import Matrix
from patrec.distances import distances
from patrec.errors import InputError

# 4 GB as doubles. It is fixed, so that a config which runs on one machine runs on another.
MOST_PAIRS = 500_000_000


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
