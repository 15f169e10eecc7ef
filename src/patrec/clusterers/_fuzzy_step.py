"""One step of fuzzy c-means, a block of samples at a time."""

import numpy as np

from patrec.arrays import Matrix, Vector
from patrec.compiled import kernel

_BLOCK = 256


@kernel
def fuzzy_step(
    X: Matrix, norms: Vector, centres: Matrix, exponent: float, memberships: Matrix
) -> tuple[Matrix, float]:
    """Fill in the memberships for these centres; return the next centres and the objective."""
    sums, masses, objective = np.zeros(centres.shape), np.zeros(len(centres)), 0.0
    lengths, least, totals = np.zeros(len(centres)), np.empty(_BLOCK), np.empty(_BLOCK)
    for c in range(len(centres)):
        for j in range(X.shape[1]):
            lengths[c] += centres[c, j] ** 2
    for start in range(0, len(X), _BLOCK):
        block, own = X[start : start + _BLOCK], norms[start : start + _BLOCK]
        work, end = np.dot(centres, block.T), start + len(block)
        least[:], totals[:] = np.inf, 0.0
        for c in range(len(centres)):
            row, length = work[c], lengths[c]
            for i in range(len(row)):
                square = own[i] + length - 2 * row[i]
                row[i] = square if square > 1e-300 else 1e-300
                least[i] = row[i] if row[i] < least[i] else least[i]
        for c in range(len(centres)):
            row, shares = work[c], memberships[c, start:end]
            # Relative to the nearest centre, no power overflows.
            for i in range(len(row)):
                shares[i] = least[i] / row[i]
            for i in range(len(row) if exponent != 2 else 0):
                shares[i] **= 1 / (exponent - 1)
            for i in range(len(row)):
                totals[i] += shares[i]
        for i in range(len(block)):
            totals[i] = 1 / totals[i]
            # The weight u^m equals u × (least / square) × this factor.
            least[i] *= totals[i] if exponent == 2 else totals[i] ** (exponent - 1)
            objective += least[i]
        for c in range(len(centres)):
            row, shares, mass = work[c], memberships[c, start:end], 0.0
            for i in range(len(row)):
                shares[i] *= totals[i]
                row[i] = shares[i] * least[i] / row[i]
                mass += row[i]
            masses[c] += mass
        sums += np.dot(work, block)
    for c in range(len(centres)):
        for j in range(X.shape[1]):
            sums[c, j] = sums[c, j] / masses[c] if masses[c] else centres[c, j]
    return sums, objective
