"""What every descriptor is."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags

from patrec.arrays import Array, Flags, Matrix, Vector
from patrec.datasets.dataset import Kind
from patrec.errors import InputError, listing
from patrec.imaging.shapes import Segment, Shapes, segmented
from patrec.options import check_options

Invariances = Annotated[
    tuple[Literal["rotation", "scale", "mirror"], ...],
    Field(
        description="The changes of pose to ignore. Leave out `rotation` to tell 6 from 9, "
        "`scale` to tell sizes apart, or `mirror` to tell left from right."
    ),
]


class Descriptor(TransformerMixin, BaseEstimator):
    """Describes each sample on its own, so it learns nothing and can run before the splits.

    A description is a float array of one fixed shape. It is all NaN for an unusable sample.
    """

    accepts: ClassVar[tuple[Kind, ...]] = ("table", "signals")
    # How far the default `scale` evens out the columns' spreads: 0 for values in one unit whose
    # sizes are meaningful, 1 for unrelated ones.
    evening: ClassVar[float] = 1.0

    def fit(self, X: Any = None, y: Any = None) -> Self:
        check_options(self)
        return self

    def transform(self, X: Any) -> Array:
        check_options(self)
        return warned_of_unusable(self.describe(X))

    def describe(self, X: Any) -> Array:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class ImageDescriptor(Descriptor):
    """Describes the object in each image of an (n, height, width) array or a list."""

    accepts: ClassVar[tuple[Kind, ...]] = ("images",)

    segment: Annotated[
        Segment,
        Field(
            description="`auto` smooths and cleans as the noise needs, `threshold` splits at "
            "mid-grey, and `none` keeps the grey values."
        ),
    ] = "auto"

    def describe(self, X: Any) -> Array:
        return self.describe_shapes(segmented(X, self.segment))

    def describe_shapes(self, batches: Iterable[Shapes]) -> Array:
        """Describe images that are already segmented, as several descriptors may share them."""
        parts = []
        for shapes in batches:
            with np.errstate(divide="ignore", invalid="ignore"):
                parts.append(self._describe(shapes))
            parts[-1][~shapes.usable] = np.nan
        if not parts:
            raise InputError("there are no images to describe.")
        return np.concatenate(parts)

    def _describe(self, shapes: Shapes) -> Array:
        raise NotImplementedError


@dataclass(eq=False, repr=False, kw_only=True)
class InvariantDescriptor(ImageDescriptor):
    """Ignores where the object is, and the other changes of pose that `invariant_to` lists.

    Without `rotation`, `mirror` means a swap of left and right.
    """

    invariant_to: Invariances = ("rotation", "scale", "mirror")

    def _with_size(self, vectors: Matrix, shapes: Shapes) -> Matrix:
        """Vectors that ignore scale, with a column for the size if that should count."""
        if "scale" in self.invariant_to:
            return vectors
        return np.column_stack([vectors, shapes.log_sizes])

    def _with_size_gaps(self, distances: Matrix, rows: Vector, columns: Vector) -> Matrix:
        """Distances that ignore scale, with the gaps between the `log_sizes` if those count."""
        if "scale" in self.invariant_to:
            return distances
        return np.hypot(distances, rows[:, None] - columns)


class Matcher(Descriptor):
    """A descriptor whose descriptions are structures, compared by its own distance."""

    symmetric: ClassVar[bool] = True

    def distances(self, A: Array, B: Array | None = None, needed: Flags | None = None) -> Matrix:
        """Distances from descriptions A to B (default: A); NaN where not needed or unusable."""
        B = A if B is None else B
        wanted = np.outer(usable(A), usable(B))
        if needed is not None:
            wanted &= needed
        found = np.asarray(self._distances(A, B, wanted), np.float32)
        found[~wanted] = np.nan
        return found

    def _distances(self, A: Array, B: Array, needed: Flags) -> Matrix:
        """Shape (len(A), len(B)); an entry depends on its own pair alone."""
        raise NotImplementedError


def usable(described: Array) -> Flags:
    return np.asarray(~np.isnan(described.reshape(len(described), -1)).all(axis=1))


def warned_of_unusable(described: Array) -> Array:
    if len(failed := np.flatnonzero(~usable(described))):
        warnings.warn(f"No usable object in sample {listing(failed)}.", stacklevel=4)
    return described
