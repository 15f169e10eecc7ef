"""Several descriptors as one. In Python, it is the part of a pipeline before the method."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PositiveFloat
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from patrec.arrays import Matrix
from patrec.errors import InputError
from patrec.features.base import Descriptor, as_samples, warned_of_unusable
from patrec.io.new_data import new_samples
from patrec.method_options import MethodOptions
from patrec.pipeline.described import Described, Features
from patrec.pipeline.preparation import FeatureBlock, prepared_whole, taken, usable_rows


@dataclass(eq=False, repr=False)
class Combine(Descriptor):
    """Vectors side by side or, if a member has its own distance, the sum of all their distances.

    Each member is scaled to an equal say on the training samples, so this descriptor must be
    fitted. A sum of distances is to those samples, for a method with `metric="precomputed"`.
    A sample with no usable object has NaN in its row, and in its column of distances.
    """

    takes = ("images", "table", "signals")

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

    def fit(self, X: Any = None, y: object = None) -> Self:
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> Matrix:
        return warned_of_unusable(self._combined(self._fit(X)))

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        samples = new_samples(X, self.schema_, {})
        described = Described(samples, self.features_, np.arange(len(samples)))
        return warned_of_unusable(self._combined(described.blocks(self.references_)))

    def _fit(self, X: Any) -> list[FeatureBlock]:
        self.features_ = Features.of(self)
        samples = as_samples(X, self.features_.takes)
        described = Described(samples, self.features_, np.arange(len(samples)))
        self.schema_, self.references_ = samples.schema, described.as_references()
        blocks, self.n_samples_ = described.blocks(self.references_), len(samples)
        self.used_, self.preparation_, _ = prepared_whole(blocks, MethodOptions())
        return blocks

    def _combined(self, blocks: list[FeatureBlock]) -> Matrix:
        everyone = np.arange(len(blocks[0].values))
        found = self.preparation_.apply(taken(blocks, everyone, self.used_))
        found[np.delete(everyone, usable_rows(blocks))] = np.nan
        if not self.preparation_.gives_distances:
            return found
        whole = np.full((len(found), self.n_samples_), np.nan)
        whole[:, self.used_] = found
        return whole

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = True
        return tags
