"""CURE's merging of clusters by their nearest representatives."""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.compiled import kernel


@kernel
def merge_down(
    points: Matrix, labels: Indices, count: int, most: int, shrink: float
) -> tuple[Indices, Matrix]:
    """Merge clusters numbered from 0 until `count` live. Gives the labels, and by label `most`
    representatives; a cluster with fewer members repeats one."""
    total, columns = labels.max() + 1, points.shape[1]
    shown, used = np.empty((total, most, columns)), np.empty(total, np.intp)
    # A ball round each cluster's representatives lets most pairs of clusters go unmeasured.
    centres, radii = np.empty((columns, total)), np.empty(total)
    for a in range(total):
        used[a], radii[a] = _represent(points, labels, a, shrink, shown[a], centres[:, a])
    partner, gap, bounds = np.empty(total, np.intp), np.empty(total), np.empty(total)
    # A gap of -1 has yet to be measured. A cluster that has merged away has a radius of -inf.
    gap[:], partner[:] = -1.0, -1
    living = total
    while living > count:
        a = int(gap.argmin())
        if partner[a] >= 0:
            b = partner[a]
            for i in range(len(labels)):
                labels[i] = a if labels[i] == b else labels[i]
            used[a], radii[a] = _represent(points, labels, a, shrink, shown[a], centres[:, a])
            radii[b], gap[b], living = -np.inf, np.inf, living - 1
            # Their old gaps stay as lower bounds, and are measured anew once they come up.
            for c in range(total):
                partner[c] = -1 if partner[c] == a or partner[c] == b else partner[c]
        _find_partner(a, shown, used, centres, radii, partner, gap, bounds)
    return labels, shown


@kernel
def _find_partner(
    a: int, shown: Matrix, used: Indices, centres: Matrix, radii: Vector,
    partner: Indices, gap: Vector, bounds: Vector,
) -> None:  # fmt: skip
    """Find the cluster nearest to `a`, and tell those to which `a` is now the nearest."""
    bounds[:] = 0.0
    for axis in range(len(centres)):
        own = centres[axis, a]
        for b in range(len(bounds)):
            bounds[b] += (centres[axis, b] - own) ** 2
    for b in range(len(bounds)):
        bounds[b] = np.sqrt(bounds[b]) - radii[b] - radii[a]
    bounds[a], least = np.inf, np.inf
    for b in range(len(bounds)):
        if bounds[b] < least or (bounds[b] < gap[b] and bounds[b] < np.inf):
            square = np.inf
            for i in range(used[a]):
                for j in range(used[b]):
                    square = min(square, _square(shown[a, i], shown[b, j]))
            between = np.sqrt(square)
            if between < least:
                least, partner[a] = between, b
            if between < gap[b]:
                gap[b], partner[b] = between, a
    gap[a] = least


@kernel
def _represent(
    points: Matrix, labels: Indices, cluster: int, shrink: float, shown: Matrix, mean: Vector
) -> tuple[int, float]:
    """Take the member furthest from the mean, then each time the one furthest from those taken.

    Fills `shown` and `mean`, and gives how many representatives differ and their radius.
    """
    members, size = np.empty(len(labels), np.intp), 0
    mean[:] = 0.0
    for i in range(len(labels)):
        if labels[i] == cluster:
            members[size], size = i, size + 1
            for axis in range(len(mean)):
                mean[axis] += (points[i, axis] - mean[axis]) / size
    squares = np.empty(size)
    for i in range(size):
        squares[i] = _square(points[members[i]], mean)
    radius = (1 - shrink) * np.sqrt(squares.max())
    for slot in range(len(shown)):
        taken = points[members[squares.argmax()]]
        for axis in range(len(mean)):
            shown[slot, axis] = taken[axis] + shrink * (mean[axis] - taken[axis])
        for i in range(size):
            square = _square(points[members[i]], taken)
            squares[i] = min(squares[i], square) if slot else square
    return min(size, len(shown)), radius


@kernel
def _square(a: Vector, b: Vector) -> float:
    total = 0.0
    for axis in range(len(a)):
        total += (a[axis] - b[axis]) ** 2
    return total
