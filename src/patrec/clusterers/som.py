"""Kohonen's self-organising map, trained in batches."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.cluster.vq import vq

from patrec.arrays import Indices, Matrix
from patrec.clusterers._linkage import cut_tree, ward_tree
from patrec.clusterers.base import Clusterer
from patrec.errors import InputError
from patrec.means import refine_means
from patrec.options import Seed

Side = Annotated[int, Field(ge=1, le=64)]
# An ordering step sees at most this many random samples for each node.
_SAMPLES_PER_NODE = 8


@dataclass(eq=False, repr=False)
class SOM(Clusterer):
    """Lay a grid of nodes over the data, then merge the nodes into clusters by Ward's linkage.

    In the ordering steps a node moves to the mean of the samples won within some links of it, and
    that radius shrinks to 1. In the tuning steps it moves to the mean of its own. `nodes_` holds
    the vectors, `positions_` their places on the grid, and `winners_` each sample's node.
    """

    n_clusters: Annotated[
        int | None, Field(ge=1, description="How many clusters; null makes each node one.")
    ] = 2
    shape: Annotated[
        tuple[Side, Side] | None,
        Field(description="Rows and columns: 8 × 8, or more to give each cluster four nodes."),
    ] = None
    topology: Annotated[
        Literal["hexagonal", "rectangular"], Field(description="Six neighbours a node, or four.")
    ] = "hexagonal"
    radius: Annotated[float, Field(ge=1, description="The first neighbourhood, in links.")] = 3
    ordering_steps: Annotated[int, Field(ge=0, description="Steps with a neighbourhood.")] = 100
    tuning_steps: Annotated[int, Field(ge=1, description="The most steps without one.")] = 100
    random_state: Seed = None

    def cut(self, n_clusters: int | None) -> Indices:
        """The labels that the fitted map gives for another `n_clusters`."""
        used, places, hits = np.unique(self.winners_, return_inverse=True, return_counts=True)
        if n_clusters is None or n_clusters >= len(used):
            return places
        return cut_tree(ward_tree(self.nodes_[used], hits.astype(float)), n_clusters)[places]

    def _cluster(self, X: Matrix) -> Indices:
        side = int(np.clip(np.ceil(2 * np.sqrt(self.n_clusters or 1)), 8, 64))
        rows, columns = self.shape or (side, side)
        if rows * columns < (self.n_clusters or 1):
            raise InputError(
                f"a {rows} × {columns} map cannot give {self.n_clusters} clusters. Enlarge `shape`."
            )
        self.positions_, links = _grid(rows, columns, self.topology == "hexagonal")
        origin = X.mean(axis=0)
        X = X - origin
        nodes = self._tuned(X, self._ordered(X, links))
        self.nodes_ = nodes + origin
        # The U-matrix: each node's mean distance from its neighbours on the grid.
        own, other = np.nonzero(links == 1)
        gaps = np.bincount(own, np.linalg.norm(nodes[own] - nodes[other], axis=1), len(nodes))
        self.u_matrix_ = gaps / np.maximum(np.bincount(own, minlength=len(nodes)), 1)
        return self.cut(self.n_clusters)

    def _ordered(self, X: Matrix, links: Indices) -> Matrix:
        rng, most = np.random.default_rng(self.random_state), _SAMPLES_PER_NODE * len(links)

        def some() -> Matrix:
            return X if len(X) <= most else X[rng.integers(len(X), size=most)]

        nodes = _on_principal_plane(some(), self.positions_)
        radii = np.linspace(self.radius, 1, self.ordering_steps, endpoint=False).astype(int)
        for radius, steps in zip(*(each[::-1] for each in np.unique(radii, return_counts=True))):
            # The faint tail parts nodes with equal neighbourhoods, and draws idle ones in.
            near = (links <= radius) + 1e-3 * 0.1 ** (links / 2)
            for _ in range(steps):
                batch = some()
                scores = batch @ nodes.T
                scores -= np.einsum("ij,ij->i", nodes, nodes) / 2
                weights = near[scores.argmax(axis=1)]
                nodes = weights.T @ batch / weights.sum(axis=0)[:, None]
        return nodes

    def _tuned(self, X: Matrix, nodes: Matrix) -> Matrix:
        for _ in range(self.n_clusters or 1):
            nodes = refine_means(X, nodes, self.tuning_steps, 1e-3)[0]
            self.winners_, gaps = vq(X, nodes, check_finite=False)
            idle = np.flatnonzero(np.bincount(self.winners_, minlength=len(nodes)) == 0)
            if len(nodes) - len(idle) >= (self.n_clusters or 1) or not gaps.any():
                break
            # Too few nodes have samples, so the nearest idle one goes to the worst-served sample.
            worst = X[gaps.argmax()]
            nodes[idle[np.linalg.norm(nodes[idle] - worst, axis=1).argmin()]] = worst
        self.quantization_error_ = float(gaps.mean())
        return nodes


def _grid(rows: int, columns: int, hexagonal: bool) -> tuple[Matrix, Indices]:
    """Each node's (x, y), with neighbours 1 apart, and the links between each two nodes."""
    y, x = np.divmod(np.arange(rows * columns), columns)
    if not hexagonal:
        return np.column_stack([x, y]).astype(float), abs(x - x[:, None]) + abs(y - y[:, None])
    slanted = x - y // 2
    links = np.max([abs(axis - axis[:, None]) for axis in (slanted, y, slanted + y)], axis=0)
    return np.column_stack([x + y % 2 / 2, y * np.sqrt(0.75)]), links


def _on_principal_plane(X: Matrix, positions: Matrix) -> Matrix:
    """The grid, with its longer side along the first principal axis of the centred samples."""
    _, sizes, axes = np.linalg.svd(X, full_matrices=False)
    spans = positions.std(axis=0)
    places = (positions - positions.mean(axis=0)) / np.where(spans > 0, spans, 1)
    places = places[:, np.argsort(-spans, kind="stable")][:, : len(axes)]
    return places @ (sizes[:2, None] * axes[:2]) / np.sqrt(len(X))
