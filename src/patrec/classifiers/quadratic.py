"""The quadratic discriminant with trained coefficients."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.classifiers._descent import (
    Penalty,
    Start,
    Steps,
    Tolerance,
    given_start,
    keep_history,
    lbfgs_descent,
)
from patrec.classifiers._frame import Frame, linear
from patrec.classifiers._losses import log_loss, one_hot
from patrec.classifiers.base import Classifier, in_blocks


@dataclass(eq=False, repr=False)
class Quadratic(Classifier):
    """g_i(x) = xᵀW_ix + w_iᵀx + w_i0, with every coefficient trained on the log loss.

    `weights_` has a row a class: the coefficients of x₁², x₁x₂, …, x_n², of x₁, …, x_n, and of 1.
    """

    state = {
        "centre_": "features",
        "axes_": "axes features",
        "curved_": "classes products",
        "straight_": "classes inputs",
    }

    max_axes: Annotated[
        int,
        Field(ge=1, description="With more features, W acts on this many principal axes only."),
    ] = 40
    alpha: Penalty = 0.05
    max_iter: Steps = 1000
    tol: Tolerance = 1e-3
    start: Start = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        frame = Frame.principal(X, 0.01)
        self.centre_, self.axes_ = frame.centre, frame.axes[: self.max_axes]
        a, b = np.triu_indices(len(self.axes_))
        terms = np.vstack([_products(frame.inputs[: len(self.axes_)]), frame.inputs])
        # An off-diagonal coefficient is two entries of W.
        costs = np.append(frame.costs[a] * frame.costs[b] / np.where(a == b, 1, 2), frame.costs)
        start = (
            np.zeros((len(self.classes_), len(terms))) if self.start is None else self._own(frame)
        )
        # Terms that the penalty holds small are scaled down, which evens out the curvature.
        scales = np.sqrt(np.vecdot(terms, terms) / (10 * len(start)) + self.alpha * costs + 1e-12)
        terms /= scales[:, None].astype(terms.dtype)
        objective = partial(loss_and_gradient, terms, one_hot(y, terms.dtype))
        penalty = np.tile(self.alpha * costs / scales**2, len(start))
        found = lbfgs_descent(objective, (start * scales).ravel(), penalty, self.max_iter, self.tol)
        weights = found.weights.reshape(start.shape) / scales
        self.curved_, self.straight_ = weights[:, : len(a)], frame.raw(weights[:, len(a) :])
        keep_history(self, found)

    @property
    def weights_(self) -> Matrix:
        forms = _forms(self.curved_, self.axes_)
        pull = forms @ self.centre_
        lower = self.straight_ + np.column_stack([-2 * pull, pull @ self.centre_])
        return np.hstack([_coefficients(forms), lower])

    def _own(self, frame: Frame) -> Matrix:
        n = len(frame.centre)
        given = given_start(self.start, (len(self.classes_), n * (n + 3) // 2 + 1))
        curved, straight = given[:, : -n - 1], given[:, -n - 1 :]
        pull = _forms(curved, np.eye(n)) @ frame.centre
        straight = straight - np.column_stack([-2 * pull, pull @ frame.centre])
        forms = _forms(curved, frame.inverse[: self.max_axes].T)
        return np.hstack([_coefficients(forms), frame.own(straight)])

    def _scores(self, X: Matrix) -> Matrix:
        def curves(rows: Matrix) -> Matrix:
            return _products(self.axes_ @ (rows - self.centre_).T).T @ self.curved_.T

        return in_blocks(curves, X, self.curved_.shape[1]) + linear(X, self.straight_)


def _products(rows: Matrix) -> Matrix:
    return np.vstack([rows[:0], *(rows[i] * rows[i:] for i in range(len(rows)))])


def _forms(coefficients: Matrix, axes: Matrix) -> Array:
    """For each row of coefficients of the products of z = axes · x, the symmetric matrix in x."""
    upper = np.zeros((len(coefficients), len(axes), len(axes)))
    upper[:, *np.triu_indices(len(axes))] = coefficients / 2
    return axes.T @ (upper + upper.mT) @ axes


def _coefficients(forms: Array) -> Matrix:
    a, b = np.triu_indices(forms.shape[1])
    return forms[:, a, b] * np.where(a == b, 1, 2)


def loss_and_gradient(terms: Matrix, targets: Matrix, weights: Vector) -> tuple[float, Vector]:
    scores = weights.astype(terms.dtype).reshape(len(targets), -1) @ terms
    loss, deltas = log_loss(scores, targets)
    return loss, (deltas @ terms.T).astype(float).ravel()
