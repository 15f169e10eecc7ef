"""A mixture of Gaussians."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from sklearn.utils.extmath import randomized_svd

from patrec.arrays import Indices, Matrix
from patrec.clusterers.base import Clusterer, Count, numbered
from patrec.clusterers.expectation import CovarianceType, fit_mixture
from patrec.clusterers.kmeans import starting_centres
from patrec.distances import squared_distances
from patrec.errors import InputError
from patrec.options import Seed

_MOST_COVARIANCES = 50_000_000


@dataclass(eq=False, repr=False)
class GaussianMixture(Clusterer):
    """Each sample joins its most probable Gaussian; `memberships_` holds the probabilities.

    Expectation-maximisation starts from k-means on the columns as they are and, if their spreads
    differ, on z-scores too. The likelier fit is kept.
    """

    n_clusters: Count = 2
    covariance_type: Annotated[
        CovarianceType,
        Field(description="Each cluster's own matrix, a shared one, variances, or one variance."),
    ] = "full"
    dimensions: Annotated[
        int | None, Field(ge=1, description="Fit in at most this many principal components.")
    ] = None
    max_iter: Annotated[int, Field(ge=1, description="The most steps.")] = 200
    tol: Annotated[
        float, Field(ge=0, description="Stop at this gain in the mean log-likelihood.")
    ] = 1e-3
    random_state: Seed = None

    def _cluster(self, X: Matrix) -> Indices:
        reduced = self._reduced(X)
        columns = reduced.T.copy()
        columns -= columns.mean(axis=1, keepdims=True)
        spread = columns.std(axis=1)
        spread[np.ptp(columns, axis=1) == 0] = spread.max() or 1
        if self.covariance_type == "spherical":
            spread[:] = spread.max()
        columns /= spread[:, None]
        Z, rng = np.ascontiguousarray(columns.T), np.random.default_rng(self.random_state)
        starts = [
            numbered(
                squared_distances(view, starting_centres(view, self.n_clusters, rng)).argmin(1)
            )
            for view in [reduced, Z][: 2 if spread.max() > 1.5 * spread.min() else 1]
        ]
        if self.covariance_type in ("full", "tied"):
            columns = self._in_own_span(columns)
        fits = (
            fit_mixture(columns, start, self.covariance_type, self.max_iter, self.tol)
            for start in {start.tobytes(): start for start in starts}.values()
        )
        memberships, _, self.n_iter_ = max(fits, key=lambda fit: fit[1])
        self.memberships_, self.weights_ = memberships.T, memberships.mean(axis=1)
        self.cluster_centers_ = memberships @ X / (len(X) * self.weights_[:, None] + 1e-300)
        return memberships.argmax(axis=0)

    def _reduced(self, X: Matrix) -> Matrix:
        if self.dimensions is None or X.shape[1] <= self.dimensions:
            return X
        scores, sizes, _ = randomized_svd(X - X.mean(axis=0), self.dimensions, random_state=0)
        # Z-scores would blow up a component that is only rounding error.
        return np.ascontiguousarray((scores * sizes)[:, sizes >= 1e-9 * sizes[0]])

    def _in_own_span(self, columns: Matrix) -> Matrix:
        """Fewer samples than columns span a smaller space, in which the fit is the same."""
        matrices, width = (
            self.n_clusters if self.covariance_type == "full" else 1,
            min(columns.shape),
        )
        if matrices * width**2 > _MOST_COVARIANCES:
            raise InputError(
                f"{matrices} covariance matrices in {width:,} dimensions will not fit. "
                "Set `dimensions`, or use `covariance_type: diag`."
            )
        if width == len(columns):
            return columns
        return np.ascontiguousarray(np.linalg.qr(columns, mode="r"))
