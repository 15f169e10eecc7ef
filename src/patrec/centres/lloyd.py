"""Lloyd's iteration under the Euclidean distance, with Hamerly's (2010) bounds.

Each sample keeps an upper bound on the distance to its centre and a lower bound on that to any
other. Only where the bounds cross are distances computed, so the result is Lloyd's own.
"""

from collections.abc import Iterator

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.compiled import kernel

_BLOCK = 256


def lloyd(X: Matrix, centres: Matrix, max_iter: int, tol: float) -> tuple[Indices, int]:
    """Move `centres` in place, and return the labels and the number of steps. X is centred.

    It ends once the squared shifts add up to at most `tol`. A centre with no sample stays put.
    """
    steps = enumerate(lloyd_steps(X, centres))
    return next((labels, n) for n, (labels, moved) in steps if n == max_iter or moved <= tol)


def lloyd_steps(X: Matrix, centres: Matrix) -> Iterator[tuple[Indices, float]]:
    """Without end: the labels, and the sum of the squared shifts that brought the centres here."""
    labels = np.full(len(X), -1)
    upper, lower = np.full(len(X), np.inf), np.zeros(len(X))
    sums, counts = np.zeros_like(centres), np.zeros(len(centres))
    shifts, norms, moved = np.zeros(len(centres)), np.einsum("ij,ij->i", X, X), np.inf
    while True:
        _reassign(X, norms, centres, shifts, labels, upper, lower, sums, counts)
        yield labels, moved
        moved = _recentre(centres, sums, counts, shifts)


@kernel
def _reassign(
    X: Matrix,
    norms: Vector,
    centres: Matrix,
    shifts: Vector,
    labels: Indices,
    upper: Vector,
    lower: Vector,
    sums: Matrix,
    counts: Vector,
) -> None:
    doubtful, count, largest = np.empty(len(X), np.intp), 0, shifts.max()
    for i in range(len(X)):
        upper[i] += shifts[labels[i]]
        lower[i] -= largest
        doubtful[count] = i
        count += upper[i] > lower[i]

    halves, block = np.zeros(len(centres)), np.empty((_BLOCK, X.shape[1]))
    for c in range(len(centres)):
        for j in range(X.shape[1]):
            halves[c] += centres[c, j] ** 2 / 2
    best, second, nearest = np.empty(_BLOCK), np.empty(_BLOCK), np.zeros(_BLOCK, np.intp)
    for start in range(0, count, _BLOCK):
        rows = doubtful[start : min(start + _BLOCK, count)]
        for r in range(len(rows)):
            source, target = X[rows[r]], block[r]
            for j in range(len(source)):
                target[j] = source[j]
            best[r] = second[r] = np.inf
        products = np.dot(centres, block[: len(rows)].T)
        for c in range(len(centres)):
            product, half = products[c], halves[c]
            for r in range(len(rows)):
                value, first, other = half - product[r], best[r], second[r]
                loser = first if value < first else value
                second[r] = loser if loser < other else other
                nearest[r] = c if value < first else nearest[r]
                best[r] = value if value < first else first
        for r in range(len(rows)):
            i = rows[r]
            upper[i] = np.sqrt(max(norms[i] + 2 * best[r], 0.0))
            lower[i] = np.sqrt(max(norms[i] + 2 * second[r], 0.0))
            if nearest[r] != labels[i]:
                for c, sign in ((nearest[r], 1.0), (labels[i], -1.0)):
                    if c >= 0:
                        counts[c] += sign
                        for j in range(X.shape[1]):
                            sums[c, j] += sign * block[r, j]
                labels[i] = nearest[r]


@kernel
def _recentre(centres: Matrix, sums: Matrix, counts: Vector, shifts: Vector) -> float:
    moved = 0.0
    for c in range(len(centres)):
        square = 0.0
        for j in range(centres.shape[1] if counts[c] else 0):
            mean = sums[c, j] / counts[c]
            square += (mean - centres[c, j]) ** 2
            centres[c, j] = mean
        shifts[c] = np.sqrt(square)
        moved += square
    return moved


@kernel
def squared_errors(X: Matrix, centres: Matrix, labels: Indices) -> Vector:
    """Each sample's squared distance to its own centre."""
    errors = np.empty(len(X))
    for i in range(len(X)):
        sample, centre, total = X[i], centres[labels[i]], 0.0
        for j in range(len(sample)):
            total += (sample[j] - centre[j]) ** 2
        errors[i] = total
    return errors
