"""Grids that hold only their occupied cells, and clusters of dense cells."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.spatial import KDTree

from patrec.arrays import Indices, Matrix, Vector, in_use
from patrec.clusterers._density_tree import DensityTree
from patrec.clusterers._neighbours import spacing
from patrec.clusterers.base import NOISE
from patrec.errors import InputError

CellSize = Annotated[
    PositiveFloat | None,
    Field(description="A cell's side, in the data's units. By default, the best of several."),
]
Threshold = Annotated[
    PositiveFloat | None,
    Field(description="The samples per cell that make it dense. By default, from the data."),
]
# A cell has 3^d - 1 neighbours, and beyond this nearly all of them are empty.
_MOST_AXES = 4


@dataclass
class Cells:
    """The occupied cells: their whole-number `places`, and the cell of each sample."""

    places: Indices
    counts: Indices
    of_sample: Indices

    @classmethod
    def of(cls, positions: Matrix | Indices) -> Self:
        """From positions in units of a cell's side."""
        keys, span = np.zeros(len(positions), np.int64), 1
        for axis in positions.T:
            steps = _steps(axis)
            steps -= steps.min()
            width = int(steps.max()) + 1
            if span * width > 1 << 62:
                keys, span = np.unique(keys, return_inverse=True)[1], len(keys)
            keys *= width
            keys += steps
            span *= width
        if span > 4 * len(keys):
            keys = np.unique(keys, return_inverse=True)[1]
        occupied, of_sample = in_use(keys)
        members = np.empty(len(occupied), np.intp)
        members[of_sample] = np.arange(len(keys))
        return cls(_steps(positions[members]), np.bincount(of_sample), of_sample)

    def adjacent(self, corners: bool) -> Indices:
        """The pairs of cells that share a face, or any point if `corners`."""
        return KDTree(self.places).query_pairs(1, np.inf if corners else 1, output_type="ndarray")

    def sums(self, X: Matrix) -> Matrix:
        return np.column_stack([np.bincount(self.of_sample, column) for column in X.T])


@dataclass
class Grid:
    """Cells with the density that a method gives each, and the pairs that it calls adjacent."""

    size: float
    cells: Cells
    density: Vector
    pairs: Indices

    def __post_init__(self) -> None:
        self.tree = DensityTree(self.cells.counts, self.density, self.pairs)

    def with_borders(self, labels: Indices) -> Indices:
        """The samples' labels. A sparse cell at a cluster's edge joins its densest neighbour."""
        inner, outer = np.concatenate([self.pairs, self.pairs[:, ::-1]]).T
        edges = np.flatnonzero((labels[inner] != NOISE) & (labels[outer] == NOISE))
        edges = edges[np.argsort(-self.density[inner[edges]], kind="stable")]
        borders, first = np.unique(outer[edges], return_index=True)
        labels = labels.copy()
        labels[borders] = labels[inner[edges[first]]]
        return labels[self.cells.of_sample]


def cell_sizes(X: Matrix, given: float | None) -> Iterable[float]:
    """The sides to try, the most likely first."""
    if given:
        return [given]
    # Rounded measurements would lie on the edges of cells that are simple multiples of a spacing.
    return spacing(X) * np.array([1.013, 1.433, 2.026, 2.865, 0.716])


def best_grid(
    build: Callable[[float], Grid], sizes: Iterable[float], count: int | None, level: float | None
) -> tuple[Grid, float, int | None]:
    """The grid on which the clusters are largest, its threshold, and how many clusters to keep.

    A threshold given by the user has its meaning on one grid only, the first.
    """
    grids = map(build, sizes)
    best = next(grids)
    if level is not None:
        return best, level, count
    count = count or best.tree.count()
    level, score = best.tree.best_level(count)
    for grid in grids:
        rival = grid.tree.best_level(count)
        if rival[1] > score:
            best, (level, score) = grid, rival
    return best, level, count


def middle(X: Matrix) -> Vector:
    """A place among the samples, which wild values do not move."""
    return np.median(X[:: len(X) // 5000 + 1], axis=0)


def grid_axes(X: Matrix, method: str) -> tuple[Matrix, Vector, Matrix]:
    """Coordinates from an origin among the samples, that origin, and the axes as rows.

    The axes are the columns, or the leading principal axes where the columns are too many.
    """
    origin = middle(X)
    if X.shape[1] <= _MOST_AXES:
        return np.subtract(X, origin, order="F"), origin, np.eye(X.shape[1])
    _, spreads, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    kept, total = np.square(spreads[:_MOST_AXES]).sum(), np.square(spreads).sum()
    if kept < total / 2:
        raise InputError(
            f"{method} lays a grid over at most {_MOST_AXES} axes, and the best {_MOST_AXES} hold "
            f"only {kept / total:.0%} of the variance of these {X.shape[1]} columns. Use clique "
            "if the clusters lie in a few of the columns, or else optics or chameleon."
        )
    return (X - origin) @ axes[:_MOST_AXES].T, origin, axes[:_MOST_AXES]


def _steps(positions: Matrix | Indices) -> Indices:
    # Wild values share the outermost cell, and overflow nothing.
    return np.floor(np.clip(positions, -(1 << 30), 1 << 30)).astype(np.int64)
