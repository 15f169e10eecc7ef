"""Cutting a weighted graph in two across little weight."""

from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array

from patrec.arrays import Flags, Indices, Vector
from patrec.compiled import kernel

_STARTS = 3
# How many moves may fail to improve a cut before a pass gives up.
_PATIENCE = 100


def bisect(graph: csr_array, nodes: Indices) -> tuple[Flags, float, int]:
    """Halve the subgraph on `nodes`, leaving a quarter at least on each side.

    Gives the side of each node, and the weight and the number of the edges cut.
    """
    starts, ends, weights = _subgraph(graph.indptr, graph.indices, graph.data, nodes)
    return _bisect(starts, ends, weights)


@kernel
def _subgraph(
    starts: Indices, ends: Indices, weights: Vector, nodes: Indices
) -> tuple[Indices, Indices, Vector]:
    place, room = np.full(len(starts), -1, np.int32), 0
    for i, node in enumerate(nodes):
        place[node] = i
        room += starts[node + 1] - starts[node]
    new_starts, new_ends = np.zeros(len(nodes) + 1, np.intp), np.empty(room, np.intp)
    new_weights, kept = np.empty(room), 0
    for i, node in enumerate(nodes):
        for edge in range(starts[node], starts[node + 1]):
            if place[ends[edge]] >= 0:
                new_ends[kept], new_weights[kept] = place[ends[edge]], weights[edge]
                kept += 1
        new_starts[i + 1] = kept
    return new_starts, new_ends, new_weights


@kernel
def _bisect(starts: Indices, ends: Indices, weights: Vector) -> tuple[Flags, float, int]:
    """Grow one side outwards from each of a few far-apart nodes, refine, and keep the best."""
    n = len(starts) - 1
    least = max(1, n // 4)
    best, best_cut, seed, remoteness = np.zeros(n, np.bool_), np.inf, 0, np.full(n, n)
    for start in range(_STARTS):
        # Rings round a seed give straight cuts, and following the weight gives cuts through gaps.
        if start % 2:
            order = _most_attached_first(starts, ends, weights, seed)
            remoteness[seed] = 0
        else:
            order = _breadth_first(starts, ends, seed, remoteness)
        seed = int(remoteness.argmax())
        side = np.zeros(n, np.bool_)
        cut, lowest, size = 0.0, np.inf, 0
        for i in range(n - least):
            side[order[i]] = True
            cut += _gain(starts, ends, weights, side, order[i])
            if i + 1 >= least and cut < lowest:
                lowest, size = cut, i + 1
        for i in range(size, n):
            side[order[i]] = False
        while True:
            saved = _refine(starts, ends, weights, side, least)
            lowest -= saved
            if saved <= 0.02 * abs(lowest):
                break
        if lowest < best_cut:
            best, best_cut = side, lowest
    cut, edges = 0.0, 0
    for node in range(n):
        for edge in range(starts[node], starts[node + 1]):
            if best[node] and not best[ends[edge]]:
                cut, edges = cut + weights[edge], edges + 1
    return best, cut, edges


@kernel
def _breadth_first(starts: Indices, ends: Indices, seed: int, remoteness: Indices) -> Indices:
    """All nodes by their steps from `seed`. Lowers `remoteness` to those steps."""
    n = len(starts) - 1
    order, steps, queued = np.empty(n, np.intp), np.full(n, -1), 0
    for i in range(n):
        if i == queued:
            while steps[seed] >= 0:
                seed = (seed + 1) % n
            order[i], steps[seed], queued = seed, 0 if i == 0 else n, queued + 1
        node = order[i]
        remoteness[node] = min(remoteness[node], steps[node])
        for edge in range(starts[node], starts[node + 1]):
            if steps[ends[edge]] < 0:
                order[queued], steps[ends[edge]] = ends[edge], steps[node] + 1
                queued += 1
    return order


@kernel
def _most_attached_first(starts: Indices, ends: Indices, weights: Vector, seed: int) -> Indices:
    """All nodes from `seed` on, each the one with the most weight to those before it."""
    n = len(starts) - 1
    order, attached, taken = np.empty(n, np.intp), np.zeros(n), np.zeros(n, np.bool_)
    queue, count = [(0.0, seed)], 0
    while count < n:
        if len(queue):
            node = heappop(queue)[1]
        else:
            node = seed = (seed + 1) % n
        if taken[node]:
            continue
        order[count], taken[node], count = node, True, count + 1
        for edge in range(starts[node], starts[node + 1]):
            other = ends[edge]
            if not taken[other]:
                attached[other] += weights[edge]
                heappush(queue, (-attached[other], other))
    return order


@kernel
def _gain(starts: Indices, ends: Indices, weights: Vector, side: Flags, node: int) -> float:
    """The weight that the cut would lose if `node` changed sides."""
    gain = 0.0
    for edge in range(starts[node], starts[node + 1]):
        gain += weights[edge] if side[ends[edge]] != side[node] else -weights[edge]
    return gain


@kernel
def _refine(starts: Indices, ends: Indices, weights: Vector, side: Flags, least: int) -> float:
    """One pass of Fiduccia and Mattheyses: make the best moves, even losing ones, and go back to
    the lightest cut met. Gives the weight saved."""
    n = len(side)
    gains, moved, moves = np.empty(n), np.zeros(n, np.bool_), np.empty(n, np.intp)
    queue, size = [(np.inf, 0)], 0
    for node in range(n):
        gains[node], size = _gain(starts, ends, weights, side, node), size + side[node]
        for edge in range(starts[node], starts[node + 1]):
            if side[ends[edge]] != side[node]:
                heappush(queue, (-gains[node], node))
                break
    saved, most, made, kept = 0.0, 0.0, 0, 0
    while len(queue) and made - kept < min(_PATIENCE, n // 4 + 1):
        loss, node = heappop(queue)
        after = size - 1 if side[node] else size + 1
        if moved[node] or loss != -gains[node] or not least <= after <= n - least:
            continue
        side[node], moved[node], moves[made] = not side[node], True, node
        size, saved, made = after, saved - loss, made + 1
        if saved > most + 1e-9:
            most, kept = saved, made
        for edge in range(starts[node], starts[node + 1]):
            other = ends[edge]
            if not moved[other]:
                gains[other] += 2 * weights[edge] * (-1 if side[other] == side[node] else 1)
                heappush(queue, (-gains[other], other))
    for i in range(kept, made):
        side[moves[i]] = not side[moves[i]]
    return most
