"""OPTICS."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat
from sklearn.cluster import cluster_optics_xi

from patrec.arrays import Indices, Matrix
from patrec.clusterers._density_tree import FoundCount, largest
from patrec.clusterers._neighbours import EuclideanOrGiven
from patrec.clusterers._reachability import MinSamples, Reachability, default_min_samples
from patrec.clusterers.base import NOISE, Clusterer


@dataclass(eq=False, repr=False)
class OPTICS(Clusterer):
    """Order the samples so that clusters of any density are valleys of their reachability.

    The plot is `reachability_[ordering_]` (Ankerst, Breunig, Kriegel & Sander 1999).
    """

    takes, cost = ("vectors", "distances"), "quadratic"

    n_clusters: FoundCount = None
    min_samples: MinSamples = None
    max_eps: Annotated[
        PositiveFloat | None,
        Field(description="The largest radius to look at. By default, any."),
    ] = None
    xi: Annotated[
        Annotated[float, Field(gt=0, lt=1)] | None,
        Field(description="Cut the plot at slopes this steep, not into its strongest valleys."),
    ] = None
    metric: EuclideanOrGiven = "euclidean"

    def _cluster(self, X: Matrix) -> Indices:
        self.min_samples_ = int(self.min_samples or default_min_samples(len(X)))
        precomputed = self._on_distances
        found = Reachability.of(X, precomputed, self.min_samples_, self.max_eps or np.inf)
        self.ordering_, self.reachability_ = found.ordering, found.reach
        self.core_distances_, self.predecessor_ = found.core, found.predecessor
        if self.xi is None:
            self._tree, _ = found.tree()
        else:
            self._valleys, _ = cluster_optics_xi(
                reachability=found.reach,
                predecessor=found.predecessor,
                ordering=found.ordering,
                min_samples=max(2, self.min_samples_),
                xi=self.xi,
            )
        return self.cut(self.n_clusters)

    def cut(self, n_clusters: int | None) -> Indices:
        """The labels for another count, from the same ordering."""
        if n_clusters == 1:
            return np.zeros(len(self.ordering_), int)
        if self.xi is not None:
            return largest(self._valleys, count=n_clusters)
        labels, faint = self._tree.branches(n_clusters or self._tree.count())
        return np.where(faint, NOISE, labels)
