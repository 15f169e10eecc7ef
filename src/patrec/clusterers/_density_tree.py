"""How dense regions appear and join as a density threshold falls (Hartigan's cluster tree).

The density and grid methods differ in how they measure density and what they call adjacent.
This tree turns either into a count of clusters and a threshold, where the user gave none.
"""

from typing import Annotated

import numpy as np
from pydantic import Field, PositiveInt

from patrec.arrays import Array, Flags, Indices, Vector
from patrec.clusterers.base import NOISE
from patrec.compiled import kernel
from patrec.distances import connected

FoundCount = Annotated[
    PositiveInt | None,
    Field(description="How many clusters. By default, as many as stand out."),
]
# The outskirts of a cluster are noise below this share of its median density.
_FAINT = 0.1


class DensityTree:
    """Nodes hold `mass` points at a `density`; the `pairs` of shape (edges, 2) join at `levels`.

    A branch is named after one of its nodes. Where two meet, the one with less excess mass (the
    points that it holds above that level) ends, and that excess is its strength.
    """

    def __init__(self, mass: Array, density: Vector, pairs: Indices, levels: Vector | None = None):
        self.mass, self.density = mass.astype(float), density
        if levels is None:
            levels = np.minimum(density[pairs[:, 0]], density[pairs[:, 1]])
        order = np.argsort(-levels, kind="stable")
        pairs, levels = pairs[order].astype(np.intp), levels[order]
        used, self._ended, self._heir, self._size, self._strength = _join(
            self.mass, self.mass / density, pairs, levels
        )
        self._pairs, self._levels = pairs[used], levels[used]
        # Half of a large, even cluster has much excess by chance, but little for its size.
        self._merit = self._strength**2 / self._size
        self._ranked = np.argsort(-self._merit, kind="stable")

    def count(self) -> int:
        """How many branches stand out: those above the steepest fall in merit, among the ones
        whose excess is more than chance would give."""
        strength, size = self._strength[self._ranked], self._size[self._ranked]
        # Specks in the outskirts are all excess, since nothing joins them.
        strength = strength * (strength > np.cbrt(self.mass.sum()))
        if np.count_nonzero(strength > 0.3 * size + np.sqrt(size)) < 2:
            return 1
        clear = strength > 0.1 * size + np.sqrt(size)
        merits = np.maximum(self._merit[self._ranked], 1)
        merits = np.append(merits[clear], merits[~clear].max(initial=1))
        # Falls shrink down any ranking, so later ones get a handicap.
        falls = -np.diff(np.log(merits)) * np.arange(1, len(merits)) ** 0.3
        return 2 + int(falls[1:].argmax())

    def branches(self, count: int, alone: float = 0.0) -> tuple[Indices, Flags]:
        """Labels for the strongest branches, each with the weaker ones that flow into it.

        Also marks the nodes that are too faint for their cluster, or in none. `alone` is the
        density that a sample gives itself.
        """
        chosen = self._ranked[:count]
        chosen = chosen[self._strength[chosen] > 0]
        cut = np.isin(self._ended, chosen)
        parts = self._parts(~cut)
        names = np.full(parts.max() + 1, NOISE)
        names[parts[chosen]] = np.arange(len(chosen))
        labels = largest(names[parts], self.mass)
        medians = self._medians(labels)
        floors = np.clip(1.001 * alone, _FAINT * medians, medians / 2)
        return labels, self.density < np.append(floors, np.inf)[labels]

    def best_level(self, count: int) -> tuple[float, float]:
        """The one threshold at which `count` regions are largest, and a score to compare trees."""
        rivals = self._ranked[: 3 * count + 20]
        meetings = self._levels[np.isin(self._ended, rivals)]
        sizes, done, best = self.mass.copy(), 0, (-np.inf, 0.0)
        for level in [*np.unique(meetings)[::-1], 0.0]:
            upto = int(np.searchsorted(-self._levels, -level))
            ended = self._ended[done:upto]
            np.add.at(sizes, self._heir[done:upto], self._size[ended])
            sizes[ended], done = 0, upto
            present = np.sort(sizes[rivals] * (self.density[rivals] > level))
            # Roots make two regions worth more than their union.
            score = np.sqrt(present[-count:]).sum()
            best = max(best, (score, level))
        level = float(np.nextafter(best[1], np.inf))
        medians = self._medians(self.regions(level, count))
        return max(level, _FAINT * medians.min()) if len(medians) else level, best[0]

    def regions(self, level: float, count: int | None = None) -> Indices:
        """Labels for the connected regions at or above a level, or for the `count` largest."""
        parts = self._parts(self._levels >= level)
        return largest(np.where(self.density >= level, parts, NOISE), self.mass, count)

    def _parts(self, kept: Flags) -> Indices:
        return connected(len(self.mass), self._pairs[kept])

    def _medians(self, labels: Indices) -> Vector:
        """The density at each cluster's median point."""
        order = np.lexsort((self.density, labels))
        masses = np.bincount(labels + 1, self.mass)
        middles = np.cumsum(masses) - masses / 2
        return self.density[order[np.searchsorted(np.cumsum(self.mass[order]), middles[1:])]]


def largest(labels: Indices, mass: Array | None = None, count: int | None = None) -> Indices:
    """Number clusters by falling size. Those past `count` become noise."""
    sizes = np.bincount(labels + 1, mass)[1:]
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)][:count]
    names = np.full(len(sizes) + 1, NOISE)
    names[kept] = np.arange(len(kept))
    return names[labels]


@kernel
def _join(mass: Vector, volume: Vector, pairs: Indices, levels: Vector) -> tuple[Array, ...]:
    """Kruskal's walk. Gives the edges used, the branch that ends at each and the branch that
    takes it over, then every branch's last mass and its strength."""
    size, strength, volume = mass.copy(), mass.copy(), volume.copy()
    parent = np.arange(len(mass))
    used, ended, heir = parent.copy(), parent.copy(), parent.copy()
    joins = 0
    for edge in range(len(pairs)):
        a, b = _root(parent, pairs[edge, 0]), _root(parent, pairs[edge, 1])
        if a == b:
            continue
        if size[a] - levels[edge] * volume[a] < size[b] - levels[edge] * volume[b]:
            a, b = b, a
        excess = size[b] - levels[edge] * volume[b]
        strength[b] = excess if excess > 1e-9 * size[b] else 0.0
        parent[b] = a
        size[a] += size[b]
        volume[a] += volume[b]
        strength[a] = size[a]
        used[joins], ended[joins], heir[joins] = edge, b, a
        joins += 1
    return used[:joins], ended[:joins], heir[:joins], size, strength


@kernel
def _root(parent: Indices, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node
