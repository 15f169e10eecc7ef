"""Several descriptors as one. It lives here because its members are named as in a config."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PositiveFloat
from sklearn.utils.validation import check_is_fitted

from patrec import registry
from patrec.arrays import Array, Matrix
from patrec.errors import InputError
from patrec.experiment.describing import describe_all
from patrec.features.base import Descriptor, usable, warned_of_unusable
from patrec.learning.inputs import Part, usable_rows
from patrec.learning.preparation import Preparation


@dataclass(eq=False, repr=False)
class Combine(Descriptor):
    """Vectors side by side or, if a member has its own distance, the sum of all their distances.

    Each member is scaled to an equal say on the training samples, so this descriptor must be
    fitted. A sum of distances is to those samples, for a method with `metric="precomputed"`.
    A sample with no usable object has NaN in its row, and in its column of distances.
    """

    accepts = ("images", "table", "signals")

    of: Annotated[
        tuple[Any, ...], Field(min_length=2, description="Descriptors, written as in `features`.")
    ]
    weights: Annotated[
        tuple[PositiveFloat, ...] | None,
        Field(description="The say of each; else equal."),
    ] = None

    def members(self) -> list[tuple[Any, float]]:
        if self.weights is not None and len(self.weights) != len(self.of):
            raise InputError(f"`weights` needs {len(self.of)} numbers, one for each of `of`.")
        return list(zip(self.of, self.weights or [1.0] * len(self.of)))

    def fit(self, X: Any = None, y: Any = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        return warned_of_unusable(self._combined(self._fit(X)))

    def describe(self, X: Any) -> Matrix:
        check_is_fitted(self, "preparation_")
        return self._combined(describe_all(self.descriptors_, X))

    def _fit(self, X: Any) -> list[Array]:
        self.descriptors_ = [_built(entry).fit(X) for entry, _ in self.members()]
        described = describe_all(self.descriptors_, X)
        self.usable_ = np.logical_and.reduce([usable(values) for values in described])
        if not self.usable_.any():
            raise InputError("none of the samples has a usable object.")
        self.references_ = [values[self.usable_] for values in described]
        self.preparation_ = Preparation.fit(self._parts(self.references_), None, "auto", None)
        return described

    def _combined(self, described: list[Array]) -> Matrix:
        parts = self._parts(described)
        rows, combined = usable_rows(parts), self.preparation_.apply(parts)
        columns = np.ones(combined.shape[1], bool)
        if self.preparation_.gives_distances:
            columns = self.usable_
        found = np.full((len(rows), len(columns)), np.nan)
        found[np.ix_(rows, columns)] = combined[rows]
        return found

    def _parts(self, described: list[Array]) -> list[Part]:
        return [
            Part(descriptor.distances(values, references), are_distances=True, weight=weight)
            if hasattr(descriptor, "distances")
            else Part(values, evening=descriptor.evening, weight=weight)
            for descriptor, values, references, (_, weight) in zip(
                self.descriptors_, described, self.references_, self.members()
            )
        ]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = True
        return tags


def _built(entry: Any) -> Any:
    if isinstance(entry, Descriptor):
        return entry
    options = {"use": entry} if isinstance(entry, str) else dict(entry)
    return registry.create(options.pop("use"), **options)
