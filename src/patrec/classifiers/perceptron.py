"""The perceptron."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from patrec.arrays import Indices, Matrix, Vector
from patrec.classifiers.iterative import Descent, Start, keep_history
from patrec.classifiers.online import OnlineClassifier, Shuffle
from patrec.compiled import kernel
from patrec.options import Seed

_LISTED_CORRECTIONS = 1000


@dataclass(eq=False, repr=False)
class Perceptron(OnlineClassifier):
    """The fixed-increment rule w ← w ± c·y on an error or a zero, until a whole cycle is right.

    Among many classes, the true one gains c·y and its strongest rival loses it.
    """

    learning_rate: Annotated[float, Field(gt=0, description="The increment c.")] = 1.0
    max_iter: Annotated[
        PositiveInt | Literal["auto"],
        Field(description="The most passes; `auto` is 1,000, falling to 10 for many samples."),
    ] = "auto"
    average: Annotated[
        bool, Field(description="If it does not converge, keep the mean weights, not the last.")
    ] = True
    shuffle: Shuffle = "auto"
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        passes = np.clip(200_000 // len(X), 10, 1000) if self.max_iter == "auto" else self.max_iter
        order, weights = self._order(len(X)), self._start(X)
        # Two classes are a machine with opposite rows.
        machine = np.vstack([-weights, weights]) if len(weights) == 1 else weights
        errors, corrections = np.zeros(passes), np.zeros(_LISTED_CORRECTIONS, np.int64)
        samples, lag = (
            np.column_stack([X.take(order, axis=0), np.ones(len(X))]),
            np.zeros_like(machine),
        )
        self.n_steps_, converged = _correct(
            samples, y[order], float(self.learning_rate), machine, lag, errors, corrections
        )
        if self.average and not converged:
            machine -= lag / self.n_steps_
        self.weights_, self.corrections_ = machine[-len(weights) :], corrections[corrections > 0]
        found = Descent(self.weights_, errors[: -(-self.n_steps_ // len(X))], converged)
        keep_history(self, found, "Perhaps no hyperplanes separate the classes.")


@kernel
def _correct(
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
