"""The feed-forward network trained by back-propagation."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt
from scipy.special import expit
from sklearn.utils import check_random_state

from patrec.arrays import Indices, Matrix, Vector
from patrec.classifiers import _network as network
from patrec.classifiers._descent import (
    Descent,
    Penalty,
    Start,
    Steps,
    Tolerance,
    given_start,
    keep_history,
    lbfgs_descent,
    levenberg_marquardt,
    momentum_descent,
)
from patrec.classifiers._frame import Frame, linear
from patrec.classifiers._losses import squared_loss
from patrec.classifiers.base import Classifier, in_blocks
from patrec.distances import squared_distances
from patrec.errors import InputError
from patrec.options import Seed

_LARGEST_JACOBIAN = 50_000_000


@dataclass(eq=False, repr=False)
class BP(Classifier):
    """One tansig layer and logsig outputs.

    `weights_` holds each hidden unit's weights and then its bias, and then each output's.
    """

    state = {"weights_": "weights", "n_hidden_": "", "codes_": "classes outputs"}

    hidden_units: Annotated[
        PositiveInt | Literal["auto", "2d+1"],
        Field(
            description="`auto` grows with the samples, but is 10 for Levenberg-Marquardt; "
            "`2d+1` follows the d features."
        ),
    ] = "auto"
    solver: Annotated[
        Literal["lbfgs", "levenberg_marquardt", "momentum"],
        Field(description="Quasi-Newton steps, damped Gauss-Newton steps, or gradient descent."),
    ] = "lbfgs"
    loss: network.Loss = "auto"
    learning_rate: network.Rate = 0.01
    momentum: network.Momentum = 0.9
    alpha: Penalty = 0.05
    max_iter: Steps = 1000
    tol: Tolerance = 1e-3
    codes: network.Codes = None
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        self.codes_ = network.target_codes(self.codes, len(self.classes_))
        auto = 10 if self.solver == "levenberg_marquardt" else network.hidden_units(y)
        sizes = {"auto": auto, "2d+1": 2 * X.shape[1] + 1}
        hidden = self.hidden_units
        self.n_hidden_ = hidden = sizes[hidden] if isinstance(hidden, str) else hidden
        precision = np.float32 if self.solver == "lbfgs" else np.float64
        frame = Frame.plain(X) if self.solver == "momentum" else Frame.principal(X, 0.1, precision)
        first, second = self._start(X)
        start = np.append(frame.own(first), second)
        output_costs = np.tile(np.append(np.ones(hidden), 0), len(second))
        penalty = self.alpha * np.append(np.tile(frame.costs, hidden), output_costs)
        found = self._descend(frame.inputs, y, start, penalty)
        first, second = layers(found.weights, len(frame.inputs), hidden)
        self.weights_ = np.append(frame.raw(first), second)
        keep_history(self, found)

    def _start(self, X: Matrix) -> tuple[Matrix, Matrix]:
        inputs, hidden, outputs = X.shape[1] + 1, self.n_hidden_, self.codes_.shape[1]
        if self.start is not None:
            size = inputs * hidden + (hidden + 1) * outputs
            return layers(given_start(self.start, (size,)), inputs, hidden)
        rng = check_random_state(self.random_state)
        second = rng.uniform(-1, 1, (outputs, hidden + 1)) / np.sqrt(hidden)
        return nguyen_widrow(X, hidden, rng), second

    def _descend(self, inputs: Matrix, y: Indices, start: Vector, penalty: Vector) -> Descent:
        loss = network.output_loss(self, y, inputs.dtype, logsig_error)
        problem, stop = (inputs, self.n_hidden_), (self.max_iter, self.tol)
        objective = partial(loss_and_gradient, loss, *problem)
        if self.solver == "lbfgs":
            return lbfgs_descent(objective, start, penalty, *stop)
        if self.solver == "momentum":
            rates = np.full(len(start), self.learning_rate / len(y))
            return momentum_descent(objective, start, penalty, rates, float(self.momentum), *stop)
        targets = self.codes_[y].T
        if targets.size * len(start) > _LARGEST_JACOBIAN:
            raise InputError(
                f"Levenberg-Marquardt would need {targets.size:,} × {len(start):,} derivatives; "
                f"its limit is {_LARGEST_JACOBIAN:,}. Use `solver: lbfgs` or fewer `hidden_units`."
            )
        errors = partial(residuals, targets, *problem)
        return levenberg_marquardt(errors, partial(jacobian, *problem), start, penalty, *stop)

    def _scores(self, X: Matrix) -> Matrix:
        first, second = layers(self.weights_, X.shape[1] + 1, self.n_hidden_)
        sums = in_blocks(lambda rows: linear(np.tanh(linear(rows, first)), second), X, len(first))
        return sums if self.codes is None else -squared_distances(expit(sums), self.codes_)


def nguyen_widrow(X: Matrix, hidden: int, rng: np.random.RandomState) -> Matrix:
    """Units whose steep parts share out the range of the samples (Nguyen & Widrow 1990).

    The range is taken along each unit's own direction, so that no feature's unit matters.
    """
    directions = rng.uniform(-1, 1, (hidden, X.shape[1]))
    along = X[:: 1 + len(X) // 2000] @ directions.T
    low, high = along.min(axis=0), along.max(axis=0)
    steepness = 0.7 * hidden ** (1 / X.shape[1])
    gains = 2 * steepness / np.where(high > low, high - low, np.inf)
    return gains[:, None] * np.column_stack([directions, -rng.uniform(low, high)])


def layers(weights: Vector, inputs: int, hidden: int) -> tuple[Matrix, Matrix]:
    cut = inputs * hidden
    return weights[:cut].reshape(hidden, inputs), weights[cut:].reshape(-1, hidden + 1)


def logsig_error(sums: Matrix, targets: Matrix) -> tuple[float, Matrix]:
    answers = expit(sums)
    loss, errors = squared_loss(answers, targets)
    return loss, errors * answers * (1 - answers)


def _forward(inputs: Matrix, hidden: int, weights: Vector) -> tuple[Matrix, Matrix]:
    """The hidden units above a row of ones, and the output layer's weights."""
    first, second = layers(weights.astype(inputs.dtype, copy=False), len(inputs), hidden)
    units = np.empty((hidden + 1, inputs.shape[1]), inputs.dtype)
    np.tanh(np.dot(first, inputs, out=(sums := units[:-1])), out=sums)
    units[-1] = 1
    return units, second


def loss_and_gradient(
    loss: network.OutputLoss, inputs: Matrix, hidden: int, weights: Vector
) -> tuple[float, Vector]:
    units, second = _forward(inputs, hidden, weights)
    value, deltas = loss(second.dot(units))
    outer, back = deltas.dot(units.T), second.T.dot(deltas)
    units *= units
    back *= np.subtract(1, units, out=units)
    return value, np.concatenate([back[:-1].dot(inputs.T), outer], axis=None, dtype=float)


def residuals(targets: Matrix, inputs: Matrix, hidden: int, weights: Vector) -> Vector:
    units, second = _forward(inputs, hidden, weights)
    return (expit(second @ units) - targets).ravel()


def jacobian(inputs: Matrix, hidden: int, weights: Vector) -> Matrix:
    """A row for each output and sample, and a column for each weight."""
    units, second = _forward(inputs, hidden, weights)
    answers = expit(second @ units)
    slopes = answers * (1 - answers)
    back = slopes[:, :, None] * second[:, None, :-1] * (1 - units[:-1].T ** 2)
    inner = back[..., None] * inputs.T[:, None, :]
    outer = np.einsum("kn,kj,hn->knjh", slopes, np.eye(len(second)), units)
    return np.hstack([inner.reshape(slopes.size, -1), outer.reshape(slopes.size, -1)])
