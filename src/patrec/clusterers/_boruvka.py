"""The Euclidean minimum spanning tree by Borůvka's method on a k-d tree."""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector, in_use
from patrec.compiled import kernel

_LEAF = 16


def boruvka(X: Matrix) -> tuple[Indices, Vector]:
    """In each round, every part of the forest takes its shortest edge to another."""
    order, starts, low, high = kd_tree(X)
    X, n = X[order], len(X)
    parts: Indices = np.arange(n)
    count, edges = n, []
    # Each point's nearest in another part, or -1, and a lower bound on its squared distance.
    nearest, squares = np.full(n, -1), np.zeros(n)
    while count > 1:
        ends = _shortest_exits(X, starts, low, high, parts, count, nearest, squares)
        own, other = np.arange(count), parts[nearest[ends]]
        # The exits of each merged part lead to one cycle, of equal lengths. Its first is dropped.
        ahead, first = other, own
        for _ in range(count.bit_length()):
            ahead, first = ahead[ahead], np.minimum(first, first[ahead])
        dropped, merged = in_use(first[ahead])
        count = len(dropped)
        ends = np.delete(ends, dropped)
        edges.append(np.column_stack([ends, nearest[ends]]))
        parts = merged[parts]
    pairs = np.concatenate(edges)
    return order[pairs], np.linalg.norm(X[pairs[:, 0]] - X[pairs[:, 1]], axis=1)


@kernel
def _shortest_exits(
    X: Matrix,
    starts: Indices,
    low: Matrix,
    high: Matrix,
    parts: Indices,
    count: int,
    nearest: Indices,
    squares: Vector,
) -> Indices:
    """For each part, its point that is nearest to another part."""
    leaves = len(starts) - 1
    # The one part to which all of a node's points belong, or -1.
    owner = np.full(2 * leaves, -1)
    for leaf in range(leaves):
        for i in range(starts[leaf], starts[leaf + 1]):
            alone = i == starts[leaf] or owner[leaves + leaf] == parts[i]
            owner[leaves + leaf] = parts[i] if alone else -1
    for node in range(leaves - 1, 0, -1):
        owner[node] = owner[2 * node] if owner[2 * node] == owner[2 * node + 1] else -1

    best, ends = np.full(count, np.inf), np.empty(count, np.intp)
    for i in range(len(X)):
        if nearest[i] < 0 or parts[nearest[i]] == parts[i]:
            nearest[i] = -1
        elif squares[i] < best[parts[i]]:
            best[parts[i]], ends[parts[i]] = squares[i], i

    stack = np.empty(128, np.intp)
    for leaf in range(leaves):
        for i in range(starts[leaf], starts[leaf + 1]):
            part = parts[i]
            if nearest[i] >= 0 or squares[i] >= best[part]:
                continue
            # Its own leaf is searched first, then the sibling of each ancestor in turn.
            bound, depth, above = best[part], 1, leaves + leaf
            stack[0] = above
            while depth or above > 1:
                if depth:
                    depth -= 1
                    node = stack[depth]
                else:
                    node, above = above ^ 1, above >> 1
                if owner[node] == part:
                    continue
                square = 0.0
                for c in range(X.shape[1]):
                    square += max(low[node, c] - X[i, c], X[i, c] - high[node, c], 0.0) ** 2
                if square >= bound:
                    continue
                if node < leaves:
                    lean = 0.0
                    for c in range(X.shape[1]):
                        lean += abs(low[2 * node, c] + high[2 * node, c] - 2 * X[i, c])
                        lean -= abs(low[2 * node + 1, c] + high[2 * node + 1, c] - 2 * X[i, c])
                    near = 2 * node + (lean > 0)
                    stack[depth], stack[depth + 1] = near ^ 1, near
                    depth += 2
                    continue
                for j in range(starts[node - leaves], starts[node - leaves + 1]):
                    square = 0.0
                    for c in range(X.shape[1]):
                        square += (X[i, c] - X[j, c]) ** 2
                    if square < bound and parts[j] != part:
                        bound, nearest[i] = square, j
            squares[i] = bound
            if nearest[i] >= 0:
                best[part], ends[part] = bound, i
    return ends


def kd_tree(X: Matrix) -> tuple[Indices, Indices, Matrix, Matrix]:
    """The rows in tree order, where each leaf starts, and each node's box.

    The tree is complete: node 1 is the root, and node i has the children 2i and 2i + 1.
    """
    leaves = 1 << ((len(X) - 1) // _LEAF).bit_length()
    # The last row is repeated to fill the tree, so that a level is split in one call.
    order = np.minimum(np.arange(leaves * -(-len(X) // leaves)), len(X) - 1)
    columns = np.ascontiguousarray(X.T)
    for level in range(leaves.bit_length() - 1):
        nodes = order.reshape(1 << level, -1)
        probes = X[nodes[:, :: max(nodes.shape[1] // 8, 1)].T]
        widest = np.ptp(probes, axis=0).argmax(axis=1)
        halves = np.argpartition(columns[widest[:, None], nodes], nodes.shape[1] // 2, axis=1)
        order = np.take_along_axis(nodes, halves, axis=1).ravel()
    members = X[order.reshape(leaves, -1).T]
    low, high = np.zeros((2, 2 * leaves, X.shape[1]))
    low[leaves:], high[leaves:] = members.min(axis=0), members.max(axis=0)
    for first in leaves >> np.arange(1, leaves.bit_length()):
        for box, outer in ((low, np.minimum), (high, np.maximum)):
            children = box[2 * first : 4 * first]
            box[first : 2 * first] = outer(children[::2], children[1::2])
    kept = order != len(X) - 1
    kept[kept.argmin()] = True
    return order[kept], np.append(0, kept.reshape(leaves, -1).sum(axis=1).cumsum()), low, high
