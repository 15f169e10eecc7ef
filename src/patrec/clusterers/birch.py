"""BIRCH."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix, in_use
from patrec.clusterers._feature_tree import summarise
from patrec.clusterers._linkage import cut_tree, ward_tree
from patrec.clusterers.base import Clusterer, Count
from patrec.distances import nearest
from patrec.errors import InputError


@dataclass(eq=False, repr=False)
class Birch(Clusterer):
    """Sum the samples up in one pass as a tree of small subclusters, merge those by Ward's rule,
    and give every sample to the nearest cluster's mean (Zhang, Ramakrishnan & Livny 1996)."""

    n_clusters: Count = 2
    threshold: Annotated[
        float,
        Field(ge=0, description="A subcluster's greatest radius. It rises if the tree is full."),
    ] = 0.0
    max_subclusters: Annotated[
        int, Field(ge=1, description="When the tree is full; at least 10 a cluster.")
    ] = 1000
    branching_factor: Annotated[int, Field(ge=3, description="The most entries in a node.")] = 20

    def _cluster(self, X: Matrix) -> Indices:
        k, most = self.n_clusters, max(self.max_subclusters, 10 * self.n_clusters)
        sizes, centres, self.threshold_ = summarise(
            X, float(self.threshold), min(most, len(X)), self.branching_factor
        )
        self.subcluster_sizes_, self.subcluster_centers_ = sizes, centres
        if len(sizes) < k and self.threshold:
            raise InputError(
                f"birch's threshold of {self.threshold:g} leaves {len(sizes)} subclusters, too few "
                f"for n_clusters={k}. Lower it, or leave it out."
            )
        groups: Indices = np.arange(len(sizes))
        if len(sizes) > k:
            groups = cut_tree(ward_tree(centres, sizes), k)
        sums = np.column_stack([np.bincount(groups, sizes * column) for column in centres.T])
        means = sums / np.bincount(groups, sizes)[:, None]
        used, labels = in_use(nearest(X, means, 1)[1][:, 0])
        self.cluster_centers_ = means[used]
        return labels
