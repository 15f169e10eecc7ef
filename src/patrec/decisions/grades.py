"""Ordered answers between "surely not" and "surely", and the continuous one that is their limit."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, NonNegativeFloat, model_validator

from patrec.arrays import Indices, Matrix, Vector
from patrec.decisions.evidence import position
from patrec.decisions.least_risk import least_risk
from patrec.errors import InputError
from patrec.options import STRICT_KEYS


@dataclass
class Grading:
    # The class whose margin is graded.
    target: int
    thresholds: Vector
    # Shape (classes, grades); if given, the grade is the one of least risk.
    losses: Matrix | None

    def apply(self, posteriors: Matrix) -> tuple[Vector, Indices]:
        rivals = np.delete(posteriors, self.target, axis=1)
        margin = posteriors[:, self.target] - rivals.max(axis=1)
        if self.losses is None:
            return margin, np.searchsorted(self.thresholds, margin)
        return margin, least_risk(posteriors, self.losses, np.arange(self.losses.shape[1]))


class Grades(BaseModel):
    model_config = STRICT_KEYS

    target: str = Field(
        alias="class", description="The class whose lead over its strongest rival is the `margin`."
    )
    thresholds: list[Annotated[float, Field(gt=-1, lt=1)]] = Field(
        [], description="Rising margins at which the next grade begins."
    )
    loss: dict[str, Annotated[list[NonNegativeFloat], Field(min_length=2)]] = Field(
        {}, description="Instead: true class → the cost of each grade."
    )
    names: list[str] = Field([], description="The grades, lowest first; else 1, 2, 3 and so on.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.thresholds and self.loss:
            raise ValueError("give `thresholds` or `loss`, not both")
        if any(low >= high for low, high in pairwise(self.thresholds)):
            raise ValueError("`thresholds` must rise")
        if any(len(costs) != self.count for costs in self.loss.values()):
            raise ValueError("`loss` needs equally many costs for every class")
        if self.names and not len(self.names) == len(set(self.names)) == self.count:
            raise ValueError(f"`names` needs {self.count} different names, one for each grade")
        return self

    @property
    def count(self) -> int:
        """0 if only the continuous answer is wanted."""
        if self.loss:
            return len(next(iter(self.loss.values())))
        return len(self.thresholds) + 1 if self.thresholds else 0

    @property
    def answers(self) -> list[str]:
        return self.names or [str(number) for number in range(1, self.count + 1)]

    def grading(self, classes: list[str]) -> Grading:
        for name in self.loss:
            position(name, classes, "grades.loss")
        if self.loss and (missing := set(classes) - set(self.loss)):
            raise InputError(f"`grades.loss` lacks the class '{min(missing)}'.")
        losses = np.array([self.loss[name] for name in classes]) if self.loss else None
        return Grading(position(self.target, classes, "grades"), np.array(self.thresholds), losses)
