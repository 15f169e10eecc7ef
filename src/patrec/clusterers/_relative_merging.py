"""CHAMELEON's second phase: merging by relative interconnectivity and relative closeness."""

from dataclasses import dataclass, field, replace
from heapq import heappop, heappush

import numpy as np
from scipy.sparse import csr_array

from patrec.arrays import Indices, Vector
from patrec.clusterers._bisection import bisect


@dataclass
class _Group:
    members: Indices
    # The weight and the mean weight of the edges across its lightest bisection.
    connectivity: float
    closeness: float
    # How many members it had when those were measured.
    measured_at: int
    # By neighbouring group: the weight and the number of the edges between the two.
    links: dict[int, tuple[float, float]] = field(default_factory=dict)


def merges(graph: csr_array, pieces: Indices, alpha: float) -> tuple[Indices, Vector]:
    """Merge the most similar groups for as long as any are linked.

    Gives each merge's two groups and their similarity. Groups are numbered as in a linkage
    matrix: the pieces first, then one for each merge.
    """
    members = np.split(np.argsort(pieces, kind="stable"), np.cumsum(np.bincount(pieces))[:-1])
    groups = {name: _measured(graph, nodes) for name, nodes in enumerate(members)}
    edges = graph.tocoo()
    across = pieces[edges.row] != pieces[edges.col]
    ends, shape = (pieces[edges.row[across]], pieces[edges.col[across]]), (len(members),) * 2
    weights = csr_array((edges.data[across], ends), shape).tocoo()
    numbers = csr_array((np.ones(across.sum()), ends), shape).data
    for a, b, weight, number in zip(weights.row, weights.col, weights.data, numbers):
        groups[a].links[int(b)] = weight, number
    queue = sorted(
        (-_similarity(group, groups[b], link, alpha), a, b)
        for a, group in groups.items()
        for b, link in group.links.items()
        if a < b
    )
    pairs: list[tuple[int, int]] = []
    similarities = []
    while queue:
        unlikeness, a, b = heappop(queue)
        if a not in groups or b not in groups:
            continue
        name, first, second = len(members) + len(pairs), groups.pop(a), groups.pop(b)
        groups[name] = merged = _merged(graph, first, second)
        for old, part in ((a, first), (b, second)):
            for other in part.links.keys() - {a, b}:
                weight, number = groups[other].links.pop(old)
                so_far = merged.links.get(other, (0.0, 0.0))
                merged.links[other] = so_far[0] + weight, so_far[1] + number
        for other, link in merged.links.items():
            groups[other].links[name] = link
            heappush(queue, (-_similarity(merged, groups[other], link, alpha), other, name))
        pairs.append((a, b))
        similarities.append(-unlikeness)
    return np.array(pairs, np.intp).reshape(-1, 2), np.array(similarities)


def _merged(graph: csr_array, a: _Group, b: _Group) -> _Group:
    members, larger = np.concatenate([a.members, b.members]), max(a, b, key=lambda g: g.measured_at)
    # Bisecting a large group anew for each small piece that joins would take most of the time.
    if len(members) < 1.25 * larger.measured_at:
        return replace(larger, members=members, links={})
    return _measured(graph, members)


def _measured(graph: csr_array, members: Indices) -> _Group:
    _, weight, edges = bisect(graph, members) if len(members) > 1 else (None, 0.0, 0)
    if not edges:
        # A lone sample has no inside, so its own edges stand in.
        own = graph[members].data
        weight, edges = own.sum(), max(len(own), 1)
    return _Group(members, weight, weight / edges, len(members))


def _similarity(a: _Group, b: _Group, link: tuple[float, float], alpha: float) -> float:
    weight, edges = link
    interconnectivity = 2 * weight / (a.connectivity + b.connectivity)
    share = len(a.members) / (len(a.members) + len(b.members))
    closeness = weight / edges / (share * a.closeness + (1 - share) * b.closeness)
    return interconnectivity * closeness**alpha
