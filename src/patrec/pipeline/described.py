"""Samples as a pipeline's descriptors see them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from patrec import registry
from patrec.arrays import Array, Flags, Indices, Matrix
from patrec.features.base import Descriptor, Matcher, describe
from patrec.options import as_mapping
from patrec.pipeline.preparation import FeatureBlock
from patrec.samples import Samples
from patrec.views import CLEAN, View

# What a descriptor with its own distance measures to: training samples, or their descriptions.
References: TypeAlias = "Described | Array | None"


@dataclass
class Features:
    """Descriptors, each with its say in their combination."""

    descriptors: list[Descriptor]
    weights: list[float]

    @classmethod
    def of(cls, entry: Any) -> Self:
        """From a descriptor or its entry in a config. A combination gives its members."""
        if isinstance(entry, cls):
            return entry
        if not isinstance(entry, Descriptor):
            options = as_mapping(entry)
            entry = registry.create(options.pop("use"), "descriptor", **options)
        if not hasattr(entry, "members"):
            return cls([entry], [1.0])
        members = [(cls.of(member), share) for member, share in entry.members()]
        return cls(
            [descriptor for each, _ in members for descriptor in each.descriptors],
            [weight * share for each, share in members for weight in each.weights],
        )

    @property
    def takes(self) -> list[str]:
        first, *others = self.descriptors
        return [kind for kind in first.takes if all(kind in each.takes for each in others)]


@dataclass
class Described:
    """Some rows of the samples, in some views. An experiment's subclass reads from its cache."""

    samples: Samples
    features: Features
    rows: Indices
    views: Sequence[View] = (CLEAN,)
    seed: int = 0
    threads: int = 1

    @property
    def origins(self) -> Indices:
        """The sample behind each description: all the rows, once for each copy."""
        return np.tile(self.rows, sum(len(view.copies) for view in self.views))

    def as_references(self) -> list[References]:
        return [self if isinstance(each, Matcher) else None for each in self.features.descriptors]

    def blocks(self, references: Sequence[References]) -> list[FeatureBlock]:
        blocks, features = [], self.features
        for at, (descriptor, weight) in enumerate(zip(features.descriptors, features.weights)):
            if (known := references[at]) is not None:
                blocks.append(FeatureBlock(self.distances(at, known), True, weight=weight))
            else:
                columns = self.samples.columns if descriptor.keeps_columns else []
                values = self.descriptions(at).reshape(len(self.origins), -1)
                power = 1.0 if columns else descriptor.scaling_power
                blocks.append(FeatureBlock(values, False, power, columns, weight))
        return blocks

    def descriptions(self, at: int) -> Array:
        """By the descriptor at this position."""
        return self._descriptions[at]

    def distances(self, at: int, to: "Described | Array", needed: Flags | None = None) -> Matrix:
        matcher, ours = self.features.descriptors[at], self.descriptions(at)
        assert isinstance(matcher, Matcher)
        theirs = ours if to is self else to.descriptions(at) if isinstance(to, Described) else to
        needed = np.ones((len(ours), len(theirs)), bool) if needed is None else needed
        return match(matcher, ours, theirs, needed, self.threads)

    @cached_property
    def _descriptions(self) -> list[Array]:
        # Noise takes its unit from these rows alone, so that no test sample has a say in it.
        own, descriptors = self.samples.take(self.rows), self.features.descriptors
        pieces = [
            describe_copy(own, descriptors, rows, view, copy, self.seed)
            for view in self.views
            for copy in range(len(view.copies))
            for rows in own.chunks()
        ]
        return [np.concatenate(each) if each[1:] else each[0] for each in zip(*pieces)]


def describe_copy(
    samples: Samples, descriptors: list[Descriptor], rows: Indices, view: View, copy: int, seed: int
) -> list[Array]:
    """Each descriptor's descriptions of these rows, in one of the view's copies."""
    purpose = f"copy {copy}" if view.for_training else "test"
    return describe(samples.disturbed(rows, view.copies[copy], seed, purpose), descriptors)


def match(
    matcher: Matcher, queries: Array, references: Array, needed: Flags, threads: int
) -> Matrix:
    """The needed distances, with NaN for the others. Each symmetric pair is computed once."""
    mirrored = queries is references and matcher.symmetric
    wanted = np.triu(needed | needed.T) if mirrored else needed
    found = np.full(needed.shape, np.nan, np.float32)
    rows = np.flatnonzero(wanted.any(axis=1))

    def fill(block: Indices) -> None:
        found[block] = matcher.distances(queries[block], references, wanted[block])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, [rows[at : at + 64] for at in range(0, len(rows), 64)]))
    return np.fmin(found, found.T) if mirrored else found
