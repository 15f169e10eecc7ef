"""The least-mean-squares rule of Widrow and Hoff."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from patrec.arrays import Indices, Matrix
from patrec.classifiers._descent import Descent, Start, Steps, Tolerance, keep_history
from patrec.classifiers._frame import Frame
from patrec.classifiers._online import OnlineClassifier, Shuffle, lms_passes
from patrec.errors import InputError
from patrec.options import Seed


@dataclass(eq=False, repr=False)
class LMS(OnlineClassifier):
    """w ← w + rate (r − wᵀy) y, with the response r = 1 for a row's own class and −1 for others."""

    learning_rate: Annotated[
        PositiveFloat | Literal["auto"],
        Field(description="`auto` decorrelates the features, and lowers a safe rate pass by pass."),
    ] = "auto"
    alpha: Annotated[
        NonNegativeFloat | Literal["auto"],
        Field(description="A penalty on squared weights; `auto` is 0 with a given rate."),
    ] = "auto"
    max_iter: Steps = 1000
    tol: Tolerance = 1e-3
    shuffle: Shuffle = "auto"
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        order, start = self._order(len(X)), self._start(X)
        alpha = 0.5 * (self.learning_rate == "auto") if self.alpha == "auto" else self.alpha
        if self.learning_rate == "auto":
            frame = Frame.principal(X, 0.01 / X.shape[1] + alpha / len(X), np.float64)
            # Above 2/|y|², a step would leave its own sample's error larger than it found it.
            longest = np.einsum("ij,ij->j", frame.inputs, frame.inputs).max()
            rates = 1 / longest / (1 + np.arange(self.max_iter) * len(X) / (10 * longest))
        else:
            frame, rates = Frame.plain(X), np.full(self.max_iter, float(self.learning_rate))
        weights, trace = np.ascontiguousarray(frame.own(start)), np.empty(self.max_iter)
        responses = np.where(y[order, None] == np.arange(y.max() + 1)[-len(start) :], 1.0, -1.0)
        samples = np.ascontiguousarray(frame.inputs.T[order])
        leaks, tol = alpha * frame.costs / len(X), float(self.tol)
        passes, converged = lms_passes(samples, responses, rates, leaks, tol, weights, trace)
        if not trace[passes - 1] < 1e6 * (1 + np.sum(start**2)):
            raise InputError("training diverged. Lower `learning_rate`, or leave it at `auto`.")
        self.weights_ = frame.raw(weights)
        keep_history(self, Descent(weights, trace[:passes], converged))
