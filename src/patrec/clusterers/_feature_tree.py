"""BIRCH's tree of clustering features.

A feature is a row: a count, a sum of squared deviations, and a mean. It holds what the paper's
three sums hold, and does not cancel far from the origin.
"""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.compiled import kernel
from patrec.distances import nearest

_COUNT, _SQUARES, _MEAN = 0, 1, 2


def summarise(X: Matrix, radius: float, most: int, branching: int) -> tuple[Vector, Matrix, float]:
    """The sizes and means of `most` subclusters or fewer, and the radius that they needed."""
    features, done = np.empty((0, _MEAN + X.shape[1])), 0
    while True:
        features, taken, full = _grow(features, X[done:], radius, most, branching)
        done += taken
        if not full:
            return features[:, _COUNT], features[:, _MEAN:], radius
        # The tree is rebuilt from its own leaves, with a radius that lets many neighbours merge.
        gaps, _ = nearest(features[:, _MEAN:], features[:, _MEAN:], 2)
        apart = gaps[gaps > 0]
        radius = max(1.15 * radius, float(np.median(apart)) / 2 if len(apart) else 0.0)


@kernel
def _grow(
    old: Matrix, X: Matrix, radius: float, most: int, branching: int
) -> tuple[Matrix, int, bool]:
    """Insert the old features, then samples until the tree is full.

    Gives the leaves' features, the number of samples taken, and whether it is full.
    """
    # Both halves of a split hold two entries or more, which bounds the nodes.
    nodes, width = most + 2, old.shape[1]
    entries, children = np.empty((nodes, branching + 1, width)), np.full((nodes, branching + 1), -1)
    filled, path, slots = np.zeros(nodes, np.intp), np.empty(64, np.intp), np.empty(64, np.intp)
    root, made, leaves, taken, new = 0, 1, 0, 0, np.empty(width)
    for i in range(len(old) + len(X)):
        if i < len(old):
            _copy(old[i], new)
        elif leaves > most:
            break
        else:
            new[_COUNT], new[_SQUARES], taken = 1.0, 0.0, taken + 1
            _copy(X[i - len(old)], new[_MEAN:])
        node, depth = root, 0
        slot, square = _closest(entries[node], filled[node], new)
        while children[node, slot] >= 0:
            _absorb(entries[node, slot], new)
            path[depth], slots[depth], depth = node, slot, depth + 1
            node = children[node, slot]
            slot, square = _closest(entries[node], filled[node], new)
        if filled[node]:
            near = entries[node, slot]
            count = near[_COUNT] + new[_COUNT]
            squares = near[_SQUARES] + new[_SQUARES] + square * near[_COUNT] * new[_COUNT] / count
            if squares <= radius**2 * count:
                _absorb(near, new)
                continue
        _copy(new, entries[node, filled[node]])
        children[node, filled[node]] = -1
        filled[node], leaves = filled[node] + 1, leaves + 1
        while filled[node] > branching:
            twin, made = made, made + 1
            _split(entries, children, filled, node, twin)
            if depth:
                depth -= 1
                parent, slot = path[depth], slots[depth]
            else:
                root, parent, slot, made = made, made, 0, made + 1
                filled[parent] = 1
            for half, place in ((node, slot), (twin, filled[parent])):
                children[parent, place] = half
                _copy(entries[half, 0], entries[parent, place])
                for other in range(1, filled[half]):
                    _absorb(entries[parent, place], entries[half, other])
            filled[parent] += 1
            node = parent
    features, row = np.empty((leaves, width)), 0
    for node in range(made):
        for slot in range(filled[node] if children[node, 0] < 0 else 0):
            _copy(entries[node, slot], features[row])
            row += 1
    return features, taken, leaves > most


@kernel
def _split(entries: Matrix, children: Indices, filled: Indices, node: int, twin: int) -> None:
    """Share a node's entries between its two that lie furthest apart."""
    own, links, size = entries[node].copy(), children[node].copy(), filled[node]
    a, b, widest = 0, 1, -1.0
    for i in range(size):
        for j in range(i):
            if _square(own[i], own[j]) > widest:
                a, b, widest = i, j, _square(own[i], own[j])
    leaning, staying = np.empty(size), 0
    for i in range(size):
        leaning[i] = _square(own[i], own[a]) - _square(own[i], own[b])
        staying += leaning[i] < 0
    staying, filled[node] = min(max(staying, 2), size - 2), 0
    for rank in range(size):
        i, home = int(leaning.argmin()), node if rank < staying else twin
        _copy(own[i], entries[home, filled[home]])
        children[home, filled[home]], leaning[i] = links[i], np.inf
        filled[home] += 1


@kernel
def _closest(entries: Matrix, count: int, feature: Vector) -> tuple[int, float]:
    best, least = 0, np.inf
    for slot in range(count):
        square = 0.0
        for axis in range(_MEAN, len(feature)):
            square += (entries[slot, axis] - feature[axis]) ** 2
        if square < least:
            best, least = slot, square
    return best, least


@kernel
def _absorb(feature: Vector, new: Vector) -> None:
    pull = new[_COUNT] / (feature[_COUNT] + new[_COUNT])
    feature[_SQUARES] += new[_SQUARES] + _square(feature, new) * feature[_COUNT] * pull
    feature[_COUNT] += new[_COUNT]
    for axis in range(_MEAN, len(new)):
        feature[axis] += pull * (new[axis] - feature[axis])


@kernel
def _square(a: Vector, b: Vector) -> float:
    total = 0.0
    for axis in range(_MEAN, len(a)):
        total += (a[axis] - b[axis]) ** 2
    return total


@kernel
def _copy(source: Vector, target: Vector) -> None:
    # Assigning a slice would take seconds to compile.
    for i in range(len(source)):
        target[i] = source[i]
