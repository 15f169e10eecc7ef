"""Distances between vectors, nearest neighbours, and the groups that they link."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from patrec.arrays import Indices, Matrix, Vector

Power = Annotated[float, Field(ge=1, description="The exponent of the Minkowski distance.")]

# In more dimensions a tree prunes too little to beat a matrix product.
TREE_DIMENSIONS = 10
# Squared lengths lose more than their rounding error, so that equal vectors are exactly 0 apart.
_SHAVED = 1 - 1e-14


def squared_distances(A: Matrix, B: Matrix) -> Matrix:
    """Squared Euclidean distances by one matrix product."""
    # Far from the origin the three terms would cancel.
    centre = B.mean(axis=0)
    squares = as_queries(A, centre) @ as_references(B, centre)
    return np.maximum(squares, 0, out=squares)


def as_queries(A: Matrix, centre: Vector | float = 0) -> Matrix:
    """Rows (a, |a|², 1). Times `as_references` they give |a − b|², or a hair less."""
    terms = np.ones((len(A), A.shape[1] + 2), np.result_type(A, centre))
    centred = np.subtract(A, centre, out=terms[:, :-2])
    terms[:, -2] = _SHAVED * np.einsum("ij,ij->i", centred, centred)
    return terms


def as_references(B: Matrix, centre: Vector | float = 0) -> Matrix:
    """Columns (−2b, 1, |b|²)."""
    terms = as_queries(B, centre)
    terms[:, :-2] *= -2
    terms[:, -2:] = terms[:, :-3:-1]
    return terms.T


def distances(A: Matrix, B: Matrix, metric: str = "euclidean", p: float = 2) -> Matrix:
    if metric == "euclidean":
        squares = squared_distances(A, B)
        return np.sqrt(squares, out=squares)
    return cdist(A, B, metric, **({"p": p} if metric == "minkowski" else {}))


def squared_errors(X: Matrix, centres: Matrix, labels: Indices) -> Vector:
    """Each sample's squared distance to its own centre."""
    offsets = X - centres[labels]
    return np.einsum("ij,ij->i", offsets, offsets)


def nearest(queries: Matrix, points: Matrix | None, count: int) -> tuple[Matrix, Indices]:
    """Distances to each query's `count` nearest points, nearest first, and their positions.

    Without `points`, the queries are rows of distances.
    """
    total = queries.shape[1] if points is None else len(points)
    count = min(count, total)
    if points is not None and points.shape[1] <= TREE_DIMENSIONS:
        found = KDTree(points, balanced_tree=False).query(queries, count)
        return found[0].reshape(-1, count), found[1].reshape(-1, count)
    gaps, positions = np.empty((len(queries), count)), np.empty((len(queries), count), np.intp)
    # Each block centres the points anew, so it should hold many rows.
    for rows in row_blocks(len(queries), total // 16):
        block = queries[rows] if points is None else distances(queries[rows], points)
        chosen = (
            block.argmin(axis=1)[:, None]
            if count == 1
            else block.argpartition(count - 1)[:, :count]
        )
        order = np.take_along_axis(block, chosen, 1).argsort(axis=1, kind="stable")
        positions[rows] = np.take_along_axis(chosen, order, 1)
        gaps[rows] = np.take_along_axis(block, positions[rows], 1)
    return gaps, positions


def connected(nodes: int, pairs: Indices) -> Indices:
    """Numbers the components of a graph, whose edges have the shape (edges, 2)."""
    graph = coo_array((np.ones(len(pairs), bool), pairs.T), shape=(nodes, nodes))
    return connected_components(graph, directed=False)[1]


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows whose distance matrices fit in the processor's cache."""
    step = max(16, (1 << 18) // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))
