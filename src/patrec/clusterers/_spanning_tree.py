"""The exact minimum spanning tree: by Borůvka's method in few dimensions, else by Prim's."""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.clusterers._boruvka import boruvka
from patrec.clusterers._neighbours import MOST_PAIRS, all_distances, refuse_too_many_pairs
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


@kernel
def _root(above: Indices, node: int) -> int:
    while above[node] != node:
        above[node] = above[above[node]]
        node = above[node]
    return node


@kernel
def merging_order(edges: Indices, threshold: float) -> Indices:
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
