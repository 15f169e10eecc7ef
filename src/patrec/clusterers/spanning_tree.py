"""The exact minimum spanning tree: by Borůvka's method in few dimensions, else by Prim's."""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.clusterers.boruvka import boruvka
from patrec.clusterers.pairwise import MOST_PAIRS, all_distances, refuse_too_many_pairs
from patrec.compiled import kernel


def spanning_tree(X: Matrix, metric: str = "euclidean", p: float = 2) -> tuple[Indices, Vector]:
    """The n − 1 edges, as pairs of rows, and their lengths, shortest first."""
    n, dimensions = X.shape
    # A k-d tree prunes little unless the samples far outnumber the corners of their box.
    if metric == "euclidean" and np.log2(n) > dimensions + 4:
        edges, lengths = boruvka(X)
    elif metric == "euclidean" and (dimensions <= 32 or n**2 > MOST_PAIRS / 4):
        edges, squares = _prim(X.T.copy(), False)
        lengths = np.sqrt(squares)
    else:
        if metric != "precomputed":
            refuse_too_many_pairs(f"the {metric} metric", n, "`euclidean`")
        edges, lengths = _prim(np.require(all_distances(X, metric, p), requirements="W"), True)
    order = np.argsort(lengths, kind="stable")
    return edges[order], lengths[order]


@kernel
def _prim(values: Matrix, are_distances: bool) -> tuple[Indices, Vector]:
    """`values` is a matrix of distances, or has a column for each point, which it reorders."""
    n = values.shape[1]
    edges, lengths = np.empty((n - 1, 2), np.intp), np.empty(n - 1)
    # The points outside the tree fill the first places, and the newest inside comes next.
    point, reach, source = np.arange(n), np.full(n, np.inf), np.zeros(n, np.intp)
    # Non-negative doubles sort as their bits do, and a minimum of integers vectorises.
    offers, bits = np.empty(n), reach.view(np.int64)
    for left in range(n - 1, 0, -1):
        newest = point[left]
        if are_distances:
            for i in range(left):
                offers[i] = values[newest, point[i]]
        else:
            offers[:left] = 0
            for c in range(len(values)):
                row, own = values[c], values[c, left]
                for i in range(left):
                    offers[i] += (row[i] - own) ** 2
        for i in range(left):
            source[i] = newest if offers[i] < reach[i] else source[i]
            reach[i] = offers[i] if offers[i] < reach[i] else reach[i]
        least, best, last = bits[0], 0, left - 1
        for i in range(left):
            least = min(least, bits[i])
        while bits[best] != least:
            best += 1
        edges[last, 0], edges[last, 1], lengths[last] = source[best], point[best], reach[best]
        point[best], point[last] = point[last], point[best]
        reach[best], source[best] = reach[last], source[last]
        for c in range(0 if are_distances else len(values)):
            values[c, best], values[c, last] = values[c, last], values[c, best]
    return edges, lengths
