"""k-means under the Euclidean, city-block and Minkowski distances."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from patrec.arrays import Indices, Matrix, Vector
from patrec.centres.lloyd import lloyd, squared_errors
from patrec.centres.seeding import spread_seeds, squared_costs
from patrec.clusterers.base import Clusterer, Count
from patrec.distances import Power, distances
from patrec.options import Seed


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

    def transform(self, X: Any) -> Matrix:
        """The distance from each sample to each centre."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return distances(X, self.cluster_centers_, self.metric, self.p)

    def predict(self, X: Any) -> Indices:
        return np.asarray(self.transform(X)).argmin(axis=1)

    @property
    def _power(self) -> float:
        return {"euclidean": 2, "cityblock": 1}.get(self.metric, self.p)

    def _cluster(self, X: Matrix) -> Indices:
        # Far from the origin, distances by matrix product would lose their digits.
        origin = X.mean(axis=0) if self._power == 2 else np.zeros(X.shape[1])
        X, rng = X - origin, np.random.default_rng(self.random_state)
        costs_from, tol = self._costs_from(X), self.tol * X.var(axis=0).mean()
        self.inertia_ = np.inf
        for _ in range(self.n_init):
            centres = X[spread_seeds(costs_from, len(X), self.n_clusters, rng)]
            labels, costs, steps = self._settle(X, centres, tol)
            # A centre that has lost its samples starts again at the worst-served one.
            for _ in range(self.n_clusters):
                sizes = np.bincount(labels, minlength=self.n_clusters)
                if sizes.all() or not costs.any():
                    break
                centres[sizes.argmin()] = X[costs.argmax()]
                labels, costs, steps = self._settle(X, centres, tol)
            if costs.sum() < self.inertia_:
                self.inertia_, self.n_iter_ = float(costs.sum()), steps
                self.cluster_centers_, best = centres + origin, labels
                self.sums_ = np.bincount(labels, costs, self.n_clusters)
        return best

    def _costs_from(self, X: Matrix) -> Callable[[Indices], Matrix]:
        return squared_costs(X) if self._power == 2 else lambda rows: self._costs(X[rows], X)

    def _costs(self, A: Matrix, B: Matrix) -> Matrix:
        return distances(A, B, self.metric, self.p) ** self._power

    def _settle(self, X: Matrix, centres: Matrix, tol: float) -> tuple[Indices, Vector, int]:
        """Move `centres` in place; return the labels, each sample's cost and the steps taken."""
        if self._power == 2:
            labels, steps = lloyd(X, centres, self.max_iter, tol)
            return labels, squared_errors(X, centres, labels), steps
        steps, moved = 0, np.inf
        while True:
            labels = (costs := self._costs(X, centres)).argmin(axis=1)
            if steps == self.max_iter or moved <= tol:
                return labels, costs[np.arange(len(X)), labels], steps
            before = centres.copy()
            for cluster in np.flatnonzero(np.bincount(labels)):
                centres[cluster] = _centre(X[labels == cluster], self._power)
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
