"""Turning the blocks of one or several descriptors into the matrix that an estimator takes."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.distances import distances
from patrec.errors import InputError
from patrec.method_options import MethodOptions
from patrec.pipeline.steps import Encoding, Reduction, Scaling, Selection, Step
from patrec.samples import Column


@dataclass
class FeatureBlock:
    """One descriptor's account of some samples: vectors, or distances to the training samples."""

    values: Matrix
    are_distances: bool = False
    scaling_power: float = 1.0
    # Given if the values are a table's own, which may be text codes or missing.
    columns: list[Column] = field(default_factory=list)
    # Its say in a combination.
    weight: float = 1.0


@dataclass
class Preparation:
    """Vectors are put side by side. If any block is distances, all become distances and add up."""

    # For each block; None for distances.
    steps: list[list[Step] | None]
    # The prepared training vectors of each block that must become distances.
    references: list[Matrix | None]
    factors: Vector
    # What follows the joining of the blocks.
    final: list[Step]

    @classmethod
    def fit(cls, blocks: list[FeatureBlock], labels: Indices | None, how: MethodOptions) -> Self:
        steps = [None if each.are_distances else _steps(each, labels, how) for each in blocks]
        references = [
            _applied(own, block.values) if own is not None and None in steps else None
            for block, own in zip(blocks, steps)
        ]
        fitted = cls(steps, references, np.ones(len(blocks)), [])
        if len(blocks) > 1:
            # Each block's typical size in training gives it an equal say.
            sizes = [
                X.mean() if fitted.gives_distances else np.sqrt(X.var(axis=0).sum())
                for X in fitted._each(blocks)
            ]
            fitted.factors = np.array([b.weight / (size or 1) for b, size in zip(blocks, sizes)])
        if how.reduce is not None:
            if fitted.gives_distances:
                raise InputError("`reduce` needs vectors, and the descriptor gives distances.")
            fitted.final.append(Reduction.fit(fitted.apply(blocks), how.reduce))
        return fitted

    @property
    def gives_distances(self) -> bool:
        return None in self.steps

    def apply(self, blocks: list[FeatureBlock]) -> Matrix:
        X, *others = each = self._each(blocks)
        if others:
            weighted = [factor * block for factor, block in zip(self.factors, each, strict=True)]
            X = np.sum(weighted, axis=0) if self.gives_distances else np.hstack(weighted)
        return _applied(self.final, X)

    def _each(self, blocks: list[FeatureBlock]) -> list[Matrix]:
        found = []
        for block, steps, references in zip(blocks, self.steps, self.references, strict=True):
            X = _applied(steps or [], block.values)
            found.append(X if references is None else distances(X, references))
        return found


def _steps(block: FeatureBlock, labels: Indices | None, how: MethodOptions) -> list[Step]:
    """Each is fitted to what the one before gives."""
    steps: list[Step] = []
    X = np.asarray(block.values, float)
    indicators = np.zeros(X.shape[1], bool)
    if block.columns:
        steps.append(encoding := Encoding.fit(X, block.columns))
        X = encoding.apply(X)
        indicators = np.arange(X.shape[1]) >= len(encoding.numeric)
    if labels is not None and (count := getattr(how, "select", None)):
        steps.append(selection := Selection.fit(X, labels, count))
        X, indicators = selection.apply(X), indicators[selection.kept]
    if how.scale == "standard":
        steps.append(Scaling.fit(X, 1.0, np.zeros_like(indicators)))
    elif how.scale != "none":
        # A rare category would be blown up by its tiny deviation.
        steps.append(Scaling.fit(X, block.scaling_power, unscaled=indicators))
    return steps


def _applied(steps: list[Step], X: Matrix) -> Matrix:
    X = np.asarray(X, float)
    for step in steps:
        X = step.apply(X)
    return X


def taken(blocks: list[FeatureBlock], rows: Indices, references: Indices) -> list[FeatureBlock]:
    """These samples, for a model trained on the `references` among the training samples."""
    return [
        replace(b, values=b.values[np.ix_(rows, references)] if b.are_distances else b.values[rows])
        for b in blocks
    ]


def usable_rows(blocks: list[FeatureBlock]) -> Indices:
    unusable = np.zeros(len(blocks[0].values), bool)
    for block in blocks:
        unusable |= not block.columns and np.isnan(block.values).all(axis=1)
    return np.flatnonzero(~unusable)


def prepared_whole(
    blocks: list[FeatureBlock], how: MethodOptions
) -> tuple[Indices, Preparation, Matrix]:
    """Without labels or splits: the usable samples, their preparation, and their matrix."""
    if not len(used := usable_rows(blocks)):
        raise InputError("no sample has a usable object.")
    preparation = Preparation.fit(blocks := taken(blocks, used, used), None, how)
    return used, preparation, np.ascontiguousarray(preparation.apply(blocks))
