"""CHAMELEON."""

from dataclasses import dataclass
from itertools import count
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt
from scipy.sparse import csr_array

from patrec.arrays import Array, Indices, Matrix, in_use
from patrec.clusterers._bisection import bisect
from patrec.clusterers._density_tree import largest
from patrec.clusterers._neighbours import EuclideanOrGiven
from patrec.clusterers._relative_merging import merges
from patrec.clusterers.base import NOISE, Clusterer, Count
from patrec.distances import connected, nearest


@dataclass(eq=False, repr=False)
class Chameleon(Clusterer):
    """Cut the graph of nearest neighbours into pieces, then merge those that are as connected
    and as close to each other as they are within themselves (Karypis, Han & Kumar 1999).

    `pieces_` gives each sample's piece, and `merges_` the pairs merged, as in a linkage matrix.
    """

    takes = ("vectors", "distances")

    n_clusters: Count = 2
    n_neighbors: Annotated[
        PositiveInt | None,
        Field(description="Edges from each sample. By default, more for more samples."),
    ] = None
    piece_size: Annotated[
        PositiveInt | None,
        Field(description="The most samples in a piece. By default, from the counts."),
    ] = None
    alpha: Annotated[
        float, Field(ge=0, description="The weight of closeness against interconnectivity.")
    ] = 2.0
    min_share: Annotated[
        float,
        Field(ge=0, le=1, description="A cluster has at least this share of the mean size."),
    ] = 0.25
    metric: EuclideanOrGiven = "euclidean"

    def cut(self, n_clusters: int) -> Indices:
        """The labels for another count. The merges are reused, unless it needs other pieces."""
        X, mean_size = self._distinct, len(self._distinct) / n_clusters
        if len(X) == 1:
            return self._originals
        neighbours = self.n_neighbors or max(2, round(min(np.log2(len(X)), mean_size / 2)))
        size = self.piece_size or min(mean_size / 6, max(len(X) ** 0.5, len(X) / 100))
        if (settings := (neighbours, max(1, int(size)))) != self._settings:
            self._merge(*settings)
        groups = _cut(self.merges_, self._masses, n_clusters, self.min_share)
        return self._with_leftovers(X, groups[self._pieces], n_clusters)[self._originals]

    def _cluster(self, X: Matrix) -> Indices:
        # A pile of copies would have no neighbours but itself, so each counts once.
        distinct, self._originals = in_use(_first_copies(X, self._on_distances))
        self._distinct = X[np.ix_(distinct, distinct)] if self._on_distances else X[distinct]
        self._settings = 0, 0
        return self.cut(self.n_clusters)

    def _merge(self, neighbours: int, size: int) -> None:
        graph = _graph(self._distinct, self._on_distances, neighbours)
        self._settings, self._pieces = (neighbours, size), _partition(graph, size)
        self.pieces_ = self._pieces[self._originals]
        self.merges_, self.similarities_ = merges(graph, self._pieces, self.alpha)
        # Sparse samples count for less, so that a sheet of background is not a cluster.
        degree = graph.sum(axis=1)
        self._masses = np.bincount(self._pieces, np.minimum(1, degree / np.median(degree)))

    def _with_leftovers(self, X: Matrix, groups: Indices, count: int) -> Indices:
        """Keep the largest groups. Each other one joins the cluster that it comes nearest to."""
        labels = largest(groups, count=count)
        left, kept = np.flatnonzero(labels == NOISE), np.flatnonzero(labels != NOISE)
        if len(left):
            if self._on_distances:
                gaps, hosts = nearest(X[np.ix_(left, kept)], None, 1)
            else:
                gaps, hosts = nearest(X[left], X[kept], 1)
            order = gaps[:, 0].argsort(kind="stable")
            names, closest = np.unique(groups[left[order]], return_index=True)
            joined = labels[kept[hosts[order[closest], 0]]]
            labels[left] = joined[np.searchsorted(names, groups[left])]
        return labels


def _first_copies(X: Matrix, precomputed: bool) -> Indices:
    if precomputed:
        return ((X == 0) | np.eye(len(X), dtype=bool)).argmax(axis=1)
    _, places, copies = np.unique(X, axis=0, return_index=True, return_inverse=True)
    return places[copies]


def _graph(X: Matrix, precomputed: bool, neighbours: int) -> csr_array:
    """Symmetric, with weights that fall with distance; mutual neighbours count twice."""
    gaps, ends = nearest(X, None if precomputed else X, neighbours + 1)
    starts = np.broadcast_to(np.arange(len(X))[:, None], ends.shape)
    apart = gaps[gaps > 0]
    # The constant keeps chance near-copies from outweighing all else.
    weights = 1 / (0.5 + gaps / (np.median(apart) if len(apart) else 1))
    others = starts != ends
    graph = csr_array((weights[others], (starts[others], ends[others])), shape=(len(X), len(X)))
    return graph + graph.T


def _partition(graph: csr_array, size: int) -> Indices:
    """Bisect until no piece is larger than `size`. Every piece is connected."""
    pieces = np.empty(graph.shape[0], np.intp)
    waiting, names = [np.arange(len(pieces))], count()
    while waiting:
        if len(nodes := waiting.pop()) <= size:
            pieces[nodes] = next(names)
        else:
            side, _, _ = bisect(graph, nodes)
            waiting += [nodes[side], nodes[~side]]
    pairs = np.column_stack(graph.nonzero())
    return connected(len(pieces), pairs[pieces[pairs[:, 0]] == pieces[pairs[:, 1]]])


def _cut(pairs: Indices, sizes: Array, wanted: int, min_share: float) -> Indices:
    """Each piece's group after the last merge that leaves enough sizeable groups.

    A group with no link to any other is sizeable whatever its size.
    """
    pieces = len(sizes)
    sizes = np.append(sizes, np.zeros(len(pairs)))
    for step, pair in enumerate(pairs):
        sizes[pieces + step] = sizes[pair].sum()
    least = min_share * sizes[:pieces].sum() / wanted
    while True:
        big = (sizes >= least) | ~np.isin(np.arange(len(sizes)), pairs)
        counts = big[:pieces].sum() + np.cumsum(np.append(0, big[pieces:] - big[pairs].sum(axis=1)))
        if counts.max() >= wanted or least <= sizes.min():
            break
        least /= 2
    steps = np.flatnonzero(counts >= min(wanted, counts.max()))[-1]
    made = np.column_stack([pairs[:steps].ravel(), pieces + np.arange(steps).repeat(2)])
    return connected(len(sizes), made)[:pieces]
