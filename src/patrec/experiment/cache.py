"""One experiment's view of the cache. Steps run with the cache as their working directory."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from patrec.arrays import Array, Indices
from patrec.datasets.dataset import Dataset
from patrec.errors import InputError
from patrec.evaluation.splits import Split, groups_per_class, per_class_split, stratified_folds
from patrec.experiment import archive
from patrec.experiment.describing import describe_copy
from patrec.experiment.plan import CLEAN, Cell, Component, Described, Experiment, Features, View
from patrec.files import replacing
from patrec.learning.inputs import Part
from patrec.seeds import generator


def save_array(path: Path, array: Array) -> None:
    with replacing(path) as scratch, scratch.open("wb") as stream:
        # Through `write`, whose errors say when the disk is full; `np.save` hides the cause.
        np.lib.format.write_array_header_1_0(
            stream, np.lib.format.header_data_from_array_1_0(array := np.ascontiguousarray(array))
        )
        stream.write(array.reshape(-1).data)


@dataclass
class Cache:
    experiment: Experiment

    @property
    def data_path(self) -> Path:
        return Path("data", f"{self.experiment.data_key}.zip")

    def described_path(self, descriptor: Component, view: View) -> Path:
        return Path("described", f"{self.experiment.described_key(descriptor, view)}.npy")

    def distances_path(self, descriptor: Component, queries: View, references: View) -> Path:
        key = self.experiment.distances_key(descriptor, queries, references)
        return Path("distances", f"{key}.npy")

    def cell_path(self, cell: Cell, suffix: str = ".zip") -> Path:
        """A cell is done once its `.zip` exists, so that file is written last."""
        return Path("cells", self.experiment.cell_key(cell) + suffix)

    @cached_property
    def data(self) -> Dataset:
        return archive.load(self.data_path)

    @cached_property
    def classes(self) -> list[str]:
        return [] if self.data.labels is None else np.unique(self.data.labels).tolist()

    @cached_property
    def labels(self) -> Indices:
        """Positions in `classes`."""
        assert self.data.labels is not None
        return np.searchsorted(self.classes, self.data.labels)

    @cached_property
    def groups(self) -> Indices:
        return self.data.group_codes()

    @cached_property
    def specimens(self) -> Indices:
        return self.data.specimen_codes()

    @cached_property
    def splits(self) -> list[Split]:
        how = self.experiment.split
        assert how is not None
        if len(self.classes) < 2:
            raise InputError(f"the data hold one class, '{self.classes[0]}'; two are needed.")
        if self.data.held_out is not None:
            return [Split.where(~self.data.held_out, self.data.held_out)] * (how.repeats or 1)
        specimens = groups_per_class(self.labels, self.groups)
        if specimens.max() < 2:
            raise InputError("each class has one specimen, so nothing is left to test on.")
        folds = how.folds or int(np.clip(specimens.min(), 2, 5))
        # Few specimens make the luck of one draw matter, and make more draws cheap.
        usual = 10 if how.train_per_class else 1 if how.folds or specimens.sum() > 500 else 4
        splits = []
        for repeat in range(how.repeats or usual):
            rng = generator(self.experiment.seed, "split", repeat)
            if how.train_per_class:
                counts = how.train_per_class, how.test_per_class
                splits += [per_class_split(self.classes, self.labels, self.groups, *counts, rng)]
            else:
                splits += stratified_folds(self.labels, self.groups, folds, rng)
        return splits

    def is_described(self, descriptor: Component, view: View = CLEAN) -> bool:
        return self.described_path(descriptor, view).exists()

    def described(self, descriptor: Component, view: View = CLEAN) -> Array:
        return self._mapped(self.described_path(descriptor, view))

    def descriptions(self, descriptor: Component, views: list[View], samples: Indices) -> Array:
        """Of all the views' copies of these samples, one copy after another."""
        return np.concatenate([self._copies(descriptor, view, samples) for view in views])

    def parts(
        self,
        features: Features,
        views: list[View],
        samples: Indices,
        training: list[View],
        train: Indices,
    ) -> list[Part]:
        """These samples in these views, for a model of the `train` samples in `training` views."""

        def block(descriptor: Component, view: View, reference: View) -> Array:
            if view.per_split or reference.per_split:
                queries = self._copies(descriptor, view, samples)
                return descriptor.build().distances(
                    queries, self._copies(descriptor, reference, train)
                )
            matrix = self._mapped(self.distances_path(descriptor, view, reference))
            return matrix[np.ix_(self._rows(view, samples), self._rows(reference, train))]

        def values(part: Described) -> Array:
            if part.gives_distances:
                return np.block([[block(part.descriptor, v, r) for r in training] for v in views])
            return self.descriptions(part.descriptor, views, samples)

        return [as_part(part, values(part), self.data) for part in features.parts]

    def whole(self, features: Features) -> list[Part]:
        """All the clean samples, for a task that does not split."""
        everyone = np.arange(len(self.data))
        return self.parts(features, [CLEAN], everyone, [CLEAN], everyone)

    def _copies(self, descriptor: Component, view: View, samples: Indices) -> Array:
        if not view.per_split:
            return self.described(descriptor, view)[self._rows(view, samples)]
        part, rows, built = self.data.take(samples), np.arange(len(samples)), [descriptor.build()]
        copies, seed = range(len(view.copies)), self.experiment.seed
        return np.concatenate([describe_copy(built, part, rows, view, n, seed)[0] for n in copies])

    def _rows(self, view: View, samples: Indices) -> Indices:
        return (np.arange(len(view.copies))[:, None] * len(self.data) + samples).ravel()

    def _mapped(self, path: Path) -> Array:
        if (array := self._maps.get(path)) is None:
            if len(self._maps) > 64:
                self._maps.clear()
            array = self._maps[path] = np.asarray(np.load(path, mmap_mode="r"))
        return array

    @cached_property
    def _maps(self) -> dict[Path, Array]:
        return {}


def as_part(described: Described, values: Array, data: Dataset) -> Part:
    if data.kind == "table" and described.descriptor.use == "raw":
        return Part(values, columns=data.columns, weight=described.weight)
    flat = values.reshape(len(values), -1)
    return Part(flat, described.gives_distances, described.evening, weight=described.weight)
