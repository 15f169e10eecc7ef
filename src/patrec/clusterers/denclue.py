"""DENCLUE."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat
from scipy.spatial import KDTree

from patrec.arrays import Indices, Matrix, Vector, in_use
from patrec.clusterers._density_tree import DensityTree, FoundCount, largest
from patrec.clusterers._grid import Cells, middle
from patrec.clusterers._influence import Influence
from patrec.clusterers._neighbours import spacing
from patrec.clusterers.base import NOISE, Clusterer
from patrec.distances import connected, nearest

_NEIGHBOURS = 12


@dataclass(eq=False, repr=False)
class DENCLUE(Clusterer):
    """Climb a sum of Gaussians to its peaks, and merge the peaks that a dense path joins.

    `attractors_` holds the peaks, and `attractor_labels_` their clusters (Hinneburg & Keim 1998).
    """

    n_clusters: FoundCount = None
    bandwidth: Annotated[
        PositiveFloat | None,
        Field(description="The Gaussians' σ. By default, from the spacing of the samples."),
    ] = None
    min_density: Annotated[
        PositiveFloat | None,
        Field(description="ξ, the density of a peak or path that counts. A lone sample has 1."),
    ] = None

    def _cluster(self, X: Matrix) -> Indices:
        # Many samples can afford more smoothing, which also leaves fewer cubes.
        share = 0.3 * max(1, len(X) / 2000) ** (1 / 7)
        self.bandwidth_ = self.bandwidth or share * spacing(X)
        origin = middle(X)
        scaled = (X - origin) / self.bandwidth_
        # The samples in a cube one bandwidth wide act, and climb, as one.
        cubes = Cells.of(scaled)
        points = cubes.sums(scaled) / cubes.counts[:, None]
        influence = Influence(points, cubes.counts)
        density = influence.at(points)[0]
        gaps, neighbours = nearest(points, points, _NEIGHBOURS)
        tops, basins = in_use(_uphill(density, gaps, neighbours))
        peaks, heights = influence.climb(points[tops])
        # Climbs that end together found one attractor.
        same = connected(len(peaks), KDTree(peaks).query_pairs(0.25, output_type="ndarray"))
        _, first = np.unique(same, return_index=True)
        basins, tops = same[basins], tops[first]
        self.attractors_ = origin + peaks[first] * self.bandwidth_
        self.attractor_densities_ = heights[first]

        # A path between basins is as dense as the least of its two ends and its middle.
        starts, ranks = np.nonzero(basins[neighbours] != basins[:, None])
        ends = neighbours[starts, ranks]
        middles = influence.at((points[starts] + points[ends]) / 2)[0]
        passes = np.minimum(middles, np.minimum(density[starts], density[ends]))
        self.attractor_labels_ = self._merged(
            cubes.counts, density, basins, tops, np.column_stack([starts, ends]), passes
        )
        return self.attractor_labels_[basins][cubes.of_sample]

    def _merged(
        self,
        mass: Indices,
        density: Vector,
        basins: Indices,
        tops: Indices,
        steps: Indices,
        passes: Vector,
    ) -> Indices:
        """Each attractor's cluster. `steps` cross between basins at the densities `passes`."""
        heights = self.attractor_densities_
        if self.min_density is not None:
            parts = connected(len(tops), basins[steps[passes >= self.min_density]])
            parts[heights < self.min_density] = NOISE
            return largest(parts, np.bincount(basins, mass), self.n_clusters)
        if self.n_clusters == 1:
            return np.zeros(len(tops), int)
        # A top stands for its basin, so none of the basin may come before it.
        density = density.copy()
        np.maximum.at(density, tops[basins], density)
        climbs = np.column_stack([np.arange(len(mass)), tops[basins]])
        # Paths run from peak to peak, so that no basin is ever divided.
        tree = DensityTree(
            mass, density, np.vstack([climbs, tops[basins[steps]]]), np.append(density, passes)
        )
        labels, faint = tree.branches(self.n_clusters or tree.count(), alone=1)
        return np.where(faint, NOISE, labels)[tops]


def _uphill(density: Vector, gaps: Matrix, neighbours: Indices) -> Indices:
    """Where each point ends if it always steps to the neighbour up the steepest slope."""
    rises = density[neighbours] - density[:, None]
    # A longer step could leap a valley.
    slopes = np.where(gaps <= 3, rises / np.maximum(gaps, 1e-9), 0)
    rows, steepest = np.arange(len(density)), slopes.argmax(axis=1)
    ends = np.where(slopes[rows, steepest] > 0, neighbours[rows, steepest], rows)
    while (ends != ends[ends]).any():
        ends = ends[ends]
    return ends
