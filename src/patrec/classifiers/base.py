"""What every classifier is."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy.sparse import csc_array
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from patrec.arrays import Array, Indices, Matrix
from patrec.distances import row_blocks
from patrec.errors import InputError
from patrec.estimator import Estimator
from patrec.options import check_options


class Classifier(ClassifierMixin, Estimator):
    """Gives each class a score and predicts the highest.

    What it learns is kept as arrays, numbers, lists and patrec dataclasses, never as another
    library's objects, so that a model can be saved without pickle.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self._fit(*self._training_data(X, y))
        return self

    def scores(self, X: Any) -> Matrix:
        """Shape (samples, classes)."""
        return self._scores(self._queries(X))

    def decision_function(self, X: Any) -> Array:
        scores = self.scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
        best = self.scores(X).argmax(axis=1)
        return self.classes_[best]

    def _queries(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64, order="C")

    def _training_data(self, X: Any, y: Any) -> tuple[Matrix, Indices]:
        check_options(self)
        X, y = validate_data(self, X, y, dtype=np.float64, order="C")
        if y.dtype.kind not in "iuU":
            check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("the training samples hold one class; at least two are needed.")
        self._check_distances(X)
        return X, codes

    def _fit(self, X: Matrix, y: Indices) -> None:
        """`y` holds positions in `classes_`."""
        raise NotImplementedError

    def _scores(self, X: Matrix) -> Matrix:
        raise NotImplementedError


class ProbabilisticClassifier(Classifier):
    """A classifier whose scores are log posteriors, up to a constant for each sample."""

    def predict_proba(self, X: Any) -> Matrix:
        return softmax(self.scores(X), axis=1)


def class_order(y: Indices) -> Indices:
    """The rows class by class. NumPy sorts short integers in linear time."""
    return np.argsort(y.astype(np.min_scalar_type(y.max())), kind="stable")


def class_means(X: Matrix, y: Indices) -> Matrix:
    members = csc_array((np.ones(len(y)), y, np.arange(len(y) + 1)))
    return members @ X / np.bincount(y)[:, None]


def in_blocks(function: Callable[[Matrix], Array], X: Matrix, width: int) -> Array:
    """Apply it to a few rows at a time, where it needs `width` numbers for each."""
    return np.concatenate([function(X[rows]) for rows in row_blocks(len(X), width)])
