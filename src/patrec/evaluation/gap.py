"""The gap statistic (Tibshirani, Walther & Hastie 2001)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.evaluation.compactness import Spread

_REFERENCES = 30


@dataclass
class Gaps:
    values: Vector
    errors: Vector
    # A position among the counts.
    best: int


def gap_statistic(
    X: Matrix,
    counts: Sequence[int],
    clusterings: Callable[[Matrix], Sequence[Indices]],
    rng: np.random.Generator,
) -> Gaps:
    """How much tighter the clusters are than those of uniform samples in the principal axes' box.

    `clusterings` gives labels for each of the rising `counts`. The best is the smallest count
    within one standard error of the largest gap.
    """
    centred = X - X.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    low, high = (scores := centred @ axes.T).min(axis=0), scores.max(axis=0)
    floor = 1e-24 * np.vdot(centred, centred) + 1e-300

    def log_sums(points: Matrix) -> Vector:
        # Noise counts as a cluster, or calling more of it would always pay.
        spreads = (Spread.of(points, labels + 1) for labels in clusterings(points))
        return np.log([spread.squares.sum() + floor for spread in spreads])

    uniform = (rng.uniform(low, high, scores.shape) @ axes for _ in range(_REFERENCES))
    references = np.array([log_sums(points) for points in uniform])
    values = references.mean(axis=0) - log_sums(X)
    errors = references.std(axis=0) * np.sqrt(1 + 1 / _REFERENCES)
    # By chance alone, one of many counts often beats a single cluster by a standard error.
    luck = references.mean(axis=0) - references
    if counts[0] == 1 and (values - values[0]).max() <= (luck - luck[:, :1]).max():
        return Gaps(values, errors, 0)
    return Gaps(values, errors, int(np.argmax(values >= values.max() - errors[values.argmax()])))
