"""Turning one or several descriptors' parts into the single matrix that an estimator takes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.distances import distances
from patrec.errors import InputError
from patrec.learning.inputs import Part, taken, usable_rows
from patrec.learning.vectors import Scale, VectorPreparation


@dataclass
class Preparation:
    """Vectors are put side by side. If any part is a distance, all become distances and add up."""

    # For each part; None for distances.
    steps: list[VectorPreparation | None]
    # The prepared training vectors of each part that must become a distance.
    references: list[Matrix | None]
    factors: Vector

    @classmethod
    def fit(
        cls, parts: list[Part], labels: Indices | None, scale: Scale, select: int | None
    ) -> Self:
        steps = [
            None if part.are_distances else VectorPreparation.fit(part, labels, scale, select)
            for part in parts
        ]
        references = [
            step.apply(part.values) if step and None in steps else None
            for part, step in zip(parts, steps)
        ]
        fitted = cls(steps, references, np.ones(len(parts)))
        if len(parts) > 1:
            # Each part's typical size in training gives it an equal say.
            sizes = [
                block.mean()
                if fitted.gives_distances
                else np.sqrt(block.var(axis=0).mean() * block.shape[1])
                for block in fitted._blocks(parts)
            ]
            fitted.factors = np.array([p.weight / (size or 1) for p, size in zip(parts, sizes)])
        return fitted

    @property
    def gives_distances(self) -> bool:
        return None in self.steps

    def apply(self, parts: list[Part]) -> Matrix:
        blocks = self._blocks(parts)
        if len(blocks) == 1:
            return blocks[0]
        weighted = [factor * block for factor, block in zip(self.factors, blocks)]
        return np.sum(weighted, axis=0) if self.gives_distances else np.hstack(weighted)

    def _blocks(self, parts: list[Part]) -> list[Matrix]:
        blocks = []
        for part, step, references in zip(parts, self.steps, self.references):
            block = step.apply(part.values) if step else np.asarray(part.values, float)
            blocks.append(block if references is None else distances(block, references))
        return blocks


def prepared_whole(parts: list[Part], scale: Scale) -> tuple[Indices, Matrix, bool]:
    """For a task without splits: the usable samples, their matrix, and whether it is distances."""
    if not len(used := np.flatnonzero(usable_rows(parts))):
        raise InputError("no sample has a usable object.")
    parts = taken(parts, used, used)
    preparation = Preparation.fit(parts, None, scale, None)
    return used, np.ascontiguousarray(preparation.apply(parts)), preparation.gives_distances
