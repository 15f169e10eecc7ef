"""Coordinates in which descent is quick, whatever the origin, unit and correlation of the data."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import eye_array

from patrec.arrays import Matrix, Vector


@dataclass
class Frame:
    """A linear function has weights V on `inputs`, and `raw(V)` on the features and a final 1."""

    # A column for each sample; the last row is all ones.
    inputs: Matrix
    # What a squared weight on each input costs, so that the penalty favours no direction.
    costs: Vector
    centre: Vector
    # A row for each input but the last, and the rows that undo them.
    axes: Matrix
    inverse: Matrix

    @classmethod
    def plain(cls, X: Matrix) -> Self:
        same, inputs = eye_array(X.shape[1], format="csr"), np.vstack([X.T, np.ones(len(X))])
        return cls(inputs, np.append(np.ones(X.shape[1]), 0), np.zeros(X.shape[1]), same, same)

    @classmethod
    def principal(cls, X: Matrix, floor: float, dtype: type = np.float32) -> Self:
        """Principal axes, widest first, evened out down to `floor` of the total variance."""
        centre = X.mean(axis=0)
        centred = X - centre
        unit = np.sqrt(np.vdot(centred, centred) / len(X)) or 1.0
        variances, axes = _principal_axes(centred / unit)
        spreads = np.sqrt(variances + floor)[:, None]
        scaled = axes / (unit * spreads)
        inputs: Matrix = np.ones((len(axes) + 1, len(X)), dtype)
        inputs[:-1] = scaled @ centred.T
        costs = np.append(1 / (variances + floor), 0)
        return cls(inputs, costs, centre, scaled, axes * unit * spreads)

    def raw(self, weights: Matrix) -> Matrix:
        slopes = weights[:, :-1] @ self.axes
        return np.column_stack([slopes, weights[:, -1] - slopes @ self.centre])

    def own(self, weights: Matrix) -> Matrix:
        """The inverse of `raw`, for the directions in which the samples vary."""
        slopes = weights[:, :-1]
        return np.column_stack([slopes @ self.inverse.T, weights[:, -1] + slopes @ self.centre])


def linear(X: Matrix, weights: Matrix) -> Matrix:
    """Each row of weights, with its constant last, applied to each sample."""
    values = X @ weights[:, :-1].T
    values += weights[:, -1]
    return values


def _principal_axes(centred: Matrix) -> tuple[Vector, Matrix]:
    wide = centred.shape[1] > len(centred)
    values, vectors = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    kept = np.flatnonzero(values > 1e-14 * len(centred))[::-1]
    values, axes = values[kept], vectors.T[kept]
    return values / len(centred), axes @ centred / np.sqrt(values)[:, None] if wide else axes
