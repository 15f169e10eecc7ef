"""CLARANS (Ng & Han 2002)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.clusterers._medoid_swaps import Medoids
from patrec.clusterers.base import Clusterer, Count, Metric
from patrec.distances import Power, distances
from patrec.options import Seed

_BATCH = 16


@dataclass(eq=False, repr=False)
class CLARANS(Clusterer):
    """k-medoids by a random walk: from random medoids, take any random swap that lowers the cost.

    It holds no matrix of all distances. Each sample drawn is tried in the place of every medoid,
    which costs no more than trying one place (Schubert & Rousseeuw 2021).
    """

    takes = ("vectors", "distances")

    n_clusters: Count = 2
    metric: Metric = "euclidean"
    p: Power = 2
    n_init: Annotated[int, Field(ge=1, description="How many walks: the paper's numlocal.")] = 2
    max_neighbors: Annotated[
        int, Field(ge=1, description="A walk ends when this many samples in a row bring no gain.")
    ] = 250
    random_state: Seed = None

    def _cluster(self, X: Matrix) -> Indices:
        def from_rows(rows: Indices) -> Matrix:
            if self._on_distances:
                return X[rows]
            return distances(X[rows], X, self.metric, self.p)

        rng = np.random.default_rng(self.random_state)
        walks = (self._walk(from_rows, len(X), rng) for _ in range(self.n_init))
        best = min(walks, key=lambda medoids: medoids.cost)
        self.medoid_indices_, self.inertia_ = best.rows, best.cost
        if not self._on_distances:
            self.cluster_centers_ = X[best.rows]
        return best.labels

    def _walk(
        self, from_rows: Callable[[Indices], Matrix], samples: int, rng: np.random.Generator
    ) -> Medoids:
        start = rng.choice(samples, self.n_clusters, replace=False)
        medoids, failures = Medoids(start, from_rows(start)), 0
        while failures < self.max_neighbors:
            drawn = rng.integers(samples, size=min(_BATCH, self.max_neighbors - failures))
            block, places = from_rows(drawn), np.arange(len(drawn))
            while (taken := medoids.offer(drawn[places], block, places)) >= 0:
                places, failures = places[taken + 1 :], 0
            failures += len(places)
        return medoids
