"""The k-nearest-neighbour classifier."""

from dataclasses import dataclass
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field
from scipy.spatial import KDTree

from patrec.arrays import Array, Indices, Matrix
from patrec.classifiers._votes import nearest_voters
from patrec.classifiers.base import Classifier, class_order, in_blocks
from patrec.distances import Power, as_queries, as_references, distances

# With a tree, this many neighbours show how clear a case is.
_WITNESSES = 8
# Kept beside their classifiers, since a saved model holds no other library's objects.
_TREES: WeakKeyDictionary[Classifier, KDTree] = WeakKeyDictionary()


@dataclass(eq=False, repr=False)
class NearestNeighbour(Classifier):
    """Choose the class with most of the k nearest samples; a tie goes to the nearest class."""

    takes, cost = ("vectors", "distances"), "quadratic"
    state = {
        "order_": "samples",
        "codes_": "samples",
        "members_": "samples features?",
        "uses_tree_": "",
    }

    n_neighbors: Annotated[int, Field(ge=1, description="How many neighbours vote.")] = 1
    metric: Annotated[
        Literal["euclidean", "cityblock", "minkowski", "chebyshev", "cosine", "precomputed"],
        Field(description="A descriptor with its own distance overrides this."),
    ] = "euclidean"
    p: Power = 2.0

    def _fit(self, X: Matrix, y: Indices) -> None:
        self.order_ = class_order(y)
        self.codes_ = y[self.order_]
        self.members_ = None if self._on_distances else X.take(self.order_, axis=0)
        # A tree pays only when the samples far outnumber the corners of their space.
        self.uses_tree_ = self._power is not None and len(X) >= max(1000, 16 << X.shape[1])
        _TREES.pop(self, None)

    @property
    def _power(self) -> float | None:
        powers = {"euclidean": 2, "cityblock": 1, "minkowski": self.p, "chebyshev": np.inf}
        return powers.get(self.metric)

    @property
    def _k(self) -> int:
        return min(self.n_neighbors, len(self.codes_))

    def predict(self, X: ArrayLike) -> Array:
        X = self._queries(X)
        if self.uses_tree_ and self._k == 1:
            return self.classes_[self._search_tree(X, 1)[1][:, 0]]
        return self.classes_[self._scores(X).argmax(axis=1)]

    def _scores(self, X: Matrix) -> Matrix:
        if self.uses_tree_:
            gaps, codes = self._search_tree(X, max(self._k, _WITNESSES))
            nearest = np.repeat(2 * gaps[:, -1:] + 1e-290, len(self.classes_), axis=1)
            for gap, code in zip(gaps.T[::-1], codes.T[::-1]):
                nearest[np.arange(len(X)), code] = gap
            return self._vote(nearest, codes[:, : self._k])
        if self.metric == "euclidean" and self.members_ is not None:
            return self._euclidean(X, self.members_)
        return in_blocks(self._by_distances, X, len(self.codes_))

    def _search_tree(self, X: Matrix, count: int) -> tuple[Matrix, Indices]:
        if self not in _TREES:
            _TREES[self] = KDTree(self.members_, 16, compact_nodes=False, balanced_tree=False)
        gaps, rows = _TREES[self].query(X, range(1, count + 1), p=self._power)
        return gaps, self.codes_[rows]

    def _euclidean(self, X: Matrix, members: Matrix) -> Matrix:
        references = as_references(members, centre := members.mean(axis=0))

        def vote(rows: Matrix) -> Matrix:
            nearest, voters = self._search(as_queries(rows, centre) @ references)
            return self._vote(np.sqrt(np.maximum(nearest, 0)), voters)

        return in_blocks(vote, X, min(len(members), 4096))

    def _by_distances(self, X: Matrix) -> Matrix:
        if self.members_ is None:
            return self._vote(*self._search(X.take(self.order_, axis=1)))
        return self._vote(*self._search(distances(X, self.members_, self.metric, self.p)))

    def _search(self, gaps: Matrix) -> tuple[Matrix, Indices | None]:
        """The least gap to each class, and the classes of the k nearest samples."""
        starts = np.searchsorted(self.codes_, np.arange(len(self.classes_)))
        voters = self.codes_[nearest_voters(gaps, self._k)] if self._k > 1 else None
        return np.minimum.reduceat(gaps, starts, axis=1), voters

    def _vote(self, nearest: Matrix, voters: Indices | None) -> Matrix:
        # Ratios of distances say how clear a case is, wherever it lies.
        closeness = -np.log(nearest + 1e-3 * nearest.mean(axis=1, keepdims=True) + 1e-300)
        if voters is None or self._k == 1:
            return closeness
        scores = 0.5 * np.exp(closeness - closeness.max(axis=1, keepdims=True))
        for codes in voters.T:
            scores[np.arange(len(scores)), codes] += 1
        return scores
