"""What classifiers and clusterers have in common."""

from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from patrec.arrays import Matrix
from patrec.errors import InputError
from patrec.tags import Tagged


class Estimator(Tagged, BaseEstimator):
    """If it `takes` distances, it is told so by `metric="precomputed"`."""

    def _check_distances(self, X: Matrix) -> None:
        if self._on_distances and X.shape[0] != X.shape[1]:
            raise InputError(f"precomputed distances must be a square matrix, not {X.shape}.")

    @property
    def _on_distances(self) -> bool:
        return getattr(self, "metric", None) == "precomputed"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self._on_distances
        return tags
