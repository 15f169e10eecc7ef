"""Covariances that can be inverted however few the samples, in any unit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg.lapack import dtrtri

from patrec.arrays import Flags, Indices, Matrix, Vector
from patrec.compiled import kernel

# Keeps a singular matrix invertible, and is too small to move a regular one's decisions.
_JITTER = 1e-10


@dataclass
class Scatter:
    """Weighted samples about their own classes' means."""

    residuals: Matrix
    # They add up to 1.
    weights: Vector
    covariance: Matrix

    @classmethod
    def of(cls, residuals: Matrix, weights: Vector | None = None) -> Self:
        if weights is None:
            even = np.full(len(residuals), 1 / len(residuals))
            return cls(residuals, even, residuals.T @ residuals / len(residuals))
        weights = weights / weights.sum()
        return cls(residuals, weights, residuals.T * weights @ residuals)

    def variances(self, means: Matrix) -> Vector:
        """Variances within the classes, or a positive stand-in for a column that has none."""
        within = np.diag(self.covariance)
        overall = within + means.var(axis=0)
        # What is left of a constant column is rounding error.
        varies = overall > 1e-26 * np.mean(means**2, axis=0)
        overall = np.where(varies, overall, overall[varies].max(initial=0) or 1.0)
        return np.where(within > 1e-6 * overall, within, 1e-3 * overall)

    def shrunk(self, target: Matrix, share: float | str = "auto") -> Matrix:
        share = self._intensity(target) if isinstance(share, str) else share
        return (1 - share) * self.covariance + share * target

    def _intensity(self, target: Matrix) -> float:
        """How far to move the covariance toward `target` (Ledoit & Wolf 2004)."""
        count, dimensions, inverse = 1 / np.sum(self.weights**2), len(target), 1 / np.diag(target)
        lengths = np.einsum("ij,ij,j->i", self.residuals, self.residuals, inverse)
        spread = (self.weights @ lengths**2 - inverse @ self.covariance**2 @ inverse) / count
        gap = inverse @ (self.covariance - target) ** 2 @ inverse
        estimate = spread / gap if gap > 0 else 1.0
        # With two or three samples the estimate itself collapses to zero.
        return float(np.clip(estimate, dimensions / (dimensions + count**2), 1))


def whitener(covariance: Matrix, variances: Vector) -> Matrix:
    """The triangular W for which |xW|² is the squared Mahalanobis length of x."""
    lower = np.linalg.cholesky(covariance + np.diag(_JITTER * (variances + np.diag(covariance))))
    return np.ascontiguousarray(dtrtri(lower.T)[0])


@kernel
def fill_squared_lengths(
    values: Matrix, column: int, units: Matrix, centre: Vector, offset: float, factor: float
) -> None:
    squares = np.zeros(len(values))
    for axis in range(len(units)):
        row, middle = units[axis], centre[axis]
        for i in range(len(squares)):
            squares[i] += (row[i] - middle) ** 2
    for i in range(len(squares)):
        values[i, column] = offset + factor * squares[i]


@kernel
def contested_levels(
    squares: Matrix, y: Indices, compact: Flags, levels: Vector, k: int
) -> tuple[Vector, Vector]:
    """The levels above which class k gains its own samples, and takes those a rival has right."""
    gained, lost, gains, losses = np.empty(len(y)), np.empty(len(y)), 0, 0
    for i in range(len(y)):
        highest = -np.inf
        for j in range(len(levels)):
            score = levels[j] - squares[i, j] if compact[j] else 0.0
            highest = max(highest, score if j != k else -np.inf)
        own = levels[y[i]] - squares[i, y[i]] if compact[y[i]] else 0.0
        gained[gains] = lost[losses] = squares[i, k] + highest
        gains += y[i] == k
        losses += (y[i] != k) & (own == highest)
    return gained[:gains], lost[:losses]
