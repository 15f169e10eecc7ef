"""WaveCluster."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pywt
from pydantic import Field

from patrec.arrays import Array, Indices, Matrix
from patrec.clusterers._density_tree import FoundCount
from patrec.clusterers._grid import (
    Cells,
    CellSize,
    Grid,
    Threshold,
    best_grid,
    cell_sizes,
    grid_axes,
)
from patrec.clusterers.base import Clusterer
from patrec.errors import InputError
from patrec.wavelets import Wavelet

_MOST_CELLS = 1 << 23


@dataclass(eq=False, repr=False)
class WaveCluster(Clusterer):
    """Count the samples on a fine grid, and join the dense cells of its wavelet approximation.

    `approximation_` is that transformed grid, in samples per cell, and `cell_size` is the side of
    its cells (Sheikholeslami, Chatterjee & Zhang 1998).
    """

    n_clusters: FoundCount = None
    cell_size: CellSize = None
    min_density: Threshold = None
    wavelet: Wavelet = "bior2.2"
    levels: Annotated[
        int, Field(ge=1, le=6, description="How often the transform halves the grid.")
    ] = 1

    def _cluster(self, X: Matrix) -> Indices:
        X, self.origin_, self.axes_ = grid_axes(X, "wavecluster")
        approximations = {}

        def build(size: float) -> Grid:
            size, fine, places = self._quantised(X, size)
            approximations[size], grid = self._transformed(X, size, fine, places)
            return grid

        sizes = cell_sizes(X, self.cell_size)
        grid, self.min_density_, count = best_grid(build, sizes, self.n_clusters, self.min_density)
        self.cell_size_, self.approximation_ = grid.size, approximations[grid.size]
        if self.n_clusters == 1 and self.min_density is None:
            return np.zeros(len(X), int)
        return grid.with_borders(grid.tree.regions(self.min_density_, count))

    def _quantised(self, X: Matrix, size: float) -> tuple[float, Cells, Indices]:
        """A side whose fine grid fits in memory, the fine cells, and their places in that grid."""
        scale, taps = 2**self.levels, pywt.Wavelet(self.wavelet).dec_len
        while True:
            fine = Cells.of(X * (scale / size))
            places = np.column_stack([_closed_up(axis, scale, taps) for axis in fine.places.T])
            if (needed := np.prod(places.max(axis=0) + 1.0)) <= _MOST_CELLS:
                return size, fine, places
            if self.cell_size or (2 * scale) ** X.shape[1] > _MOST_CELLS:
                raise InputError(
                    f"wavecluster would need a grid of {needed:,.0f} cells, and the limit is "
                    f"{_MOST_CELLS:,}. Raise cell_size, lower levels, or use sting."
                )
            size *= 1.25

    def _transformed(
        self, X: Matrix, size: float, fine: Cells, places: Indices
    ) -> tuple[Array, Grid]:
        scale = 2**self.levels
        counts = np.zeros(places.max(axis=0) + 1, np.float32)
        counts[*places.T] = fine.counts
        approximation = self._approximation(counts)
        # The filter delays the grid. Where a ramp comes out tells by how much.
        ramp = np.arange(64.0 * scale * pywt.Wavelet(self.wavelet).dec_len)
        out = self._approximation(ramp)
        delay = len(out) // 2 - out[len(out) // 2] / scale**2
        shifted = places[fine.of_sample] + X * (scale / size) % 1 - 0.5
        cells = Cells.of(
            np.clip(shifted / scale + delay + 0.5, 0, np.array(approximation.shape) - 1)
        )
        # The filter's negative lobes can sink a cell beside a cluster below zero.
        density = np.maximum(approximation[*cells.places.T], 1e-6).astype(float)
        return approximation, Grid(size, cells, density, cells.adjacent(corners=True))

    def _approximation(self, values: Array) -> Array:
        for _ in range(self.levels):
            for axis in range(values.ndim):
                values = 2**0.5 * pywt.dwt(values, self.wavelet, "zero", axis)[0]
        return values


def _closed_up(places: Indices, scale: int, taps: int) -> Indices:
    """Places from 0, with empty stretches cut to what the filter cannot span."""
    distinct, positions = np.unique(places, return_inverse=True)
    return np.append(0, np.cumsum(np.minimum(np.diff(distinct), scale * (taps + 2))))[positions]
