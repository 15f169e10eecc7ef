"""The support vector machine."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, PositiveFloat
from sklearn import config_context
from sklearn.svm import SVC
from sklearn.utils.metaestimators import available_if

from patrec.arrays import Array, Indices, Matrix
from patrec.classifiers._votes import check_layout, worst_margins
from patrec.classifiers.base import Classifier, class_order, in_blocks
from patrec.classifiers.calibration import fit_sharpness, posteriors
from patrec.distances import squared_distances

_FOLDS = 3


@dataclass(eq=False, repr=False)
class SVM(Classifier):
    """Widest-margin machines, trained by LIBSVM, for each pair of classes or for each class."""

    takes, cost = ("vectors", "distances"), "quadratic"
    state = {
        "gamma_": "",
        "support_": "vectors",
        "support_vectors_": "vectors features?",
        "n_support_": "...",
        "dual_weights_": "vectors machines",
        "offsets_": "offsets",
    }

    C: Annotated[float, Field(gt=0, description="The cost of a margin violation.")] = 10.0
    kernel: Annotated[Literal["rbf", "linear", "poly"], Field(description="The kernel.")] = "rbf"
    gamma: Annotated[
        PositiveFloat | Literal["scale", "auto"],
        Field(description="`scale` is one over the total variance; `auto`, over the columns."),
    ] = "scale"
    degree: Annotated[int, Field(ge=1, description="Of the polynomial kernel.")] = 3
    coef0: Annotated[float, Field(description="The polynomial kernel's constant.")] = 1.0
    multiclass: Annotated[
        Literal["one_against_one", "one_against_rest"],
        Field(description="The class with most votes wins, or the one with the largest margin."),
    ] = "one_against_one"
    metric: Annotated[
        Literal["euclidean", "precomputed"],
        Field(description="On a descriptor's own distance d, the kernel is exp(−γd²)."),
    ] = "euclidean"
    probability: Annotated[
        bool,
        Field(description="In Python, keep the samples so that `predict_proba` can calibrate."),
    ] = True

    def _fit(self, X: Matrix, y: Indices) -> None:
        self.gamma_, on_vectors = self._gamma(X), not self._on_distances
        if self._by_pairs:
            (machine,) = self._machines(X, [y])
            self.support_, self.n_support_ = machine.support_, machine.n_support_
            dual, self.offsets_ = machine.dual_coef_, machine.intercept_
        else:
            machines = self._machines(
                X, [y == k for k in range(len(self.classes_))][-self._count :]
            )
            dual = np.zeros((len(machines), len(X)))
            for row, machine in zip(dual, machines):
                row[machine.support_] = machine.dual_coef_[0]
            self.support_ = np.flatnonzero(dual.any(axis=0))
            self.n_support_ = np.bincount(y[self.support_])
            dual, self.offsets_ = (
                dual[:, self.support_],
                np.hstack([m.intercept_ for m in machines]),
            )
        self.dual_weights_ = np.ascontiguousarray(dual.T)
        if on_vectors:
            self.support_vectors_ = X[self.support_]
        if on_vectors and self.kernel == "linear" and not self._by_pairs:
            self.coef_, self.intercept_ = dual @ self.support_vectors_, self.offsets_
        self.calibration_: dict[str, Any] = {"samples": [X.copy(), y]} if self.probability else {}

    @property
    def _by_pairs(self) -> bool:
        return self.multiclass == "one_against_one" and len(self.classes_) > 2

    @property
    def _count(self) -> int:
        """Of one-against-rest machines: two classes need only the second's."""
        return 1 if len(self.classes_) == 2 else len(self.classes_)

    def _machines(self, X: Matrix, labellings: list[Array]) -> list[SVC]:
        shape: dict[str, Any] = {
            "kernel": self.kernel,
            "degree": self.degree,
            "coef0": self.coef0,
            "gamma": self.gamma_,
        }
        if self._on_distances:
            X, shape = self._gaussian((X + X.T) ** 2 / 4), {"kernel": "precomputed"}
        elif len(X) <= min(40 * X.shape[1] * len(labellings), 4000):
            # One matrix product is quicker than LIBSVM's kernel values, taken one by one.
            X, shape = self._kernel(X, X), {"kernel": "precomputed"}
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return [SVC(C=self.C, **shape).fit(X, labels) for labels in labellings]

    def _gamma(self, X: Matrix) -> float:
        if not isinstance(self.gamma, str):
            return self.gamma
        if self._on_distances:
            return float(2 / (np.mean(X**2) or 1))
        return float(1 / (X.shape[1] if self.gamma == "auto" else X.var(axis=0).sum() or 1))

    def _gaussian(self, squares: Matrix) -> Matrix:
        squares *= -self.gamma_
        return np.exp(squares, out=squares)

    def _kernel(self, A: Matrix, B: Matrix) -> Matrix:
        if self.kernel == "rbf":
            return self._gaussian(squared_distances(A, B))
        products = A @ B.T
        return (
            products
            if self.kernel == "linear"
            else (self.gamma_ * products + self.coef0) ** self.degree
        )

    def _scores(self, X: Matrix) -> Matrix:
        return in_blocks(self._margins, X, len(self.support_))

    def _margins(self, X: Matrix) -> Matrix:
        if self._on_distances:
            similarities = self._gaussian(X.take(self.support_, axis=1) ** 2)
        else:
            similarities = self._kernel(X, self.support_vectors_)
        scores = np.zeros((len(X), len(self.classes_)))
        if self._by_pairs:
            starts = np.append(0, np.cumsum(self.n_support_))
            check_layout(self.dual_weights_, self.offsets_, starts, scores)
            worst_margins(similarities, self.dual_weights_, self.offsets_, starts, scores)
        else:
            scores[:, -self._count :] = similarities @ self.dual_weights_ + self.offsets_
        return scores

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: ArrayLike) -> Matrix:
        """softmax(β · scores), so the likeliest class is the predicted one.

        The first call cross-validates β; a machine that is never asked pays nothing.
        """
        scores = self.scores(X)
        if "sharpness" not in self.calibration_:
            self.calibration_["sharpness"] = self._sharpness(*self.calibration_["samples"])
        return posteriors(scores, self.calibration_["sharpness"])

    def _sharpness(self, X: Matrix, y: Indices) -> float:
        # The only sample of a class is never held out, so every fold knows every class.
        folds = np.where(np.bincount(y)[y] > 1, np.argsort(class_order(y)) % _FOLDS, -1)
        scores = self._scores(X)
        for fold in np.unique(folds[folds >= 0]):
            held = folds == fold
            seen = X[:, ~held] if self._on_distances else X
            machine = replace(self, probability=False).fit(seen[~held], y[~held])
            scores[held] = machine.scores(seen[held])
        return fit_sharpness(scores, y)
