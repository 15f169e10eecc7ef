"""STING."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Flags, Indices, Matrix, Vector
from patrec.clusterers._density_tree import FoundCount, largest
from patrec.clusterers._grid import (
    Cells,
    CellSize,
    Grid,
    Threshold,
    best_grid,
    cell_sizes,
    grid_axes,
)
from patrec.clusterers.base import NOISE, Clusterer
from patrec.distances import connected


@dataclass
class Layer:
    """The statistics of one layer's occupied cells, a row for each, along the grid's axes."""

    count: Indices
    mean: Matrix
    variance: Matrix
    low: Matrix
    high: Matrix
    # The greatest density of any bottom cell within.
    peak: Vector
    # For each cell of the layer below, or each sample, the cell here that holds it.
    holder: Indices


@dataclass(eq=False, repr=False)
class STING(Clusterer):
    """Keep statistics in a hierarchy of grid cells, and ask it from the top for dense regions.

    `layers_` runs from the root to the bottom (Wang, Yang & Muntz 1997).
    """

    n_clusters: FoundCount = None
    cell_size: CellSize = None
    min_density: Threshold = None

    def _cluster(self, X: Matrix) -> Indices:
        X, self.origin_, self.axes_ = grid_axes(X, "sting")
        sizes = cell_sizes(X, self.cell_size)
        self._grid, self.min_density_, count = best_grid(
            lambda size: _bottom(X, size), sizes, self.n_clusters, self.min_density
        )
        self.cell_size_, self.layers_ = self._grid.size, _layers(X, self._grid)
        if self.n_clusters == 1 and self.min_density is None:
            return np.zeros(len(X), int)
        return self.query(self.min_density_, count)

    def query(self, min_density: float, n_clusters: int | None = None) -> Indices:
        """The samples' labels at another density, from the cells' statistics alone."""
        relevant: Flags = self.layers_[0].peak >= min_density
        for above, layer in zip(self.layers_, self.layers_[1:]):
            examined = np.flatnonzero(relevant[above.holder])
            relevant = np.zeros(len(layer.count), bool)
            relevant[examined] = layer.peak[examined] >= min_density
        pairs = self._grid.pairs
        regions = connected(len(relevant), pairs[relevant[pairs].all(axis=1)])
        labels = largest(np.where(relevant, regions, NOISE), self.layers_[-1].count, n_clusters)
        return self._grid.with_borders(labels)


def _bottom(X: Matrix, size: float) -> Grid:
    """A cell's density is the mean count of the block of cells round it."""
    cells = Cells.of(X / size)
    pairs = cells.adjacent(corners=True)
    around = np.bincount(pairs.ravel(), cells.counts[pairs[:, ::-1].ravel()], len(cells.counts))
    return Grid(size, cells, (cells.counts + around) / 3 ** X.shape[1], pairs)


def _layers(X: Matrix, grid: Grid) -> list[Layer]:
    """Only the bottom layer reads the samples. Each other one pools 2^d cells of the last."""
    cells, ones = grid.cells, np.ones(len(X), int)
    samples = Layer(ones, X, np.zeros_like(X), X, X, grid.density[cells.of_sample], ones)
    layers, places = [_pooled(samples, cells)], cells.places - cells.places.min(axis=0)
    while len(places) > 1:
        cells = Cells.of(places / 2)
        layers.insert(0, _pooled(layers[0], cells))
        places = cells.places
    return layers


def _pooled(below: Layer, cells: Cells) -> Layer:
    holder, weight = cells.of_sample, below.count[:, None]
    count = np.bincount(holder, below.count).astype(int)
    mean = cells.sums(weight * below.mean) / count[:, None]
    spread = below.variance + (below.mean - mean[holder]) ** 2
    low, high, peak = mean.copy(), mean.copy(), np.zeros(len(count))
    for axis in range(mean.shape[1]):
        np.minimum.at(low[:, axis], holder, below.low[:, axis])
        np.maximum.at(high[:, axis], holder, below.high[:, axis])
    np.maximum.at(peak, holder, below.peak)
    return Layer(count, mean, cells.sums(weight * spread) / count[:, None], low, high, peak, holder)
