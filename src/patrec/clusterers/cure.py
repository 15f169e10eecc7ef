"""CURE."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix, in_use
from patrec.clusterers._representatives import merge_down
from patrec.clusterers.base import Clusterer, Count, numbered
from patrec.distances import nearest
from patrec.options import Seed


@dataclass(eq=False, repr=False)
class CURE(Clusterer):
    """Merge the clusters of a random sample by their nearest representatives: scattered members
    drawn in towards the mean. Every sample then goes to its nearest representative.

    `representatives_` has the shape (clusters, representatives, columns). `outliers_` lists the
    samples that were left out of the merging (Guha, Rastogi & Shim 1998).
    """

    n_clusters: Count = 2
    n_representatives: Annotated[
        int, Field(ge=1, le=1000, description="The points that stand for a cluster.")
    ] = 10
    shrink: Annotated[
        float, Field(ge=0, le=1, description="How far they move towards the cluster's mean.")
    ] = 0.3
    sample_size: Annotated[
        int, Field(ge=1, description="How many samples are merged; at least 10 a cluster.")
    ] = 2500
    drop_outliers: Annotated[
        bool, Field(description="Leave clusters that grow very slowly out of the merging.")
    ] = True
    random_state: Seed = None

    def _cluster(self, X: Matrix) -> Indices:
        k = self.n_clusters
        rows: Indices = np.arange(len(X))
        if len(X) > (size := max(self.sample_size, 10 * k)):
            rows = np.sort(
                np.random.default_rng(self.random_state).choice(rows, size, replace=False)
            )
        drawn = rows
        labels: Indices = np.arange(len(rows))
        # Outliers merge late: they are still alone when the clusters are down to a third, and
        # their groups are still small just before the end.
        stages = [(len(rows) // 3, 2), (max(3 * k, len(rows) // 150), 0.1 * len(rows) / k)]
        for count, least in stages if self.drop_outliers else []:
            labels, _ = self._merge(X[rows], labels, max(count, k))
            sizes = np.bincount(labels)
            kept = sizes[labels] >= min(least, np.sort(sizes)[-k])
            rows, labels = rows[kept], numbered(labels[kept])
        _, representatives = self._merge(X[rows], labels, k)
        self.outliers_ = np.setdiff1d(drawn, rows)
        # Clusters of copies may coincide, and then the first takes them all.
        points, first = np.unique(np.concatenate(representatives), axis=0, return_index=True)
        used, labels = in_use(first[nearest(X, points, 1)[1][:, 0]] // self.n_representatives)
        self.representatives_ = representatives[used]
        return labels

    def _merge(self, points: Matrix, labels: Indices, count: int) -> tuple[Indices, Matrix]:
        labels, representatives = merge_down(
            points, labels.copy(), count, self.n_representatives, float(self.shrink)
        )
        living, labels = np.unique(labels, return_inverse=True)
        return labels, representatives[living]
