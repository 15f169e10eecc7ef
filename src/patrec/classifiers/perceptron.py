"""The perceptron."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from patrec.arrays import Indices, Matrix
from patrec.classifiers._descent import Descent, Start, keep_history
from patrec.classifiers._online import OnlineClassifier, Shuffle, perceptron_passes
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
        self.n_steps_, converged = perceptron_passes(
            samples, y[order], float(self.learning_rate), machine, lag, errors, corrections
        )
        if self.average and not converged:
            machine -= lag / self.n_steps_
        self.weights_, self.corrections_ = machine[-len(weights) :], corrections[corrections > 0]
        found = Descent(self.weights_, errors[: -(-self.n_steps_ // len(X))], converged)
        keep_history(self, found, "Perhaps no hyperplanes separate the classes.")
