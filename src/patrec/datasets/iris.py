"""Fisher's irises."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import Field

from patrec.datasets.dataset import Request, Source
from patrec.samples import Column, Table

Measurement = Literal["sepal_length", "sepal_width", "petal_length", "petal_width"]
Species = Literal["setosa", "versicolor", "virginica"]
_MEASUREMENTS, _SPECIES = get_args(Measurement), get_args(Species)


@dataclass
class Iris(Source):
    """150 flowers of three species, measured in centimetres (Anderson 1935; Fisher 1936)."""

    kind = "table"

    columns: Annotated[
        tuple[Measurement, ...], Field(min_length=1, description="The measurements to keep.")
    ] = _MEASUREMENTS
    classes: Annotated[
        tuple[Species, ...] | dict[str, tuple[Species, ...]],
        Field(description="The species to keep, or new class names with the species of each."),
    ] = _SPECIES

    def _load(self, request: Request) -> Table:
        from sklearn.datasets import load_iris

        iris = load_iris()
        merged = self.classes if isinstance(self.classes, dict) else {s: (s,) for s in self.classes}
        renamed = {species: name for name, members in merged.items() for species in members}
        labels = np.array([renamed.get(s, "") for s in iris.target_names[iris.target]])
        values = iris.data[:, [_MEASUREMENTS.index(name) for name in self.columns]]
        flowers = Table(values, labels, columns=[Column(c) for c in self.columns])
        # Two flowers with equal measurements are still two flowers.
        flowers.groups = flowers.names
        return flowers.take(np.flatnonzero(labels != ""))
