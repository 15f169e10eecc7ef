"""Distances between vectors."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist

from patrec.arrays import Indices, Matrix, Vector

Power = Annotated[float, Field(ge=1, description="The exponent of the Minkowski distance.")]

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


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of rows whose distance matrices fit in the processor's cache."""
    step = max(16, (1 << 18) // max(columns, 1))
    return (slice(start, start + step) for start in range(0, rows, step))
