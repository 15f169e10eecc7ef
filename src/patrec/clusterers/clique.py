"""CLIQUE."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Indices, Matrix
from patrec.clusterers._density_tree import FoundCount
from patrec.clusterers._grid import Cells, Grid, Threshold, best_grid, cell_sizes
from patrec.clusterers._subspaces import search
from patrec.clusterers.base import Clusterer
from patrec.errors import InputError

# The search tries every pair of columns.
_MOST_COLUMNS = 400
_SEARCHED_SAMPLES = 20_000


@dataclass(eq=False, repr=False)
class CLIQUE(Clusterer):
    """Find the columns in which the samples crowd into grid units, and join those dense units.

    `subspaces_` lists such sets of columns, numbered from 0, best first. The clusters are those of
    the first, `subspace_` (Agrawal, Gehrke, Gunopulos & Raghavan 1998).
    """

    n_clusters: FoundCount = None
    intervals: Annotated[
        Annotated[int, Field(ge=2, le=10_000)] | None,
        Field(description="The parts of each column's range. By default, the best of several."),
    ] = None
    min_density: Threshold = None

    def _cluster(self, X: Matrix) -> Indices:
        if X.shape[1] > _MOST_COLUMNS:
            raise InputError(
                f"clique tries every pair of columns and takes at most {_MOST_COLUMNS}, "
                f"not {X.shape[1]}. Use optics or chameleon."
            )
        X = np.asfortranarray(X)
        low, extent = X.min(axis=0), np.ptp(X, axis=0)
        # The top of a range belongs to the last interval.
        shares = (X - low) / np.where(extent, extent * (1 + 1e-12), 1)
        self.subspaces_ = self._search(shares, np.flatnonzero(extent))
        self.subspace_ = self.subspaces_[0]
        chosen = list(self.subspace_)
        shares = shares[:, chosen]

        def build(size: float) -> Grid:
            intervals = max(2, round(1 / size))
            cells = Cells.of(shares * intervals)
            return Grid(1 / intervals, cells, 1.0 * cells.counts, cells.adjacent(corners=False))

        sizes = cell_sizes(shares, 1 / self.intervals if self.intervals else None)
        grid, self.min_density_, count = best_grid(build, sizes, self.n_clusters, self.min_density)
        labels = grid.tree.regions(self.min_density_, count)
        self.intervals_, self.unit_labels_ = round(1 / grid.size), labels[labels >= 0]
        corners = grid.cells.places[labels >= 0][:, :, None] + np.array([0, 1])
        # Shape (units, columns of the subspace, 2): each dense unit's bounds, in the data's units.
        self.units_ = low[chosen, None] + corners * grid.size * extent[chosen, None]
        if self.n_clusters == 1 and self.min_density is None:
            return np.zeros(len(X), int)
        return grid.with_borders(labels)

    def _search(self, shares: Matrix, varying: Indices) -> list[tuple[int, ...]]:
        if not len(varying):
            return [(0,)]
        rng, n = np.random.default_rng(0), min(len(shares), _SEARCHED_SAMPLES)
        sample = shares[np.ix_(np.sort(rng.choice(len(shares), n, replace=False)), varying)]
        # A coarse grid judges columns best. The user's own serves if it comes with its threshold.
        intervals, least = max(3, round(0.7 * n ** (1 / 3))), 2.0
        if self.intervals and self.min_density:
            intervals, least = self.intervals, self.min_density * n / len(shares)
        found = search((sample * intervals).astype(np.intp, order="F"), intervals, least)
        return [tuple(varying[list(subspace.columns)].tolist()) for subspace in found]
