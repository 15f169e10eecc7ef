"""One class's density: a weighted sum of Gaussian peaks."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from patrec.arrays import Array, Indices, Matrix, Vector


@dataclass
class Mixture:
    # Shapes (peaks, columns), (peaks, columns, columns) and (peaks,).
    means: Matrix
    covariances: Array
    weights: Vector

    def place(self, normals: Matrix) -> Matrix:
        """Share standard normal rows out among the peaks, and move them there in place."""
        parts = np.split(normals, np.cumsum(apportion(len(normals), self.weights))[:-1])
        for part, root, mean in zip(parts, np.linalg.cholesky(self.covariances), self.means):
            # By columns, since adding a short mean to each of many rows is slow.
            np.add(root @ part.T, mean[:, None], out=part.T, order="C")
        return normals

    def log_density(self, X: Matrix) -> Vector:
        total = np.full(len(X), -np.inf)
        for mean, covariance, weight in zip(self.means, self.covariances, self.weights):
            white = np.linalg.inv(np.linalg.cholesky(covariance))
            units = (X - mean) @ white.T
            height = np.log(weight) + np.log(white.diagonal() / np.sqrt(2 * np.pi)).sum()
            total = np.logaddexp(total, height - np.einsum("ij,ij->i", units, units) / 2)
        return total

    def with_noise(self, deviations: Vector) -> Self:
        """The density once independent Gaussian noise is added to each column."""
        return replace(self, covariances=self.covariances + np.diag(deviations**2))


def apportion(count: int, shares: Vector) -> Indices:
    """Whole numbers that add up to `count`, as near to these shares of it as can be."""
    return np.diff(np.rint(np.cumsum(shares) * count), prepend=0).astype(int)


def even_normals(count: int, columns: int) -> Matrix:
    """Standard normal rows that fill the space more evenly than random ones, in any stretch.

    They are multiples of the roots of primes, modulo 1 (Richtmyer's sequence).
    """
    is_prime = np.ones(20 * columns, bool)
    for factor in range(2, int(len(is_prime) ** 0.5) + 1):
        is_prime[factor * factor :: factor] = False
    steps = np.sqrt(np.flatnonzero(is_prime)[2 : 2 + columns])
    return ndtri((np.arange(1, count + 1)[:, None] * steps) % 1)


def true_posteriors(mixtures: list[Mixture], priors: Vector, X: Matrix) -> Matrix:
    joint = np.array([mixture.log_density(X) for mixture in mixtures]) + np.log(priors)[:, None]
    shares = np.exp(joint - joint.max(axis=0))
    return (shares / shares.sum(axis=0)).T
