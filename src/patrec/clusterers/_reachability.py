"""The OPTICS ordering, which holds DBSCAN's clusters for every radius."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, PositiveInt
from scipy.spatial import KDTree

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.clusterers._density_tree import DensityTree
from patrec.compiled import kernel
from patrec.distances import TREE_DIMENSIONS, nearest

MinSamples = Annotated[
    PositiveInt | None,
    Field(description="The neighbours, itself included, that make a point a core point."),
]


def default_min_samples(samples: int) -> int:
    return min(max(3, round(samples ** (1 / 3))), 20)


@dataclass
class Reachability:
    """Arrays indexed by sample, but for `ordering`, which lists the samples as visited."""

    ordering: Indices
    reach: Vector
    predecessor: Indices
    core: Vector
    # Each sample's `min_samples` nearest, and the distances to them.
    neighbours: Indices
    gaps: Matrix

    @classmethod
    def of(cls, X: Matrix, precomputed: bool, min_samples: int, max_eps: float = np.inf) -> Self:
        gaps, neighbours = nearest(X, None if precomputed else X, min_samples)
        is_core = (gaps[:, -1] <= max_eps) & (len(X) >= min_samples)
        core = np.where(is_core, gaps[:, -1], np.inf)
        blocks = [np.arange(len(X))] if precomputed else _blocks(X)
        samples, starts = np.concatenate(blocks), np.cumsum([0, *map(len, blocks)])
        points = np.empty((len(X), 0)) if precomputed else X[samples]
        boxes = (f.reduceat(points, starts[:-1]).T.copy() for f in (np.minimum, np.maximum))
        given = np.square(X) if precomputed else np.empty((0, 0))
        limit = np.nextafter(max_eps**2, np.inf)
        ordering, squares, predecessor = _visit(
            points.T.copy(), given, samples, starts, *boxes, core**2, limit
        )
        return cls(ordering, np.sqrt(squares), predecessor, core, neighbours, gaps)

    def tree(self) -> tuple[DensityTree, float]:
        """The valleys of the plot, with density (unit / reach)², and that unit."""
        reached = np.flatnonzero(self.predecessor >= 0)
        reach = self.reach[reached]
        # Copies count as barely nearer than the nearest others, or each pile would be a cluster.
        unit = 0.9 * float(reach[reach > 0].min()) if reach.any() else 1.0
        levels = (unit / np.maximum(reach, unit)) ** 2
        density = np.full(len(self.reach), 1e-300)
        density[reached] = levels
        np.maximum.at(density, self.predecessor[reached], levels)
        pairs = np.column_stack([reached, self.predecessor[reached]])
        return DensityTree(np.ones(len(density)), density, pairs, levels), unit


def _blocks(X: Matrix) -> list[Indices]:
    """Some multiple of √n compact groups of samples, each in rising order."""
    if X.shape[1] > TREE_DIMENSIONS:
        return [np.arange(len(X))]
    blocks, nodes = [], [KDTree(X, leafsize=max(32, int(len(X) ** 0.5 / 4))).tree]
    while nodes:
        if hasattr(node := nodes.pop(), "idx"):
            blocks.append(np.sort(node.idx))
        else:
            nodes += [node.less, node.greater]
    return blocks


@kernel
def _visit(
    columns: Matrix, given: Matrix, samples: Indices, starts: Indices,
    low: Matrix, high: Matrix, core: Vector, limit: float,
) -> tuple[Array, ...]:  # fmt: skip
    """Always visit the sample that is easiest to reach, the first among equals.

    All distances are squared. A block is passed over when its box is too far from the visited
    sample to improve on any member's reach, which leaves the ordering exact.
    """
    n, blocks = len(samples), len(starts) - 1
    ordering, found, predecessor = np.empty(n, np.intp), np.empty(n), np.full(n, -1)
    # By position. Visited samples have a reach of -1.
    reach, squares = np.full(n, limit), np.empty(n)
    # By block: the position and the reach of its easiest sample, and its largest reach.
    easiest, least, most = starts[:-1].copy(), np.full(blocks, limit), np.full(blocks, limit)
    bounds = np.empty(blocks)
    for step in range(n):
        home, lowest, sample = 0, np.inf, n
        for b in range(blocks):
            if least[b] <= lowest and most[b] >= 0:
                first = samples[easiest[b]]
                if least[b] < lowest or first < sample:
                    home, lowest, sample = b, least[b], first
        at = easiest[home]
        ordering[step], found[sample] = sample, lowest if lowest < limit else np.inf
        reach[at], bounds[:] = -1.0, 0.0
        for axis in range(len(columns)):
            x = columns[axis, at]
            for b in range(blocks):
                bounds[b] += max(low[axis, b] - x, x - high[axis, b], 0.0) ** 2
        for b in range(blocks):
            if b != home and max(bounds[b], core[sample]) >= most[b]:
                continue
            start, stop = starts[b], starts[b + 1]
            row, own, members = squares[: stop - start], reach[start:stop], samples[start:stop]
            for i in range(len(row)):
                row[i] = given[sample, i] if len(given) else 0.0
            for axis in range(len(columns)):
                x, others = columns[axis, at], columns[axis, start:stop]
                for i in range(len(row)):
                    row[i] += (others[i] - x) ** 2
            best, lowest, highest = -1, np.inf, -1.0
            for i in range(len(row)):
                # The neighbour at the core distance must tie with the nearer ones despite rounding.
                offer = row[i] if row[i] > core[sample] * (1 + 1e-12) else core[sample]
                if offer < own[i]:
                    own[i], predecessor[members[i]] = offer, sample
                if own[i] >= 0 and (own[i] < lowest or best < 0):
                    best, lowest = i, own[i]
                highest = max(highest, own[i])
            easiest[b], least[b], most[b] = start + best, lowest, highest
    return ordering, found, predecessor
