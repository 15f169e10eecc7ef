"""Criteria that judge clusters without labels. Each is NaN for fewer than two clusters.

Samples in cluster -1 are left out.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csc_array

from patrec.arrays import Indices, Matrix, Vector, in_use
from patrec.distances import distances, row_blocks, squared_errors

_REFERENCES = 30


@dataclass
class Spread:
    """The clusters' means, and each clustered sample's cluster and squared distance to its mean."""

    means: Matrix
    members: Indices
    squares: Vector

    @classmethod
    def of(cls, X: Matrix, labels: Indices) -> Self:
        indicator, members = _indicator(labels)
        means = indicator @ X / np.bincount(members)[:, None]
        clustered = X if len(members) == len(X) else X[labels >= 0]
        return cls(means, members, squared_errors(clustered, means, members))

    def calinski_harabasz(self) -> float:
        """Variance between the clusters over variance within them; higher is better."""
        means, samples, sizes = self.means, len(self.members), np.bincount(self.members)
        if not 1 < len(means) < samples:
            return np.nan
        between = sizes @ np.sum((means - sizes @ means / samples) ** 2, axis=1) / (len(means) - 1)
        within = self.squares.sum() / (samples - len(means))
        return float(between / within) if within else np.inf

    def davies_bouldin(self) -> float:
        """The mean of each cluster's worst ratio of two radii to their gap; lower is better."""
        means, members, worst = self.means, self.members, []
        if not 1 < len(means) < len(members):
            return np.nan
        radii = np.bincount(members, np.sqrt(self.squares)) / np.bincount(members)
        for rows in row_blocks(len(means), len(means)):
            gaps = distances(means[rows], means)
            # Clusters with one centre, such as rings, are as bad as can be.
            with np.errstate(divide="ignore", invalid="ignore"):
                ratios = (radii[rows, None] + radii) / gaps
            np.fill_diagonal(ratios[:, rows], 0)
            worst.append(ratios.max(axis=1))
        return float(np.concatenate(worst).mean())


def silhouettes(X: Matrix, clusterings: Sequence[Indices], precomputed: bool = False) -> Vector:
    """Each clustering's mean silhouette, from -1 to 1. They share one pass over the distances."""
    indicators = [_indicator(labels) for labels in clusterings]
    stacked = np.vstack([each.toarray() for each, _ in indicators]).T
    sums = np.empty((len(X), stacked.shape[1]))
    for rows in row_blocks(len(X), len(X) // 4):
        sums[rows] = (X[rows] if precomputed else distances(X[rows], X)) @ stacked
    blocks = np.split(sums, np.cumsum([each.shape[0] for each, _ in indicators])[:-1], axis=1)
    return np.array(
        [
            _silhouette(block[labels >= 0], members)
            for block, labels, (_, members) in zip(blocks, clusterings, indicators)
        ]
    )


def _silhouette(sums: Matrix, members: Indices) -> float:
    """`sums` holds each sample's summed distances to each cluster."""
    if sums.shape[1] < 2:
        return np.nan
    sizes, own = np.bincount(members), (np.arange(len(members)), members)
    inner, means = sums[own] / np.maximum(sizes - 1, 1)[members], sums / sizes
    means[own] = np.inf
    outer = means.min(axis=1)
    widths = (outer - inner) / np.maximum(np.maximum(inner, outer), 1e-300)
    return float(np.where(sizes[members] > 1, widths, 0).mean())


def _indicator(labels: Indices) -> tuple[csc_array, Indices]:
    """A row for each cluster with ones at its samples, and each clustered sample's row."""
    clusters, members = in_use(labels[labels >= 0])
    shape = len(clusters), len(labels)
    starts = np.append(0, np.cumsum(labels >= 0))
    return csc_array((np.ones(len(members)), members, starts), shape), members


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
