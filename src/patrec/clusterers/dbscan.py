"""DBSCAN."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat

from patrec.arrays import Indices, Matrix
from patrec.clusterers._density_tree import FoundCount, largest
from patrec.clusterers._neighbours import EuclideanOrGiven, pairs_within
from patrec.clusterers._reachability import MinSamples, Reachability, default_min_samples
from patrec.clusterers.base import NOISE, Clusterer
from patrec.distances import connected, distances

# Listing all the pairs of neighbours is quickest. The OPTICS ordering needs no such room.
_MOST_NEIGHBOURS = 50_000_000


@dataclass(eq=False, repr=False)
class DBSCAN(Clusterer):
    """Join core points that lie within a radius of each other, and the points within their reach.

    A core point has `min_samples` points within the radius (Ester, Kriegel, Sander & Xu 1996).
    """

    takes = ("vectors", "distances")

    n_clusters: FoundCount = None
    eps: Annotated[
        PositiveFloat | None,
        Field(description="The radius. By default, the one at which the clusters are largest."),
    ] = None
    min_samples: MinSamples = None
    metric: EuclideanOrGiven = "euclidean"

    def _cluster(self, X: Matrix) -> Indices:
        self.min_samples_ = self.min_samples or default_min_samples(len(X))
        precomputed = self._on_distances
        if self.eps and _likely_pairs(X, precomputed, self.eps) < _MOST_NEIGHBOURS:
            self.eps_ = self.eps
            pairs = pairs_within(X, precomputed, self.eps)
            labels, self.core_sample_indices_ = _from_pairs(len(X), pairs, self.min_samples_)
            return largest(labels, count=self.n_clusters)
        found = Reachability.of(X, precomputed, self.min_samples_, self.eps or np.inf)
        count, self.eps_ = self.n_clusters, self.eps or 0.0
        if self.eps is None:
            tree, unit = found.tree()
            level, _ = tree.best_level(count := count or tree.count())
            # Rounding must not carry the radius past the join that it stops short of.
            self.eps_ = unit / np.sqrt(level) * (1 - 1e-9)
        self.core_sample_indices_ = np.flatnonzero(found.core <= self.eps_)
        if self.n_clusters == 1 and self.eps is None:
            return np.zeros(len(X), int)
        return largest(_at_radius(found, self.eps_), count=count)


def _likely_pairs(X: Matrix, precomputed: bool, eps: float) -> float:
    """An estimate, from a sample of the pairs."""
    rows, columns = np.random.default_rng(0).integers(len(X), size=(2, 200))
    gaps = X[np.ix_(rows, columns)] if precomputed else distances(X[rows], X[columns])
    return float((gaps <= eps).mean()) * len(X) ** 2


def _from_pairs(samples: int, pairs: Indices, min_samples: int) -> tuple[Indices, Indices]:
    """The labels and the core points. A border point joins the first cluster that reaches it."""
    is_core = np.bincount(pairs.ravel(), minlength=samples) + 1 >= min_samples
    first, second = is_core[pairs.T]
    labels = np.where(is_core, connected(samples, pairs[first & second]), samples)
    for border, core in (pairs[second > first].T, pairs[first > second].T[::-1]):
        np.minimum.at(labels, border, labels[core])
    return np.where(labels < samples, labels, NOISE), np.flatnonzero(is_core)


def _at_radius(found: Reachability, eps: float) -> Indices:
    labels = np.empty(len(found.ordering), int)
    labels[found.ordering] = np.cumsum(found.reach[found.ordering] > eps)
    # A border point has too few neighbours to hide one from its list. It joins the nearest core.
    is_core = found.core <= eps
    reached = is_core[found.neighbours] & (found.gaps <= eps)
    core = found.neighbours[np.arange(len(labels)), reached.argmax(axis=1)]
    return np.where(is_core, labels, np.where(reached.any(axis=1), labels[core], NOISE))
