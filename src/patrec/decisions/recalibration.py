"""Mending posteriors that validation shows to be wrong, before risks are computed from them.

A Gaussian model of non-Gaussian data is overconfident, and a distance knows nothing of priors.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from patrec.arrays import Indices, Matrix, Vector
from patrec.decisions.evidence import Validation

# Posteriors that are right are replaced by chance at most this often.
_SIGNIFICANCE = 0.01
_MOST_ROWS = 5000
# Below this, single precision cannot tell posteriors apart.
_SMALLEST = 1e-44


@dataclass
class Recalibration:
    """softmax(offsets − sharpness · gaps), with each class's gap ln(P_best / P).

    This is temperature scaling with biases (Alexandari, Kundaje & Shrikumar 2020). Without offsets
    it keeps the order of the classes.
    """

    # Whether gaps count by their inverse hyperbolic sine, which tames wild ones.
    damped: bool
    sharpness: float
    offsets: Vector

    def apply(self, posteriors: Matrix) -> Matrix:
        shares = np.exp(self.offsets[:, None] - self.sharpness * _gaps(posteriors, self.damped))
        return (shares / shares.sum(axis=0)).T


def recalibration(validation: Validation, with_offsets: bool) -> Recalibration | None:
    """None unless a likelihood-ratio test prefers it to the classifier's own posteriors."""
    rows = validation.independent(np.arange(len(validation.labels)))
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    known = np.flatnonzero(validation.priors)
    labels = np.searchsorted(known, validation.labels[rows])
    posteriors = validation.posteriors[np.ix_(rows, known)]
    if len(np.unique(labels)) < len(known):
        return None
    best, least = None, _misfit(-_gaps(posteriors, False), labels)[0]
    # What each fit must gain: an offset for each class has to earn its place too.
    for shifted in [False, True][: 1 + with_offsets]:
        price = chdtri(1 + len(known) * shifted, _SIGNIFICANCE) / 2
        for damped in (False, True):
            misfit, found = _fit(_gaps(posteriors, damped), labels, shifted)
            if misfit + price < least:
                offsets = np.zeros(len(validation.priors))
                offsets[known] = found[1:]
                best, least = Recalibration(damped, float(found[0]), offsets), misfit + price
    return best


def _gaps(posteriors: Matrix, damped: bool) -> Matrix:
    """Shape (classes, samples)."""
    logs = np.log(np.maximum(posteriors.T, _SMALLEST, dtype=float, order="C"))
    gaps = logs.max(axis=0) - logs
    return np.arcsinh(gaps) if damped else gaps


def _misfit(scores: Matrix, labels: Indices) -> tuple[float, Matrix]:
    """The log loss of softmax(scores), and that softmax."""
    shares = np.exp(scores)
    totals = shares.sum(axis=0)
    return np.log(totals).sum() - scores[labels, np.arange(len(labels))].sum(), shares / totals


def _fit(gaps: Matrix, labels: Indices, shifted: bool) -> tuple[float, Vector]:
    """Newton's method for the sharpness and the offsets, with a unit Gaussian prior on each."""
    start = np.append(1.0, np.zeros(len(gaps)))
    observed = np.append(-gaps[labels, np.arange(len(labels))].sum(), np.bincount(labels))
    free = len(start) if shifted else 1

    def objective(point: Vector) -> tuple[float, Matrix]:
        misfit, shares = _misfit(point[1:, None] - point[0] * gaps, labels)
        return misfit + np.sum((point - start) ** 2) / 2, shares

    point, (value, shares) = start, objective(start)
    for _ in range(50):
        means = (shares * gaps).sum(axis=0)
        spread, totals = shares * (means - gaps), shares.sum(axis=1)
        slope = np.append(-means.sum(), totals) - observed + point - start
        curvature = np.diag(np.append(-np.vdot(spread, gaps), totals) + 1)
        if shifted:
            curvature[0, 1:] = curvature[1:, 0] = spread.sum(axis=1)
            curvature[1:, 1:] -= shares @ shares.T
        step = np.zeros(len(start))
        step[:free] = np.linalg.solve(curvature[:free, :free], slope[:free])
        if slope @ step < 0.01:
            break
        # The sharpness stays positive, and no exponent overflows.
        step /= max(1, np.abs(step[1:]).max() / 4, 1.25 * step[0] / point[0])
        while (trial := objective(point - step))[0] > value:
            step /= 2
        point, (value, shares) = point - step, trial
    return value, point
