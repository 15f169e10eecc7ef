"""Expectation-maximisation for a mixture of Gaussians, in one pass over the samples a step."""

from typing import Literal

import numpy as np
from scipy.linalg.lapack import dtrtri

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.compiled import kernel

CovarianceType = Literal["full", "tied", "diag", "spherical"]

# Added to each variance, so that no Gaussian is flat.
_FLOOR = 1e-6
_BLOCK = 256
# A Gaussian this much less likely than the likeliest, in logs, gets no share of a sample.
_NEGLIGIBLE = -30.0


def fit_mixture(
    columns: Matrix, start: Indices, kind: CovarianceType, max_iter: int, tol: float
) -> tuple[Matrix, float, int]:
    """The memberships, with a row for each Gaussian, the mean log-likelihood, and the steps taken.

    `columns` holds z-scores, with a row for each column of the data. `start` is a partition.
    """
    (width, n), count = columns.shape, start.max() + 1
    memberships = (np.arange(count)[:, None] == start).astype(float)
    means = memberships @ columns.T / memberships.sum(axis=1, keepdims=True)
    # Variances alone are kept as matrices of one row.
    diagonal = kind in ("diag", "spherical") or width == 1
    whitening = np.zeros((1 if kind == "tied" else count, 1 if diagonal else width, width))
    biases, before = np.empty(0), -np.inf
    for step in range(max_iter + 1):
        masses, sums, products, total = _sweep(columns, means, whitening, biases, memberships)
        likelihood = total / n - width / 2 * np.log(2 * np.pi) if step else -np.inf
        if step == max_iter or (step and likelihood - before <= tol):
            break
        shifts, before = sums / masses[:, None], likelihood
        means = means + shifts
        if kind == "tied":
            covariances = (products - sums.T @ shifts) / n
        else:
            squares = shifts[:, None] * (shifts[:, None] if diagonal else shifts[:, :, None])
            covariances = products / masses[:, None, None] - squares
        if diagonal:
            variances = covariances.mean(2, keepdims=True) if kind == "spherical" else covariances
            whitening[:] = (np.maximum(variances, 0) + _FLOOR) ** -0.5
        else:
            roots = np.linalg.cholesky(covariances + _FLOOR * np.eye(width))
            whitening[:] = [dtrtri(root, lower=True)[0] for root in roots]
        scales = whitening[:, 0] if diagonal else whitening.diagonal(axis1=1, axis2=2)
        biases = np.log(masses / n) + np.log(scales).sum(axis=1)
    return memberships, likelihood, step


@kernel
def _sweep(
    columns: Matrix, means: Matrix, whitening: Array, biases: Vector, memberships: Matrix
) -> tuple[Vector, Matrix, Array, float]:
    """Renew the memberships, unless `biases` is empty, and sum the moments about `means`."""
    (count, width), n = means.shape, columns.shape[1]
    masses, sums, products = (
        np.full(count, 1e-300),
        np.zeros(means.shape),
        np.zeros(whitening.shape),
    )
    total, diagonal, renewed = 0.0, whitening.shape[1] == 1, count if len(biases) else 0
    for start in range(0, n, _BLOCK):
        size = min(_BLOCK, n - start)
        offsets, work = np.empty((width, size)), np.empty((width, size))
        logs, tops, norms = np.empty((count, size)), np.full(size, -np.inf), np.zeros(size)
        for c in range(renewed):
            own = whitening[c % len(whitening)]
            _subtract(columns, start, means[c], offsets)
            white = offsets if diagonal else np.dot(own, offsets, work)
            for i in range(size):
                logs[c, i] = biases[c]
            for j in range(width):
                half = own[0, j] ** 2 / 2 if diagonal else 0.5
                for i in range(size):
                    logs[c, i] -= half * white[j, i] ** 2
            for i in range(size):
                tops[i] = logs[c, i] if logs[c, i] > tops[i] else tops[i]
        for c in range(renewed):
            for i in range(size):
                below = logs[c, i] - tops[i]
                logs[c, i] = np.exp(below) if below > _NEGLIGIBLE else 0.0
                norms[i] += logs[c, i]
        for i in range(size if renewed else 0):
            total += tops[i] + np.log(norms[i])
        for c in range(count):
            shares, own = memberships[c, start : start + size], products[c % len(products)]
            for i in range(size if renewed else 0):
                shares[i] = logs[c, i] / norms[i]
            masses[c] += shares.sum()
            _subtract(columns, start, means[c], offsets)
            for j in range(width):
                first = second = 0.0
                for i in range(size):
                    work[j, i] = shares[i] * offsets[j, i]
                    first += work[j, i]
                    second += work[j, i] * offsets[j, i]
                sums[c, j] += first
                own[0, j] += second if diagonal else 0.0
            if not diagonal:
                own += np.dot(work, offsets.T)
    return masses, sums, products, total


@kernel
def _subtract(columns: Matrix, start: int, mean: Vector, offsets: Matrix) -> None:
    for j in range(len(mean)):
        source, target, centre = columns[j, start:], offsets[j], mean[j]
        for i in range(len(target)):
            target[i] = source[i] - centre
