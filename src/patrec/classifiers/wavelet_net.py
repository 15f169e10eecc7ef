"""The wavelet neural network."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt
from sklearn.utils import check_random_state

from patrec.arrays import Indices, Matrix, Vector
from patrec.classifiers import _network as network
from patrec.classifiers._descent import (
    Penalty,
    Start,
    Steps,
    Tolerance,
    given_start,
    keep_history,
    lbfgs_descent,
    momentum_descent,
)
from patrec.classifiers._frame import Frame, linear
from patrec.classifiers._losses import squared_loss
from patrec.classifiers.base import Classifier, in_blocks
from patrec.distances import squared_distances
from patrec.options import Seed

# Roughly where the flank of a Morlet wavelet is steepest.
_STEEPEST = 0.6


@dataclass(eq=False, repr=False)
class WaveletNet(Classifier):
    """Morlet units of t = (wᵀx − b)/a and linear outputs; w, a and b are all trained.

    `weights_` holds each unit's w and −b, then every a, and then each output's weights.
    """

    state = {"weights_": "weights", "n_hidden_": "", "codes_": "classes outputs"}

    hidden_units: Annotated[
        PositiveInt | Literal["auto", "d"],
        Field(description="`auto` grows with the samples; `d` is one for each feature."),
    ] = "auto"
    solver: Annotated[
        Literal["lbfgs", "momentum"],
        Field(description="Quasi-Newton steps, or gradient descent with momentum."),
    ] = "lbfgs"
    loss: network.Loss = "auto"
    learning_rate: network.Rate = 0.01
    shape_rate: Annotated[float, Field(gt=0, description="The learning rate of a and b.")] = 0.001
    momentum: network.Momentum = 0.9
    alpha: Penalty = 0.2
    max_iter: Steps = 1000
    tol: Tolerance = 1e-3
    codes: network.Codes = None
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        self.codes_ = network.target_codes(self.codes, len(self.classes_))
        sizes, hidden = {"auto": network.hidden_units(y), "d": X.shape[1]}, self.hidden_units
        self.n_hidden_ = hidden = sizes[hidden] if isinstance(hidden, str) else hidden
        frame = Frame.plain(X) if self.solver == "momentum" else Frame.principal(X, 0.1)
        first, dilations, second = self._start(X)
        loss = network.output_loss(self, y, frame.inputs.dtype, squared_loss)
        objective = partial(loss_and_gradient, loss, frame.inputs, hidden)
        # Each a is held near 1, or shrinking it would escape the penalty on w.
        costs = [np.tile(frame.costs, hidden), np.full(hidden, 10), np.ones(second.size)]
        penalty, stop = self.alpha * _joined(*costs), (self.max_iter, self.tol)
        start = _joined(frame.own(first), dilations - 1, second)
        if self.solver == "lbfgs":
            found = lbfgs_descent(objective, start, penalty, *stop)
        else:
            rates = np.full(len(start), self.learning_rate / len(y))
            unit_rates, dilation_rates, _ = parts(rates, len(frame.inputs), hidden)
            unit_rates[:, -1] = dilation_rates[:] = self.shape_rate / len(y)
            found = momentum_descent(objective, start, penalty, rates, float(self.momentum), *stop)
        first, stretches, second = parts(found.weights, len(frame.inputs), hidden)
        self.weights_ = _joined(frame.raw(first), 1 + stretches, second)
        keep_history(self, found)

    def _start(self, X: Matrix) -> tuple[Matrix, Vector, Matrix]:
        inputs, hidden, outputs = X.shape[1] + 1, self.n_hidden_, self.codes_.shape[1]
        if self.start is not None:
            return parts(
                given_start(self.start, (hidden * (inputs + 1 + outputs),)), inputs, hidden
            )
        rng = check_random_state(self.random_state)
        directions = rng.uniform(-1, 1, (hidden, X.shape[1]))
        # A wavelet answers only near its shift, so each starts with its flank across the data.
        along = X[:: 1 + len(X) // 2000] @ directions.T
        shifts, spreads = along[rng.randint(len(along), size=hidden), range(hidden)], along.std(0)
        first = (
            np.column_stack([directions, -shifts]) / (5 * np.where(spreads, spreads, 1))[:, None]
        )
        first[:, -1] += _STEEPEST
        # A plain step in w moves t by |x|²/a² times the rate, so a starts as large as the samples.
        size = np.sqrt(1 + np.vdot(X, X) / len(X)) if self.solver == "momentum" else 1
        return size * first, np.full(hidden, size), rng.uniform(-1, 1, (outputs, hidden)) / hidden

    def _scores(self, X: Matrix) -> Matrix:
        first, dilations, second = parts(self.weights_, X.shape[1] + 1, self.n_hidden_)
        first = first / dilations[:, None]
        sums = in_blocks(lambda rows: morlet(linear(rows, first))[0] @ second.T, X, len(first))
        return sums if self.codes is None else -squared_distances(sums, self.codes_)


def morlet(t: Matrix) -> tuple[Matrix, Matrix]:
    """cos(1.75t) e^(−t²/2), and its envelope."""
    envelope = np.exp(np.maximum(-0.5 * t * t, -40))
    return np.cos(1.75 * t) * envelope, envelope


def parts(weights: Vector, inputs: int, hidden: int) -> tuple[Matrix, Vector, Matrix]:
    cut = inputs * hidden
    first, second = weights[:cut].reshape(hidden, -1), weights[cut + hidden :].reshape(-1, hidden)
    return first, weights[cut : cut + hidden], second


def _joined(*arrays: Matrix) -> Vector:
    return np.concatenate(arrays, axis=None, dtype=float)


def loss_and_gradient(
    loss: network.OutputLoss, inputs: Matrix, hidden: int, weights: Vector
) -> tuple[float, Vector]:
    """Here `weights` holds a − 1 in place of each a."""
    first, stretches, second = parts(weights.astype(inputs.dtype, copy=False), len(inputs), hidden)
    dilations = 1 + stretches[:, None]
    first = first / dilations
    t = first.dot(inputs)
    units, envelope = morlet(t)
    value, deltas = loss(second.dot(units))
    slopes = -1.75 * np.sin(1.75 * t) * envelope - t * units
    slopes *= second.T.dot(deltas)
    inner = slopes.dot(inputs.T) / dilations
    return value, _joined(inner, -np.vecdot(inner, first), deltas.dot(units.T))
