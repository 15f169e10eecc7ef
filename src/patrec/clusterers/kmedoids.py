"""k-medoids."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.clusterers._medoid_swaps import Medoids
from patrec.clusterers._neighbours import all_distances, refuse_too_many_pairs
from patrec.clusterers.base import Clusterer, Count, Metric
from patrec.distances import Power
from patrec.options import Seed


@dataclass(eq=False, repr=False)
class KMedoids(Clusterer):
    """Centres are samples. One is swapped for another until no swap lowers the sum of distances."""

    takes, cost = ("vectors", "distances"), "quadratic"

    n_clusters: Count = 2
    metric: Metric = "euclidean"
    p: Power = 2
    n_init: Annotated[int, Field(ge=1, description="How many restarts.")] = 3
    random_state: Seed = None

    def _cluster(self, X: Matrix) -> Indices:
        if not self._on_distances:
            refuse_too_many_pairs("kmedoids", len(X), "clarans")
        D, rng = all_distances(X, self.metric, self.p), np.random.default_rng(self.random_state)
        best = min((self._search(D, rng) for _ in range(self.n_init)), key=lambda m: m.cost)
        self.medoid_indices_, self.inertia_ = best.rows, best.cost
        if not self._on_distances:
            self.cluster_centers_ = X[best.rows]
        return best.labels

    def _search(self, D: Matrix, rng: np.random.Generator) -> Medoids:
        seeds = rng.choice(len(D), self.n_clusters, replace=False)
        medoids, queue = Medoids(seeds, D[seeds]), rng.permutation(len(D))
        while (taken := medoids.offer(queue, D, queue)) >= 0:
            queue = np.concatenate([queue[taken + 1 :], queue[: taken + 1]])
        return medoids
