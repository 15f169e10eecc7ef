"""The usable samples as a method sees them: vectors, or the distances between them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from patrec.arrays import Indices, Matrix, Vector
from patrec.config.plan import Cell
from patrec.distances import nearest
from patrec.errors import InputError
from patrec.evaluation import Links
from patrec.pipeline import prepared_whole
from patrec.seeds import generator
from patrec.tasks.cluster.records import ClusterStudy, Plane

_MOST_LINKED = 10_000
_MOST_NEIGHBOURS = 15
_MOST_SHOWN = 2000


@dataclass
class Projection:
    """Onto the first two principal axes. One or two columns stay as they are."""

    origin: Vector
    axes: Matrix

    @classmethod
    def fit(cls, X: Matrix) -> Self:
        if X.shape[1] <= 2:
            return cls(np.zeros(X.shape[1]), np.eye(X.shape[1], 2))
        return cls(X.mean(axis=0), _leading(X - X.mean(axis=0))[1])

    def apply(self, X: Matrix) -> Matrix:
        return (X - self.origin) @ self.axes


@dataclass(eq=False)
class Space:
    # Rows of the data.
    used: Indices
    values: Matrix
    are_distances: bool
    # The columns' names, if they are a table's own.
    names: list[str]
    seed: int
    fit_on: int | None
    # By the number of neighbours.
    _links: dict[int, Links] = field(default_factory=dict)

    @classmethod
    def of(cls, study: ClusterStudy, cell: Cell, given_distances: bool) -> Self:
        """With `given_distances`, a table is itself a matrix of distances."""
        described = study.described(cell.features)
        blocks = described.blocks(described.as_references())
        used, preparation, values = prepared_whole(blocks, options := cell.options)
        if are_distances := preparation.gives_distances or given_distances:
            if values.shape[0] != values.shape[1]:
                raise InputError(f"precomputed distances must be square, not {values.shape}.")
            values = (values + values.T) / 2
            np.fill_diagonal(values, 0)
        names = [c.name for block in blocks for c in block.columns if c.used and not c.categories]
        names = [f"{name}, scaled" for name in names] if options.scale != "none" else names
        names = [] if options.reduce else names
        return cls(used, values, are_distances, names, described.seed, study.experiment.fit_on)

    def column_name(self, at: int) -> str:
        return self.names[at] if len(self.names) == self.values.shape[1] else f"column {at + 1}"

    def dominant_column(self) -> str | None:
        """Among three or more of a table's columns, one with nine tenths of the variance."""
        if self.are_distances or not 3 <= len(self.names) == self.values.shape[1]:
            return None
        variances = self.among(self.shown).var(axis=0)
        return self.names[variances.argmax()] if variances.max() > 0.9 * variances.sum() else None

    def sample(self, most: int | None) -> Indices:
        """Positions of random samples that the methods see. A smaller draw is part of a larger."""
        return np.sort(self._shuffled[: self.fit_on][:most])

    def among(self, positions: Indices) -> Matrix:
        if len(positions) == len(self.used):
            return self.values
        return self.values[np.ix_(positions, positions) if self.are_distances else positions]

    def extended(self, labels: Indices) -> Indices:
        """From the labels of `sample(None)` to those of all."""
        return labels if len(labels) == len(self.used) else labels[self._nearest_fitted]

    def leaks(self, labels: Indices, clusters: int) -> Vector:
        """Each cluster's leak, with few enough neighbours for this many clusters to hold them."""
        linked, copies, gaps, ends = self._neighbours
        count = min(max(len(linked) // (2 * max(clusters, 1)), 2), gaps.shape[1])
        if count not in self._links:
            self._links[count] = Links.among(gaps[:, :count], ends[:, :count], copies)
        return self._links[count].leaks(labels[linked])

    @cached_property
    def plane(self) -> Plane:
        shown = self.shown
        if self.are_distances:
            points, axes = principal_coordinates(self.among(shown)), "principal coordinate"
        else:
            points, axes = self.projection.apply(self.among(shown)), "principal component"
        names = [f"{axes} 1", f"{axes} 2"]
        if not self.are_distances and (width := self.values.shape[1]) <= 2:
            names = [self.column_name(at) if at < width else "" for at in range(2)]
        return Plane(self.used[shown], points, names)

    @cached_property
    def shown(self) -> Indices:
        return self.sample(_MOST_SHOWN)

    @cached_property
    def projection(self) -> Projection:
        return Projection.fit(self.among(self.shown))

    @cached_property
    def _neighbours(self) -> tuple[Indices, Indices, Matrix, Indices]:
        """Distinct samples, their numbers of copies, and the gaps to their nearest, and those."""
        X = self.among(drawn := self.sample(_MOST_LINKED))
        # In rounded data a sample's copies would be all its neighbours, and nothing would leak.
        identities = (X <= 0).argmax(axis=1) if self.are_distances else X.view(f"V{X[0].nbytes}")
        _, first, copies = np.unique(identities, return_index=True, return_counts=True)
        X = self.among(linked := drawn[np.sort(first)])
        gaps, ends = nearest(X, None if self.are_distances else X, _MOST_NEIGHBOURS + 1)
        # The nearest is the sample itself, unless there is no other.
        others = slice(min(1, len(X) - 1), None)
        return linked, copies[first.argsort()], gaps[:, others], ends[:, others]

    @cached_property
    def _shuffled(self) -> Indices:
        return generator(self.seed, "sample").permutation(len(self.used))

    @cached_property
    def _nearest_fitted(self) -> Indices:
        fitted = self.sample(None)
        if self.are_distances:
            found = self.values[:, fitted].argmin(axis=1)
        else:
            found = nearest(self.values, self.values[fitted], 1)[1][:, 0]
        found[fitted] = np.arange(len(fitted))
        return found


def principal_coordinates(distances: Matrix) -> Matrix:
    """Points whose distances are near these: classical multidimensional scaling."""
    squares = distances**2 - np.mean(distances**2, axis=0)
    sizes, axes = _leading((squares.mean(axis=1, keepdims=True) - squares) / 2)
    return axes * np.sqrt(sizes)


def _leading(matrix: Matrix) -> tuple[Vector, Matrix]:
    """The two largest singular values and their right vectors, near enough for a picture."""
    _, sizes, axes = randomized_svd(matrix, 2, random_state=0)
    missing = (0, 2 - len(sizes))
    return np.pad(sizes, missing), np.pad(axes.T, ((0, 0), missing))
