"""A mixture of Gaussians."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.linalg import pinvh
from sklearn import mixture
from sklearn.utils.extmath import randomized_svd

from patrec.arrays import Indices, Matrix
from patrec.clusterers.base import Clusterer, Count, numbered
from patrec.clusterers.kmeans import starting_centres
from patrec.distances import squared_distances
from patrec.errors import InputError
from patrec.options import Seed

_MOST_COVARIANCES = 50_000_000
# Added to each variance, so that no Gaussian is flat.
_FLOOR = 1e-6


@dataclass(eq=False, repr=False)
class GaussianMixture(Clusterer):
    """Each sample joins its most probable Gaussian; `memberships_` holds the probabilities.

    Expectation-maximisation starts from k-means on the columns as they are and, if their spreads
    differ, on z-scores too. The likelier fit is kept.
    """

    n_clusters: Count = 2
    covariance_type: Annotated[
        Literal["full", "tied", "diag", "spherical"],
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
        spread = reduced.std(axis=0)
        spread[np.ptp(reduced, axis=0) == 0] = spread.max() or 1
        if self.covariance_type == "spherical":
            spread[:] = spread.max()
        Z, rng = (reduced - reduced.mean(axis=0)) / spread, np.random.default_rng(self.random_state)
        starts = [
            numbered(
                squared_distances(view, starting_centres(view, self.n_clusters, rng)).argmin(1)
            )
            for view in [reduced, Z][: 2 if spread.max() > 1.5 * spread.min() else 1]
        ]
        if self.covariance_type in ("full", "tied"):
            Z = self._in_own_span(Z)
        fits = (self._mixture(Z, start) for start in {s.tobytes(): s for s in starts}.values())
        best = max(fits, key=lambda fit: fit.lower_bound_)
        self.memberships_, self.n_iter_ = best.predict_proba(Z), best.n_iter_
        self.weights_ = self.memberships_.mean(axis=0)
        self.cluster_centers_ = self.memberships_.T @ X / (len(X) * self.weights_[:, None] + 1e-300)
        return self.memberships_.argmax(axis=1)

    def _mixture(self, Z: Matrix, start: Indices) -> mixture.GaussianMixture:
        """Fitted from the Gaussians of a partition."""
        kind, shares = self.covariance_type, np.bincount(start) / len(Z)
        means = np.array([Z[start == at].mean(axis=0) for at in range(len(shares))])
        offsets = Z - means[start]
        own = [offsets] if kind == "tied" else [offsets[start == at] for at in range(len(shares))]
        if kind in ("full", "tied"):
            floor = _FLOOR * np.eye(Z.shape[1])
            precisions = np.array([pinvh(each.T @ each / len(each) + floor) for each in own])
        else:
            axis = 0 if kind == "diag" else None
            precisions = 1 / (np.array([np.mean(each**2, axis) for each in own]) + _FLOOR)
        return mixture.GaussianMixture(
            len(shares),
            covariance_type=kind,
            tol=self.tol,
            reg_covar=_FLOOR,
            max_iter=self.max_iter,
            weights_init=shares,
            means_init=means,
            precisions_init=precisions[0] if kind == "tied" else precisions,
        ).fit(Z)

    def _reduced(self, X: Matrix) -> Matrix:
        if self.dimensions is None or X.shape[1] <= self.dimensions:
            return X
        scores, sizes, _ = randomized_svd(X - X.mean(axis=0), self.dimensions, random_state=0)
        # Z-scores would blow up a component that is only rounding error.
        return np.ascontiguousarray((scores * sizes)[:, sizes >= 1e-9 * sizes[0]])

    def _in_own_span(self, Z: Matrix) -> Matrix:
        """Fewer samples than columns span a smaller space, in which the fit is the same."""
        matrices, width = self.n_clusters if self.covariance_type == "full" else 1, min(Z.shape)
        if matrices * width**2 > _MOST_COVARIANCES:
            raise InputError(
                f"{matrices} covariance matrices in {width:,} dimensions will not fit. "
                "Set `dimensions`, or use `covariance_type: diag`."
            )
        return Z if width == Z.shape[1] else np.transpose(np.linalg.qr(Z.T, mode="r"))
