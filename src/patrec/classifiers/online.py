"""What the linear classifiers that learn from one sample at a time share."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from sklearn.utils import check_random_state

from patrec.arrays import Indices, Matrix
from patrec.classifiers.base import Classifier
from patrec.classifiers.frame import linear
from patrec.classifiers.iterative import given_start

_MOST_IN_ORDER = 20

Shuffle = Annotated[
    bool | Literal["auto"],
    Field(description=f"`auto` keeps the given order of up to {_MOST_IN_ORDER} samples."),
]


class OnlineClassifier(Classifier):
    """`weights_` has a row a class, constant last; for two, one row, positive for the second."""

    state = {"weights_": "machines inputs"}

    weights_: Matrix
    shuffle: Any
    start: Any
    random_state: Any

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
