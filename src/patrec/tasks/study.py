"""An experiment with its cache: its samples, splits, descriptions and fitted cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from patrec.arrays import Array, Flags, Indices, Matrix
from patrec.config.plan import Cell, Component, Experiment, FeatureRow
from patrec.errors import InputError
from patrec.evaluation import Split, groups_per_class, per_class_split, stratified_folds
from patrec.pipeline import Described, Features
from patrec.runtime.cache import Cache
from patrec.samples import Samples
from patrec.seeds import generator
from patrec.views import CLEAN, View

Planned = TypeVar("Planned", bound=Experiment)
Record = TypeVar("Record")


@dataclass
class Study(Generic[Planned, Record]):
    experiment: Planned
    cache: Cache
    # Why each cell failed, by its key.
    failures: dict[str, str] = field(default_factory=dict)

    @cached_property
    def data(self) -> Samples:
        key = self.experiment.data_key
        return self.cache.load(key).reopened(self.cache.path(key, ".bulk"))

    @cached_property
    def splits(self) -> list[Split]:
        """None at all for a task that does not split."""
        if (how := self.experiment.split) is None:
            return []
        data = self.data
        if len(data.classes) < 2:
            raise InputError(f"the data hold one class, '{data.classes[0]}'; two are needed.")
        if data.held_out is not None:
            return [Split.where(~data.held_out, data.held_out)] * (how.repeats or 1)
        labels, groups = data.codes, data.group_codes
        if (specimens := groups_per_class(labels, groups)).max() < 2:
            raise InputError("each class has one specimen, so nothing is left to test on.")
        folds = how.folds or int(np.clip(specimens.min(), 2, 5))
        # Few specimens make the luck of one draw matter, and make more draws cheap.
        usual = 10 if how.train_per_class else 1 if how.folds or specimens.sum() > 500 else 4
        splits = []
        for repeat in range(how.repeats or usual):
            rng = generator(self.experiment.seed, "split", repeat)
            if how.train_per_class:
                counts = how.train_per_class, how.test_per_class
                splits += [per_class_split(data.classes, labels, groups, *counts, rng)]
            else:
                splits += stratified_folds(labels, groups, folds, rng)
        return splits

    def described(self, row: FeatureRow, threads: int = 1) -> "Cached":
        """All the clean samples. `replace` gives other rows and views."""
        features = Features([each.build() for each in row.descriptors], list(row.weights))
        seen = np.arange(len(self.data)), [CLEAN], self.experiment.seed, threads
        return Cached(self.data, features, *seen, study=self, components=row.descriptors)

    def failure(self, cell: Cell) -> str | None:
        return self.failures.get(self.experiment.cell_key(cell)) if self.failures else None

    def record(self, cell: Cell) -> Record:
        return self.cache.load(self.experiment.cell_key(cell))


@dataclass(kw_only=True)
class Cached(Described):
    """Reads what the features step stored, and computes only the rest."""

    study: Study
    components: Sequence[Component]

    def descriptions(self, at: int) -> Array:
        pieces = []
        for view in self.views:
            if self.samples.needs_own_unit(view):
                alone = Features([self.features.descriptors[at]], [1.0])
                pieces.append(
                    Described(self.samples, alone, self.rows, [view], self.seed).descriptions(0)
                )
            else:
                key = self.study.experiment.description_key(self.components[at], view)
                pieces.append(self.study.cache.array(key)[self._places(view)])
        return np.concatenate(pieces) if pieces[1:] else pieces[0]

    def distances(self, at: int, to: Described | Array, needed: Flags | None = None) -> Matrix:
        assert isinstance(to, Cached)
        found = np.block(
            [[self._stored(at, v, to, other) for other in to.views] for v in self.views]
        )
        if not (missing := np.isnan(found)).any():
            return found
        return np.where(missing, super().distances(at, to, missing), found)

    def _stored(self, at: int, view: View, to: "Cached", other: View) -> Matrix:
        """NaN for the pairs that no split needed."""
        rows, columns = self._places(view), to._places(other)
        if self.samples.needs_own_unit(view) or self.samples.needs_own_unit(other):
            return np.full((len(rows), len(columns)), np.nan, np.float32)
        key = self.study.experiment.distances_key(self.components[at], view, other)
        return self.study.cache.array(key)[np.ix_(rows, columns)]

    def _places(self, view: View) -> Indices:
        return (np.arange(len(view.copies))[:, None] * len(self.samples) + self.rows).ravel()
