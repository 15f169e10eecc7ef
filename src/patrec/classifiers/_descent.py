"""Iterative fitting: its options, its record, and three ways down a loss.

Each way adds the penalty ½ Σ pᵢwᵢ², with a pᵢ for each weight.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.linalg import cho_factor, cho_solve
from scipy.optimize import OptimizeResult, minimize
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from patrec.arrays import Array, Matrix, Vector
from patrec.compiled import kernel
from patrec.errors import InputError

Start = Annotated[
    tuple[float, ...] | tuple[tuple[float, ...], ...] | None,
    Field(description="Starting values, laid out like the fitted `weights_`."),
]
Steps = Annotated[int, Field(ge=1, description="The most passes over the samples.")]
Tolerance = Annotated[
    float, Field(ge=0, description="Stop when a pass lowers the loss by less than this share.")
]
Penalty = Annotated[float, Field(ge=0, description="The penalty on squared weights.")]
# Takes all the weights as one vector, and gives the loss and its gradient.
Objective = Callable[[Vector], tuple[float, Vector]]

_MEMORY = 8
# Progress is judged over this many steps, since a single one may be short by chance.
_WINDOW = 10


@dataclass
class Descent:
    weights: Array
    # The loss at each pass.
    trace: Vector
    converged: bool


def given_start(start: Start, shape: tuple[int, ...]) -> Array:
    """A copy of the user's starting values in this shape."""
    values = np.hstack([[], *(() if start is None else start)])
    if values.size != np.prod(shape):
        layout = " × ".join(map(str, shape))
        raise InputError(f"`start` needs {layout} numbers for these data, not {values.size}.")
    return values.reshape(shape)


def keep_history(
    estimator: BaseEstimator, descent: Descent, remedy: str = "Raise `max_iter`."
) -> None:
    estimator.trace_, estimator.n_iter_ = descent.trace, len(descent.trace)
    estimator.converged_ = bool(descent.converged)
    if not descent.converged:
        name = type(estimator).__name__
        message = f"{name} did not converge in {estimator.n_iter_} passes. {remedy}"
        warnings.warn(message, ConvergenceWarning, stacklevel=4)


def momentum_descent(
    objective: Objective,
    start: Vector,
    penalty: Vector,
    rates: Vector,
    momentum: float,
    epochs: int,
    tol: float,
) -> Descent:
    """Full-batch steps, until the loss is the share `tol` of its first value or stands still."""
    weights, step, trace = start.copy(), np.zeros_like(start), []
    for _ in range(epochs):
        loss, gradient = objective(weights)
        cost, steepest = _momentum_step(weights, step, gradient, penalty, rates, momentum)
        trace.append(loss := loss + cost)
        if not loss < 1e100:
            raise InputError("training diverged. Lower `learning_rate`, or scale the features.")
        if loss < tol * trace[0] or steepest < tol * tol:
            return Descent(weights, np.array(trace), converged=True)
    return Descent(weights, np.array(trace), converged=False)


@kernel
def _momentum_step(
    weights: Vector, step: Vector, gradient: Vector, penalty: Vector, rates: Vector, momentum: float
) -> tuple[float, float]:
    """In place. Gives the penalty before the step, and the steepest slope."""
    cost = steepest = 0.0
    for i in range(len(weights)):
        cost += penalty[i] * weights[i] ** 2 / 2
        gradient[i] += penalty[i] * weights[i]
        step[i] = momentum * step[i] - rates[i] * gradient[i]
        weights[i] += step[i]
        steepest = max(steepest, abs(gradient[i]))
    return cost, steepest


def lbfgs_descent(
    objective: Objective, start: Vector, penalty: Vector, steps: int, tol: float
) -> Descent:
    """Limited-memory BFGS (Nocedal 1980)."""
    trace: list[float] = []

    def penalised(weights: Vector) -> tuple[float, Vector]:
        loss, gradient = objective(weights)
        return loss + float(penalty @ weights**2) / 2, gradient + penalty * weights

    def record(intermediate_result: OptimizeResult) -> None:
        trace.append(intermediate_result.fun)
        if _settled(trace, tol) or len(trace) >= steps:
            raise StopIteration

    trace.append(penalised(start)[0])
    limits = {"maxcor": _MEMORY, "ftol": 0, "gtol": 0, "maxiter": steps, "maxfun": 20 * steps}
    found = minimize(penalised, start, jac=True, method="L-BFGS-B", callback=record, options=limits)
    return Descent(found.x, np.array(trace), len(trace) < steps or _settled(trace, tol))


def levenberg_marquardt(
    residuals: Callable[[Vector], Vector],
    jacobian: Callable[[Vector], Matrix],
    start: Vector,
    penalty: Vector,
    steps: int,
    tol: float,
) -> Descent:
    """Gauss-Newton steps, damped tenfold after a failure and a tenth as much after a success."""

    def loss(weights: Vector) -> float:
        return 0.5 * float(np.sum(residuals(weights) ** 2) + penalty @ weights**2)

    weights, trace, damping = start, [loss(start)], 1.0
    while len(trace) < steps:
        J = jacobian(weights)
        gradient = residuals(weights) @ J + penalty * weights
        solve = _damped_solver(J)
        while (found := loss(trial := weights - solve(penalty + damping, gradient))) >= trace[-1]:
            if (damping := 10 * damping) > 1e10:
                return Descent(weights, np.array(trace), converged=True)
        weights, damping = trial, max(damping / 10, 1e-7)
        trace.append(found)
        if _settled(trace, tol):
            return Descent(weights, np.array(trace), converged=True)
    return Descent(weights, np.array(trace), converged=False)


def _settled(trace: list[float], tol: float) -> bool:
    stalled = len(trace) > _WINDOW and trace[-1 - _WINDOW] - trace[-1] < _WINDOW * tol * trace[-1]
    return stalled or trace[-1] < tol * tol * trace[0]


def _damped_solver(J: Matrix) -> Callable[[Vector, Vector], Vector]:
    """Solves (JᵀJ + diag(d)) x = g, through the smaller of the two equivalent systems."""
    if J.shape[0] >= J.shape[1]:
        normal = J.T @ J
        return lambda d, g: cho_solve(cho_factor(normal + np.diag(d)), g)
    return lambda d, g: (
        (g - cho_solve(cho_factor(J / d @ J.T + np.eye(len(J))), J @ (g / d)) @ J) / d
    )
