"""How far samples lie from everything that was trained on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.classifiers.base import class_means
from patrec.distances import row_blocks, squared_distances
from patrec.method_options import ClassifierOptions
from patrec.pipeline.preparation import FeatureBlock, Preparation, taken
from patrec.pipeline.steps import Encoding, Scaling, Step

_MOST_LANDMARKS = 1000
# A refit of `select` or `reduce` leaves out about this share of the training samples.
_LEFT_OUT = 0.1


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

    def of_other_groups(self, X: Matrix, groups: Indices, rows: Indices) -> Indices:
        """For each of these training rows, the nearest landmark outside its own group."""
        nearest = np.empty(len(rows), int)
        for block in row_blocks(len(rows), len(self.rows)):
            squares = self._squares(X[rows[block]])
            squares[groups[rows[block], None] == groups[self.rows]] = np.inf
            nearest[block] = self.rows[squares.argmin(axis=1)]
        return nearest

    def _squares(self, X: Matrix) -> Matrix:
        return X**2 if self.vectors is None else squared_distances(X, self.vectors)


@dataclass
class HeldOut:
    """The novelty that training rows would have if their groups had not been trained on.

    The preparation must not have seen them either: on many columns, what it was fitted to lies
    much closer together than new samples do.
    """

    blocks: list[FeatureBlock]
    labels: Indices
    groups: Indices
    how: ClassifierOptions
    landmarks: Landmarks

    def novelty(self, preparation: Preparation, X: Matrix, rows: Indices) -> Vector:
        if (groups := len(np.unique(self.groups))) == 1:
            return np.full(len(rows), np.inf)
        steps = [step for own in preparation.steps for step in own or ()] + preparation.final
        if groups > 2 and not all(isinstance(step, Encoding | Scaling) for step in steps):
            return self._by_refitting(rows)
        nearest, parts = self.landmarks.of_other_groups(X, self.groups, rows), []
        for block, own, factor in zip(self.blocks, preparation.steps, preparation.factors):
            if own is None:
                parts.append(factor * block.values[rows, nearest])
            else:
                parts.append(factor * self._rescaled(block, own, rows, nearest))
        return np.linalg.norm(parts, 1 if preparation.gives_distances else 2, axis=0)

    def _by_refitting(self, rows: Indices) -> Vector:
        # Dealt out class by class, so that no fold takes much of one class.
        order = self.groups[rows[np.argsort(self.labels[rows], kind="stable")]]
        groups = order[np.sort(np.unique(order, return_index=True)[1])]
        folds = min(int(np.ceil(np.isin(self.groups, groups).mean() / _LEFT_OUT)), len(groups))
        novelty = np.empty(len(rows))
        for fold in range(folds):
            hidden = np.isin(self.groups, groups[fold::folds])
            kept, asked = np.flatnonzero(~hidden), hidden[rows]
            fit = Preparation.fit(taken(self.blocks, kept, kept), self.labels[kept], self.how)
            X = fit.apply(taken(self.blocks, rows[asked], kept))
            if not fit.gives_distances:
                known = self.landmarks.rows[~hidden[self.landmarks.rows]]
                X = np.sqrt(squared_distances(X, fit.apply(taken(self.blocks, known, kept))))
            novelty[asked] = X.min(axis=1)
        return novelty

    def _rescaled(
        self, block: FeatureBlock, steps: list[Step], rows: Indices, nearest: Indices
    ) -> Vector:
        """Distances under the `Scaling` that the other groups give, which needs only their sums."""
        X, standard = np.asarray(block.values, float), self.how.scale == "standard"
        scaled, power = slice(None), 1 if standard else block.scaling_power
        if steps and isinstance(encoding := steps[0], Encoding):
            X, scaled = encoding.apply(X), scaled if standard else slice(len(encoding.numeric))
        scaling = steps[-1] if steps and isinstance(steps[-1], Scaling) else None
        spreads = scaling and _squared_spreads(X - scaling.centre, self.groups, power)
        squares = np.empty(len(rows))
        for at in row_blocks(len(rows), 8 * X.shape[1]):
            gaps = (X[rows[at]] - X[nearest[at]]) ** 2
            if spreads:
                gaps[:, scaled] /= spreads(rows[at])[:, scaled]
            squares[at] = gaps.sum(axis=1)
        return np.sqrt(squares)


def _squared_spreads(centred: Matrix, groups: Indices, power: float) -> Callable[[Indices], Matrix]:
    """For some rows, a row each: what `Scaling.fit` would find without that row's group."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    total, grouped = np.einsum("ij,ij->j", centred, centred), len(sizes) < len(codes)
    if grouped:
        means, mean_squares = class_means(centred, codes), class_means(centred**2, codes)

    def without(rows: Indices) -> Matrix:
        size = sizes[own := codes[rows], None]
        others = len(codes) - size
        if grouped:
            lost = mean_squares[own] * size + means[own] ** 2 * (size**2 / others)
        else:
            lost = centred[rows] ** 2 * (len(codes) / others)
        variances = (total - lost) / others
        constant = variances <= 1e-12 * total / len(codes)
        if power == 1:
            variances[constant] = 1
            return variances
        variances[constant.all(axis=1)] = 1
        spreads = (variances + variances.mean(axis=1, keepdims=True) / others) ** power
        return spreads * (variances / spreads).mean(axis=1, keepdims=True)

    return without
