"""Two dimensions in which to draw the samples."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from patrec.arrays import Matrix, Vector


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
