"""A sum of unit Gaussians round weighted points, and the way to its peaks."""

import numpy as np

from patrec.arrays import Array, Matrix, Vector
from patrec.compiled import kernel

# Further from a point, its influence is under 0.04% and is left out.
_RANGE = 4.0
_MOST_STEPS = 100


class Influence:
    """Points lie sorted in strips across their two widest axes, so near ones are found quickly."""

    def __init__(self, points: Matrix, weights: Array):
        self._axes = np.argsort(-points.var(axis=0))[[0, min(1, points.shape[1] - 1)]]
        strips, along = self._places(points)
        order = np.lexsort((along, strips))
        self._sorted = strips[order], along[order], points[order], weights[order].astype(float)

    def at(self, queries: Matrix) -> tuple[Vector, Matrix]:
        """The density at each query, and the mean of the points as weighted by their influence."""
        return _sum(*self._sorted, *self._places(queries), np.ascontiguousarray(queries))

    def climb(self, starts: Matrix) -> tuple[Matrix, Vector]:
        """The peaks above these places, and their densities.

        A step to the weighted mean follows the gradient and never overshoots (Hinneburg &
        Gabriel 2007).
        """
        places, heights, moving = starts.copy(), np.zeros(len(starts)), np.arange(len(starts))
        for _ in range(_MOST_STEPS):
            heights[moving], means = self.at(places[moving])
            steps = np.linalg.norm(means - places[moving], axis=1)
            places[moving] = means
            if not len(moving := moving[steps > 2e-3]):
                break
        return places, heights

    def _places(self, points: Matrix) -> tuple[Vector, Vector]:
        return np.floor(points[:, self._axes[0]] / _RANGE), points[:, self._axes[1]].copy()


@kernel
def _sum(
    strips: Vector, along: Vector, points: Matrix, weights: Vector,
    query_strips: Vector, query_along: Vector, queries: Matrix,
) -> tuple[Vector, Matrix]:  # fmt: skip
    density, means = np.zeros(len(queries)), np.zeros(queries.shape)
    for q in range(len(queries)):
        for side in range(-1, 2):
            strip = query_strips[q] + side
            low, high = 0, len(points)
            while low < high:
                i = (low + high) // 2
                if (strips[i], along[i]) < (strip, query_along[q] - _RANGE):
                    low = i + 1
                else:
                    high = i
            for i in range(low, len(points)):
                if strips[i] != strip or along[i] > query_along[q] + _RANGE:
                    break
                square = 0.0
                for axis in range(points.shape[1]):
                    square += (points[i, axis] - queries[q, axis]) ** 2
                if square < _RANGE**2:
                    share = weights[i] * np.exp(-square / 2)
                    density[q] += share
                    for axis in range(points.shape[1]):
                        means[q, axis] += share * points[i, axis]
        for axis in range(points.shape[1]):
            means[q, axis] = means[q, axis] / density[q] if density[q] else queries[q, axis]
    return density, means
