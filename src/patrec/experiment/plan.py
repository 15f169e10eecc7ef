"""A validated config with every default filled in, and the keys and jobs that follow from it.

Snakemake imports this at every start, so it must import nothing heavy.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from itertools import product
from typing import Any

from patrec import registry

# The method of the row that gives the tool's own choice.
SELECTED = "selected"


def digest(*things: Any) -> str:
    text = json.dumps(things, sort_keys=True, default=_fields)
    return blake2b(text.encode(), digest_size=10).hexdigest()


def _fields(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


@dataclass(frozen=True)
class Component:
    use: str
    options: dict[str, Any] = field(default_factory=dict)

    def build(self) -> Any:
        return registry.create(self.use, **self.options)


@dataclass(frozen=True)
class Condition:
    noise: str = "none"
    level: float = 0.0


@dataclass(frozen=True)
class View:
    """Copies of all the samples, one after another, each under its own disturbances."""

    copies: tuple[tuple[Condition, ...], ...] = ((),)
    # Training copies and test samples draw different noise.
    for_training: bool = False
    # Noise whose unit is the data's deviation is drawn from each training part, and never stored.
    per_split: bool = False

    @classmethod
    def under(cls, condition: Condition) -> "View":
        return cls(((condition,),)) if condition.level else CLEAN


CLEAN = View()


@dataclass(frozen=True)
class Described:
    """One descriptor of a features row."""

    descriptor: Component
    gives_distances: bool
    evening: float
    weight: float = 1.0


@dataclass(frozen=True)
class Features:
    name: str
    parts: tuple[Described, ...]

    @property
    def gives_distances(self) -> bool:
        return any(part.gives_distances for part in self.parts)


@dataclass(frozen=True)
class Method:
    estimator: Component
    scale: str = "auto"
    select: int | None = None
    augment: View | None = None
    tune: tuple[dict[str, Any], ...] = ()

    @property
    def training_views(self) -> list[View]:
        return [CLEAN, self.augment] if self.augment else [CLEAN]


@dataclass(frozen=True)
class Cell:
    """One features row and one method, over all the splits: the unit of caching."""

    features: Features
    name: str
    method: Method
    slow: bool = False


@dataclass(frozen=True)
class Splitting:
    """With neither `train_per_class` nor a separate test set, the split is into folds."""

    train_per_class: int | None = None
    test_per_class: int | None = None
    folds: int | None = None
    repeats: int | None = None


@dataclass
class Experiment:
    name: str
    task: str
    seed: int
    data: Component
    kind: str
    cells: tuple[Cell, ...]
    title: str | None = None
    test_data: Component | None = None
    # None for a task that does not split.
    split: Splitting | None = None
    conditions: tuple[Condition, ...] = (Condition(),)
    # The task's own options: those that training reads, and those that only later steps read.
    training: dict[str, Any] = field(default_factory=dict)
    judging: dict[str, Any] = field(default_factory=dict)
    # Pairs of features and method that cannot work together, with the reason.
    left_out: tuple[str, ...] = ()
    # The user's files and folders.
    paths: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    time_limit: float = 3600
    # Quick cells share a job, since starting one costs as much as many small fits.
    cells_per_job: int = 500
    # Of the content of each of the `paths`.
    digests: dict[str, str] = field(default_factory=dict)
    # Covers the code, the libraries and the content of `paths`.
    fingerprint: str = ""

    @property
    def needs_labels(self) -> bool:
        return self.split is not None

    @cached_property
    def inspector(self) -> Component | None:
        """Checks the images, under the segmentation that the first descriptor uses."""
        options = (part.descriptor.options for cell in self.cells for part in cell.features.parts)
        segment = next((each["segment"] for each in options if "segment" in each), None)
        if self.kind != "images" or segment is None:
            return None
        return Component("patrec.experiment.inspection.Silhouette", {"segment": segment})

    @cached_property
    def data_key(self) -> str:
        return digest(self.fingerprint, self.seed, self.data, self.test_data, self.needs_labels)

    def described_key(self, descriptor: Component, view: View) -> str:
        return digest(self.data_key, descriptor, view)

    def distances_key(self, descriptor: Component, queries: View, references: View) -> str:
        return digest(self.data_key, descriptor, queries, references, self.split)

    def cell_key(self, cell: Cell) -> str:
        return digest(self._training_key, cell.features.parts, cell.method)

    @cached_property
    def _training_key(self) -> str:
        return digest(self.data_key, self.task, self.split, self.conditions, self.training)

    def descriptions(self) -> Iterator[tuple[Component, View]]:
        """What the features step stores, perhaps with repeats."""
        if self.inspector:
            yield self.inspector, CLEAN
        for cell in self.cells:
            yield from product((part.descriptor for part in cell.features.parts), self._views(cell))

    def matchings(self) -> Iterator[tuple[Component, View, View]]:
        """The distances that it stores: a descriptor's, from queries to references."""
        for cell in self.cells:
            matchers = (part.descriptor for part in cell.features.parts if part.gives_distances)
            references = (view for view in cell.method.training_views if not view.per_split)
            yield from product(matchers, self._views(cell), references)

    def _views(self, cell: Cell) -> list[View]:
        views = dict.fromkeys([*cell.method.training_views, *map(View.under, self.conditions)])
        return [view for view in views if not view.per_split]

    @cached_property
    def features_key(self) -> str:
        needs = {digest(cell.features.parts, cell.method.augment) for cell in self.cells}
        return digest(self._training_key, sorted(needs), self.inspector)

    @cached_property
    def jobs(self) -> dict[str, tuple[Cell, ...]]:
        quick = tuple(cell for cell in self.cells if not cell.slow)
        size = self.cells_per_job
        batches = [quick[at : at + size] for at in range(0, len(quick), size)]
        batches += [(cell,) for cell in self.cells if cell.slow]
        return {digest(self.name, sorted(map(self.cell_key, cells))): cells for cells in batches}

    @cached_property
    def key(self) -> str:
        return digest(self)


@dataclass
class Plan:
    config: str
    output: str
    experiments: list[Experiment]
    versions: dict[str, str]

    @cached_property
    def key(self) -> str:
        return digest([experiment.key for experiment in self.experiments])

    def experiment(self, key: str) -> Experiment:
        """The first experiment with this key, whichever step's it is."""
        return self._by_key[key]

    @cached_property
    def _by_key(self) -> dict[str, Experiment]:
        return {
            key: experiment
            for experiment in reversed(self.experiments)
            for key in (
                experiment.key,
                experiment.data_key,
                experiment.features_key,
                *experiment.jobs,
            )
        }

    def jobs(self) -> Iterator[str]:
        return (job for experiment in self.experiments for job in experiment.jobs)
