"""Merging the nearest clusters of a distance matrix, by the updates of Lance & Williams (1967).

A column of the matrix is slow to write. So a merge updates only its own row, and any other row
catches up on the merges that it has missed when it is next read.
"""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.clusterers.merges import linkage_of
from patrec.compiled import kernel

_LINKAGES = ("complete", "average", "centroid", "ward")
_COMPLETE, _AVERAGE, _CENTROID, _WARD = range(len(_LINKAGES))


def matrix_tree(distances: Matrix, linkage: str) -> Matrix:
    """Spoils the square matrix `distances`."""
    rule = _LINKAGES.index(linkage)
    if on_squares := rule in (_CENTROID, _WARD):
        np.square(distances, out=distances)
    np.fill_diagonal(distances, np.inf)
    pairs, heights = _merge_all(distances, rule)
    return linkage_of(pairs, np.sqrt(heights) if on_squares else heights)


@kernel
def _merge_all(rows: Matrix, rule: int) -> tuple[Indices, Vector]:
    """A merged cluster takes the place of the first of its pair. The other's distances become ∞."""
    n = len(rows)
    pairs, heights = np.empty((n - 1, 2), np.uint32), np.empty(n - 1)
    # For each merge: its size, and the first member's share of that.
    sizes, totals, shares = np.ones(n), np.empty(n - 1), np.empty(n - 1)
    # For each cluster: how many merges its row knows, and after how many it last changed.
    known, changed = np.zeros(n, np.intp), np.zeros(n, np.intp)
    partner, gaps = np.empty(n, np.intp), np.empty(n)
    for a in range(n):
        partner[a] = _least(rows[a])
        gaps[a] = rows[a, partner[a]]
    step = 0
    while step < n - 1:
        a = _least(gaps)
        b = partner[a]
        # If the partner has changed since, the gap was only a lower bound, and is measured again.
        merging = changed[b] <= known[a]
        for c in (a, b if merging else a):
            row, size = rows[c], sizes[c]
            for past in range(known[c], step):
                x, y, share, total = pairs[past, 0], pairs[past, 1], shares[past], totals[past]
                row[x] = _joined(rule, row[x], row[y], heights[past], share, total, size)
                row[y] = np.inf
            known[c] = step
        if merging:
            own, other, height, total = rows[a], rows[b], gaps[a], sizes[a] + sizes[b]
            share = sizes[a] / total
            for c in range(n):
                own[c] = _joined(rule, own[c], other[c], height, share, total, sizes[c])
            pairs[step, 0], pairs[step, 1], totals[step], shares[step] = a, b, total, share
            heights[step], sizes[a], gaps[b] = height, total, np.inf
            known[a] = changed[a] = changed[b] = step = step + 1
        partner[a] = _least(rows[a])
        gaps[a] = rows[a, partner[a]]
    return pairs, heights


@kernel
def _joined(
    rule: int, one: float, other: float, apart: float, share: float, total: float, size: float
) -> float:
    """The distance from a cluster of this `size` to a merged pair, from those to its members."""
    if rule == _COMPLETE:
        return one if one > other else other
    mean = share * one + (1 - share) * other
    if rule == _AVERAGE:
        return mean
    if rule == _CENTROID:
        joined = mean - share * (1 - share) * apart
    else:
        joined = (total * mean + size * (one + other - apart)) / (total + size)
    return joined if joined > 0 else 0.0


@kernel
def _least(values: Vector) -> int:
    # Non-negative doubles sort as their bits do, and a minimum of integers vectorises.
    bits = values.view(np.int64)
    least, block = bits[0], 0
    for start in range(0, len(bits), 256):
        lowest, some = least, bits[start : start + 256]
        for i in range(len(some)):
            lowest = min(lowest, some[i])
        if lowest < least:
            least, block = lowest, start
    while bits[block] != least:
        block += 1
    return block
