"""What the linear classifiers that learn from one sample at a time share."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from sklearn.utils import check_random_state

from patrec.arrays import Indices, Matrix, Vector
from patrec.classifiers._descent import Start, given_start
from patrec.classifiers._frame import linear
from patrec.classifiers.base import Classifier
from patrec.compiled import kernel
from patrec.options import Seed

_MOST_IN_ORDER = 20

Shuffle = Annotated[
    bool | Literal["auto"],
    Field(description=f"`auto` keeps the given order of up to {_MOST_IN_ORDER} samples."),
]


class OnlineClassifier(Classifier):
    """`weights_` has a row a class, constant last; for two, one row, positive for the second."""

    state = {"weights_": "machines inputs"}

    weights_: Matrix
    shuffle: Shuffle
    start: Start
    random_state: Seed

    @property
    def coef_(self) -> Matrix:
        return self.weights_[:, :-1]

    @property
    def intercept_(self) -> Matrix:
        return self.weights_[:, -1]

    def _start(self, X: Matrix) -> Matrix:
        shape = 1 if len(self.classes_) == 2 else len(self.classes_), X.shape[1] + 1
        return np.zeros(shape) if self.start is None else given_start(self.start, shape)

    def _order(self, count: int) -> Indices:
        shuffle = count > _MOST_IN_ORDER if self.shuffle == "auto" else self.shuffle
        rng = check_random_state(self.random_state)
        return rng.permutation(count) if shuffle else np.arange(count)

    def _scores(self, X: Matrix) -> Matrix:
        values = linear(X, self.weights_)
        return np.column_stack([np.zeros(len(X)), values]) if len(self.weights_) == 1 else values


@kernel
def lms_passes(
    samples: Matrix,
    responses: Matrix,
    rates: Vector,
    leaks: Vector,
    tol: float,
    weights: Matrix,
    trace: Vector,
) -> tuple[int, bool]:
    for epoch in range(len(rates)):
        total, rate = 0.0, rates[epoch]
        for i in range(len(samples)):
            for k in range(len(weights)):
                error = responses[i, k]
                for j in range(samples.shape[1]):
                    error -= weights[k, j] * samples[i, j]
                for j in range(samples.shape[1]):
                    weights[k, j] += rate * (error * samples[i, j] - leaks[j] * weights[k, j])
                total += error * error
        trace[epoch] = loss = total / responses.size
        if loss < tol * tol or (epoch > 0 and abs(trace[epoch - 1] - loss) < tol * loss):
            return epoch + 1, True
    return len(rates), False


@kernel
def perceptron_passes(
    samples: Matrix,
    labels: Indices,
    increment: float,
    machine: Matrix,
    lag: Matrix,
    errors: Vector,
    corrections: Indices,
) -> tuple[int, bool]:
    """The steps taken, and whether a whole cycle was right. `lag` sums corrections × their step."""
    step, last, made = 0, 0, 0
    for epoch in range(len(errors)):
        for i in range(len(samples)):
            step += 1
            own, rival, own_score, rival_score = labels[i], 0, 0.0, -np.inf
            for k in range(len(machine)):
                score = 0.0
                for j in range(samples.shape[1]):
                    score += machine[k, j] * samples[i, j]
                if k == own:
                    own_score = score
                elif score > rival_score:
                    rival, rival_score = k, score
            if own_score > rival_score:
                if step - last == len(samples):
                    return step, True
                continue
            for k, change in ((own, increment), (rival, -increment)):
                for j in range(samples.shape[1]):
                    machine[k, j] += change * samples[i, j]
                    lag[k, j] += (step - 1) * change * samples[i, j]
            if made < len(corrections):
                corrections[made] = step
            last, made = step, made + 1
            errors[epoch] += 1
    return step, False
