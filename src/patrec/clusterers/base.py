"""What every clusterer is."""

from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from sklearn.base import ClusterMixin, DensityMixin
from sklearn.utils.validation import validate_data

from patrec.arrays import Indices, Matrix
from patrec.errors import InputError
from patrec.estimator import Estimator
from patrec.options import check_options

NOISE = -1
_LARGEST = 1e140
Count = Annotated[int, Field(ge=1, description="How many clusters.")]
Metric = Annotated[
    Literal["euclidean", "cityblock", "chebyshev", "minkowski", "precomputed"],
    Field(description="The distance between two samples."),
]


class Clusterer(ClusterMixin, Estimator):
    """Sets `labels_` to cluster numbers from 0, with -1 for noise."""

    gives = "clusters"

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        check_options(self)
        points = validate_data(self, X, dtype=np.float64, order="C")
        if (wanted := getattr(self, "n_clusters", None) or 1) > len(points):
            raise InputError(f"n_samples={len(points)} is too few for n_clusters={wanted}.")
        if max(points.max(), -points.min()) > _LARGEST:
            raise InputError(f"values beyond {_LARGEST:g} are too large to square. Scale the data.")
        self._check_distances(points)
        self.labels_ = np.asarray(self._cluster(points), np.intp)
        return self

    def _cluster(self, X: Matrix) -> Indices:
        raise NotImplementedError


def count_option(kind: type) -> str:
    """scikit-learn's mixtures have their own name for `n_clusters`."""
    return "n_components" if issubclass(kind, DensityMixin) else "n_clusters"


def numbered(labels: Indices) -> Indices:
    """The same clusters, numbered from 0 in the order of their first samples. Noise stays."""
    names, first, places = np.unique(labels, return_index=True, return_inverse=True)
    first[names == NOISE] = len(labels)
    return np.where(labels == NOISE, NOISE, np.argsort(np.argsort(first))[places])
