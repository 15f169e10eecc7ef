"""k-means under the Euclidean, city-block and Minkowski distances."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn import cluster
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from patrec.arrays import Indices, Matrix, Vector
from patrec.clusterers.base import Clusterer, Count
from patrec.distances import Power, distances, squared_errors
from patrec.options import Seed
from patrec.seeds import draw_seed


@dataclass(eq=False, repr=False)
class KMeans(TransformerMixin, Clusterer):
    """Lloyd's iteration from k-means++ starts, keeping the restart with the least cost.

    A sample costs Σ|x − centre|^p, so centres are means for the Euclidean distance (p = 2) and
    medians for the city-block one (p = 1). `sums_` is each cluster's cost, `inertia_` their total.
    """

    n_clusters: Count = 2
    metric: Annotated[
        Literal["euclidean", "cityblock", "minkowski"],
        Field(description="The distance from a sample to a centre."),
    ] = "euclidean"
    p: Power = 2
    n_init: Annotated[int, Field(ge=1, description="How many restarts.")] = 10
    max_iter: Annotated[int, Field(ge=1, description="The most steps in a restart.")] = 300
    tol: Annotated[
        float, Field(ge=0, description="Stop at a squared shift of this share of the variance.")
    ] = 1e-4
    random_state: Seed = None

    def transform(self, X: ArrayLike) -> Matrix:
        """The distance from each sample to each centre."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return distances(points, self.cluster_centers_, self.metric, self.p)

    def predict(self, X: ArrayLike) -> Indices:
        return np.asarray(self.transform(X)).argmin(axis=1)

    @property
    def _power(self) -> float:
        return {"euclidean": 2, "cityblock": 1}.get(self.metric, self.p)

    def _cluster(self, X: Matrix) -> Indices:
        rng = np.random.default_rng(self.random_state)
        if self._power == 2:
            limits = {"n_init": self.n_init, "max_iter": self.max_iter, "tol": self.tol}
            found = cluster.KMeans(self.n_clusters, **limits, random_state=draw_seed(rng)).fit(X)
            centres, labels, self.n_iter_ = found.cluster_centers_, found.labels_, found.n_iter_
            costs = squared_errors(X, centres, labels)
        else:
            restarts = (self._restart(X, draw_seed(rng)) for _ in range(self.n_init))
            costs, centres, labels, self.n_iter_ = min(restarts, key=lambda run: run[0].sum())
        self.cluster_centers_, self.inertia_ = centres, float(costs.sum())
        self.sums_ = np.bincount(labels, costs, self.n_clusters)
        return labels

    def _restart(self, X: Matrix, seed: int) -> tuple[Vector, Matrix, Indices, int]:
        """Each sample's cost, the centres, the labels and the steps taken."""
        centres, _ = cluster.kmeans_plusplus(X, self.n_clusters, random_state=seed)
        steps, moved, tol = 0, np.inf, self.tol * X.var(axis=0).mean()
        while True:
            gaps = distances(X, centres, self.metric, self.p)
            labels, costs = gaps.argmin(axis=1), gaps.min(axis=1) ** self._power
            if steps == self.max_iter or moved <= tol:
                return costs, centres, labels, steps
            before = centres.copy()
            for at, size in enumerate(np.bincount(labels, minlength=self.n_clusters)):
                # A centre that has lost its samples starts again at the worst-served one.
                centres[at] = _centre(X[labels == at], self._power) if size else X[costs.argmax()]
            steps, moved = steps + 1, np.sum((centres - before) ** 2)


def starting_centres(X: Matrix, count: int, rng: np.random.Generator) -> Matrix:
    """For a method that refines them: k-means on enough of the samples."""
    enough = max(3000, 200 * count)
    some = X if len(X) <= enough else X[rng.choice(len(X), enough, replace=False)]
    return KMeans(count, random_state=rng).fit(some).cluster_centers_


def _centre(members: Matrix, p: float) -> Vector:
    """The point with the least Σ|x − centre|^p, by bisection on the slope in each column."""
    if p == 1:
        return np.median(members, axis=0)
    low, high = members.min(axis=0), members.max(axis=0)
    for _ in range(24):
        middle = (low + high) / 2
        offsets = members - middle
        above = np.copysign(np.abs(offsets) ** (p - 1), offsets).sum(axis=0) > 0
        low, high = np.where(above, middle, low), np.where(above, high, middle)
    return (low + high) / 2
