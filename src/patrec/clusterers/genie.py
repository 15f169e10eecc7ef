"""Genie (Gagolewski, Bartoszuk & Cena 2016)."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.clusterers._linkage import cut_tree, linkage_of
from patrec.clusterers._spanning_tree import merging_order, spanning_tree
from patrec.clusterers.base import Clusterer, Count, Metric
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
        order = merging_order(edges, float(self.gini_threshold))
        self.merges_ = linkage_of(edges[order], lengths[order])
        return self.cut(self.n_clusters)
