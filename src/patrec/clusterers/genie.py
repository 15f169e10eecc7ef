"""Genie (Gagolewski, Bartoszuk & Cena 2016)."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.clusterers.base import Clusterer, Count, Metric
from patrec.clusterers.merges import cut_tree, linkage_of
from patrec.clusterers.spanning_tree import spanning_tree
from patrec.compiled import kernel
from patrec.distances import Power


@dataclass(eq=False, repr=False)
class Genie(Clusterer):
    """Single linkage, except that a smallest cluster must merge while the sizes are too unequal."""

    takes, cost = ("vectors", "distances"), "quadratic"

    n_clusters: Count = 2
    gini_threshold: Annotated[
        float,
        Field(ge=0, le=1, description="The Gini index of sizes to allow; 1 is single linkage."),
    ] = 0.3
    metric: Metric = "euclidean"
    p: Power = 2

    def cut(self, n_clusters: int) -> Indices:
        """The labels that the fitted tree gives for another `n_clusters`."""
        return cut_tree(self.merges_, n_clusters)

    def _cluster(self, X: Matrix) -> Indices:
        edges, lengths = spanning_tree(X, self.metric, self.p)
        order = _merging_order(edges, float(self.gini_threshold))
        self.merges_ = linkage_of(edges[order], lengths[order])
        return self.cut(self.n_clusters)


@kernel
def _root(above: Indices, node: int) -> int:
    while above[node] != node:
        above[node] = above[above[node]]
        node = above[node]
    return node


@kernel
def _merging_order(edges: Indices, threshold: float) -> Indices:
    """`edges` is the spanning tree, shortest first."""
    n = len(edges) + 1
    order, above, size = np.empty(n - 1, np.intp), np.arange(n), np.ones(n, np.intp)
    # Leads from an edge to the first unused one at or after it.
    unused = np.arange(n)
    # How many clusters have each size, and the sizes that occur: at most √(2n) of them.
    tally, sizes, kinds = np.zeros(n + 1, np.intp), np.ones(n + 2, np.intp), 1
    tally[1] = n
    # The sum of the differences in size over all pairs of clusters.
    inequality = 0
    smallest, searched = 1, 0
    for step in range(n - 1):
        edge = _root(unused, 0)
        if inequality > threshold * (n - step - 1) * n:
            # Clusters only grow, so no edge before `searched` can touch one of this size.
            edge = _root(unused, searched)
            while smallest < min(
                size[_root(above, edges[edge, 0])], size[_root(above, edges[edge, 1])]
            ):
                edge = _root(unused, edge + 1)
            searched = edge
        order[step], unused[edge] = edge, edge + 1

        a, b = _root(above, edges[edge, 0]), _root(above, edges[edge, 1])
        first, second, both = size[a], size[b], size[a] + size[b]
        above[b], size[a] = a, both
        tally[first] -= 1
        tally[second] -= 1
        inequality -= abs(first - second)
        kept, least = 0, both
        for at in range(kinds):
            each = sizes[at]
            if tally[each]:
                change = abs(each - both) - abs(each - first) - abs(each - second)
                inequality += tally[each] * change
                sizes[kept], kept, least = each, kept + 1, min(least, each)
        sizes[kept], kinds = both, kept + (tally[both] == 0)
        tally[both] += 1
        if least > smallest:
            smallest, searched = least, 0
    return order
