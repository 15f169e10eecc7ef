"""How far samples lie from everything that was trained on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.distances import row_blocks, squared_distances

_MOST_LANDMARKS = 1000


@dataclass
class Landmarks:
    """Training samples to measure from; an even choice of them where there are many."""

    rows: Indices
    labels: Indices
    # None if the inputs are distances to the training samples already.
    vectors: Matrix | None

    @classmethod
    def choose(cls, X: Matrix, labels: Indices, are_distances: bool) -> Self:
        if are_distances:
            return cls(np.arange(len(X)), labels, None)
        members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
        share = max(_MOST_LANDMARKS // len(members), 20)
        rows = np.concatenate([each[:: -(-len(each) // share)] for each in members])
        return cls(rows, labels[rows], X[rows])

    def measure(self, X: Matrix, predicted: Indices) -> tuple[Vector, Indices]:
        """The distance to the nearest landmark, and the nearest one of the predicted class."""
        novelty, nearest = np.empty(len(X)), np.empty(len(X), int)
        for block in row_blocks(len(X), len(self.rows)):
            squares = self._squares(X[block])
            novelty[block] = squares.min(axis=1)
            squares[predicted[block, None] != self.labels] = np.inf
            nearest[block] = self.rows[squares.argmin(axis=1)]
        return np.sqrt(novelty), nearest

    def held_out(self, X: Matrix, groups: Indices, rows: Indices) -> Vector:
        """The novelty of these training rows, each with its own specimen hidden."""
        novelty = np.empty(len(rows))
        for block in row_blocks(len(rows), len(self.rows)):
            squares = self._squares(X[rows[block]])
            squares[groups[rows[block], None] == groups[self.rows]] = np.inf
            novelty[block] = squares.min(axis=1)
        return np.sqrt(novelty)

    def _squares(self, X: Matrix) -> Matrix:
        return X**2 if self.vectors is None else squared_distances(X, self.vectors)
