"""The union of convex pieces, and its dual."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from patrec.arrays import Array, Flags, Indices, Matrix, Vector
from patrec.classifiers._descent import (
    Descent,
    Penalty,
    Start,
    Steps,
    Tolerance,
    given_start,
    keep_history,
    lbfgs_descent,
)
from patrec.classifiers._frame import Frame, linear
from patrec.classifiers._losses import log_loss, one_hot, soft_max
from patrec.classifiers.base import Classifier, in_blocks
from patrec.distances import squared_distances
from patrec.means import subclass_means
from patrec.options import Seed

# How closely the softened maximum and minimum of training follow the true ones.
_HARDNESS = 3
# The start's slopes, where the data have a total variance of 1.
_STEEPNESS = 10


@dataclass(eq=False, repr=False)
class ConcaveUnion(Classifier):
    """P = max over peaks i of min over faces j of L_ij(x); the conjunctive dual swaps the two.

    Two classes share one P, which is positive for the class `described_[0]`; more have one each.
    `weights_` has a row for each L_ij, peak by peak, with its constant last.
    """

    state = {"weights_": "faces inputs", "faces_": "peaks", "described_": "described"}

    form: Annotated[
        Literal["disjunctive", "conjunctive"],
        Field(description="A class is a union of convex peaks, or what lies outside such a union."),
    ] = "disjunctive"
    n_peaks: Annotated[
        PositiveInt | Literal["auto"], Field(description="`auto` grows with the samples.")
    ] = "auto"
    n_faces: Annotated[
        PositiveInt | Annotated[tuple[PositiveInt, ...], Field(min_length=1)],
        Field(description="Hyperplanes around each peak. A list also sets the number of peaks."),
    ] = 5
    positive: Annotated[
        Literal["auto", "first", "second"],
        Field(description="Which of two classes, in sorted order, has P > 0; `auto` tries both."),
    ] = "auto"
    alpha: Penalty = 0.02
    max_iter: Steps = 1000
    tol: Tolerance = 1e-3
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        classes, frame = len(self.classes_), Frame.principal(X, 0.01)
        auto = int(np.clip(np.sqrt(len(X) / classes) / 2, 1, 6))
        peaks = auto if self.n_peaks == "auto" else self.n_peaks
        self.faces_ = np.array(self.n_faces if np.ndim(self.n_faces) else [self.n_faces] * peaks)
        sides = {"auto": [[0], [1]], "first": [[0]], "second": [[1]]}[self.positive]
        choices = sides if classes == 2 else [list(range(classes))]
        runs = [self._train(X, y, frame, described) for described in choices]
        best = int(np.argmin([run.trace[-1] for run in runs]))
        self.described_ = np.array(choices[best])
        self.weights_ = frame.raw(runs[best].weights.reshape(-1, len(frame.inputs)))
        keep_history(self, runs[best])

    @property
    def _sign(self) -> int:
        """The dual is minus the union of the negated lines."""
        return 1 if self.form == "disjunctive" else -1

    def _train(self, X: Matrix, y: Indices, frame: Frame, described: list[int]) -> Descent:
        if self.start is None:
            start = self._sign * self._bisectors(X, y, described)
        else:
            start = given_start(self.start, (len(described) * self.faces_.sum(), X.shape[1] + 1))
        targets = one_hot((y == described[0]) * 1 if len(described) == 1 else y, frame.inputs.dtype)
        present = np.tile(
            np.arange(self.faces_.max()) < self.faces_[:, None], (len(described), 1, 1)
        )
        objective = partial(loss_and_gradient, frame.inputs, targets, present, self._sign)
        penalty = self.alpha * np.tile(frame.costs, len(start))
        return lbfgs_descent(objective, frame.own(start).ravel(), penalty, self.max_iter, self.tol)

    def _bisectors(self, X: Matrix, y: Indices, described: list[int]) -> Matrix:
        """Faces halfway between each peak's mean and the nearest subclass means outside."""
        rng, peaks, lines = np.random.default_rng(self.random_state), len(self.faces_), []
        each = -(-2 * max(peaks, self.faces_.max()) // y.max())
        rivals = np.array([subclass_means(X[y == k], each, rng) for k in range(y.max() + 1)])
        for k in described:
            is_inside = (np.arange(len(rivals)) == k) == (self._sign > 0)
            centres = subclass_means(X[is_inside[y]], peaks, rng)
            outside = rivals[~is_inside].reshape(-1, X.shape[1])
            ranks = np.argsort(squared_distances(centres, outside), axis=1, kind="stable")
            for centre, nearest, faces in zip(centres, ranks, self.faces_):
                others = outside[nearest.take(range(faces), mode="wrap")]
                slopes = centre - others
                lines.append(np.column_stack([slopes, -np.vecdot(slopes, (centre + others) / 2)]))
        return _STEEPNESS * np.vstack(lines) / (X.var(axis=0).sum() or 1)

    def _scores(self, X: Matrix) -> Matrix:
        def unions(rows: Matrix) -> Matrix:
            lines = linear(rows, self._sign * self.weights_).reshape(
                len(rows), -1, self.faces_.sum()
            )
            firsts = np.cumsum(self.faces_) - self.faces_
            return self._sign * np.minimum.reduceat(lines, firsts, axis=2).max(axis=2)

        scores = np.zeros((len(X), len(self.classes_)))
        scores[:, self.described_] = in_blocks(unions, X, len(self.weights_))
        return scores


def loss_and_gradient(
    inputs: Matrix, targets: Matrix, present: Flags, sign: int, weights: Vector
) -> tuple[float, Vector]:
    """`present` has the shape (functions, peaks, faces), and marks the lines that exist."""
    lines: Array = np.zeros((*present.shape, len(inputs)), inputs.dtype)
    lines[present], lines[~present, -1] = (
        -sign * _HARDNESS * weights.reshape(-1, len(inputs)),
        -1e30,
    )
    values = lines.reshape(present.size, -1) @ inputs
    outside, face_shares = soft_max(values.reshape(*present.shape, -1), 2)
    inside, peak_shares = soft_max(-outside, 1)
    scores = np.zeros_like(targets)
    scores[-len(present) :] = inside[:, 0, 0] * (sign / _HARDNESS)
    loss, deltas = log_loss(scores, targets)
    face_shares *= peak_shares * deltas[-len(present) :, None, None]
    gradient = face_shares.reshape(values.shape) @ inputs.T
    return loss, gradient[present.ravel()].astype(float).ravel()
