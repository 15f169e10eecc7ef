"""Fuzzy c-means (Bezdek 1981)."""

import warnings
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.clusterers._fuzzy_step import fuzzy_step
from patrec.clusterers.base import Clusterer, Count
from patrec.clusterers.kmeans import starting_centres
from patrec.distances import distances
from patrec.options import Seed

_EXPONENTS = (2.0, 1.5, 1.25, 1.125, 1.0625)
# Centres have run together once a pair is this share of its distance under k-means.
_COLLAPSED = 0.2


@dataclass(eq=False, repr=False)
class FuzzyCMeans(Clusterer):
    """Every sample belongs to every cluster to a degree, in `memberships_`. It starts from k-means.

    In many dimensions the centres can run together, leaving equal memberships. Unless `exponent`
    is set, it is then lowered until they stay apart; `exponent_` is the one used.
    """

    n_clusters: Count = 2
    exponent: Annotated[
        float | None,
        Field(gt=1, description="Fuzziness: by default 2, or less if the centres run together."),
    ] = None
    max_iter: Annotated[int, Field(ge=1, description="The most steps.")] = 300
    tol: Annotated[
        float, Field(ge=0, description="Stop when the objective falls by less than this share.")
    ] = 1e-9
    random_state: Seed = None

    def _cluster(self, X: Matrix) -> Indices:
        origin, rng = X.mean(axis=0), np.random.default_rng(self.random_state)
        X = X - origin
        start = starting_centres(X, self.n_clusters, rng)
        closest = _COLLAPSED * distances(start, start)
        for exponent in _EXPONENTS if self.exponent is None else [float(self.exponent)]:
            centres = self._settle(X, start, exponent, closest)
            if not (collapsed := (distances(centres, centres) < closest).any()):
                break
        if collapsed:
            warnings.warn(
                f"At exponent {exponent:g} some centres ran together, so their memberships are "
                "nearly equal. Lower `exponent` or `n_clusters`.",
                stacklevel=3,
            )
        elif self.exponent is None and exponent < 2:
            text = f"At exponent 2 some centres ran together, so {exponent:g} was used."
            warnings.warn(text, stacklevel=3)
        self.cluster_centers_, self.exponent_ = centres + origin, exponent
        return self.memberships_.argmax(axis=1)

    def _settle(self, X: Matrix, start: Matrix, exponent: float, closest: Matrix) -> Matrix:
        norms, memberships = np.einsum("ij,ij->i", X, X), np.empty((self.n_clusters, len(X)))
        moved, self.memberships_, self.objective_ = start, memberships.T, np.inf
        may_lower = self.exponent is None and exponent > _EXPONENTS[-1]
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            centres, before = moved, self.objective_
            moved, self.objective_ = fuzzy_step(X, norms, centres, exponent, memberships)
            if self.objective_ >= (1 - self.tol) * before:
                break
            if may_lower and (distances(centres, centres) < closest).any():
                break
        return centres
