"""The minimum-distance classifier."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.classifiers._covariance import Scatter, whitener
from patrec.classifiers.base import Classifier, class_means
from patrec.distances import Power, distances


@dataclass(eq=False, repr=False)
class MinimumDistance(Classifier):
    """Choose the class with the nearest mean; in Euclidean form, d_j(x) = xᵀm_j − ½ m_jᵀm_j."""

    state = {"means_": "classes features", "coef_": "classes features", "intercept_": "classes"}

    metric: Annotated[
        Literal["euclidean", "cityblock", "minkowski", "mahalanobis"],
        Field(description="Mahalanobis uses the covariance pooled over the classes."),
    ] = "euclidean"
    p: Power = 2.0

    def _fit(self, X: Matrix, y: Indices) -> None:
        self.means_ = self.coef_ = class_means(X, y)
        if self.metric == "mahalanobis":
            scatter = Scatter.of(X - self.means_[y])
            variances = scatter.variances(self.means_)
            white = whitener(scatter.shrunk(np.diag(variances)), variances)
            self.coef_ = self.means_ @ white @ white.T
        self.intercept_ = -0.5 * np.sum(self.coef_ * self.means_, axis=1)
        if self.metric in ("cityblock", "minkowski"):
            del self.coef_, self.intercept_

    def _scores(self, X: Matrix) -> Matrix:
        if self.metric in ("cityblock", "minkowski"):
            return -distances(X, self.means_, self.metric, self.p)
        return X @ self.coef_.T + self.intercept_
