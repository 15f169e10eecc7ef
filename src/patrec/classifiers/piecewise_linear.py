"""The piecewise-linear discriminant."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from patrec.arrays import Indices, Matrix, Vector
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
from patrec.classifiers._losses import log_loss, one_hot, soft_max
from patrec.classifiers.base import Classifier, in_blocks
from patrec.means import subclass_means
from patrec.options import Seed

# How closely the softened maximum of training follows the true one.
_HARDNESS = 3
# The start's slopes, where the data have a total variance of 1. Flatter pieces tend to merge.
_STEEPNESS = 30


@dataclass(eq=False, repr=False)
class PiecewiseLinear(Classifier):
    """g_i(x) = max over subclasses l of w_ilᵀx, trained from subclass means on the log loss.

    `weights_` has a row for each piece, class by class, with its constant last.
    """

    state = {"weights_": "pieces inputs"}

    n_subclasses: Annotated[
        PositiveInt | Literal["auto"],
        Field(description="Linear pieces for each class; `auto` grows with the samples."),
    ] = "auto"
    alpha: Penalty = 0.02
    max_iter: Steps = 1000
    tol: Tolerance = 1e-3
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        classes, frame = len(self.classes_), Frame.principal(X, 0.01)
        auto = int(np.clip(np.sqrt(len(X) / classes) / 2, 2, 12))
        pieces = auto if self.n_subclasses == "auto" else self.n_subclasses
        if self.start is None:
            rng, centred = np.random.default_rng(self.random_state), X - frame.centre
            means = np.vstack(
                [subclass_means(centred[y == k], pieces, rng) for k in range(classes)]
            )
            nearest_mean = np.column_stack([means, -np.vecdot(means, means / 2 + frame.centre)])
            start = _STEEPNESS * nearest_mean / (X.var(axis=0).sum() or 1)
        else:
            start = given_start(self.start, (classes * pieces, X.shape[1] + 1))
        objective = partial(loss_and_gradient, frame.inputs, one_hot(y, frame.inputs.dtype))
        penalty = self.alpha * np.tile(frame.costs, len(start))
        found = lbfgs_descent(objective, frame.own(start).ravel(), penalty, self.max_iter, self.tol)
        self.weights_ = frame.raw(found.weights.reshape(len(start), -1))
        keep_history(self, found)

    def _scores(self, X: Matrix) -> Matrix:
        def highest(rows: Matrix) -> Matrix:
            return (
                linear(rows, self.weights_).reshape(len(rows), len(self.classes_), -1).max(axis=2)
            )

        return in_blocks(highest, X, len(self.weights_))


def loss_and_gradient(inputs: Matrix, targets: Matrix, weights: Vector) -> tuple[float, Vector]:
    values = (_HARDNESS * weights).astype(inputs.dtype).reshape(-1, len(inputs)) @ inputs
    scores, shares = soft_max(values.reshape(len(targets), -1, inputs.shape[1]), 1)
    loss, deltas = log_loss(scores[:, 0] / _HARDNESS, targets)
    shares *= deltas[:, None]
    return loss, (shares.reshape(values.shape) @ inputs.T).astype(float).ravel()
