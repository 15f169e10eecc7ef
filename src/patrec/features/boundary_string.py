"""String matching on a polygon's angles (Sze & Yang; Gonzalez & Woods, chapter 12)."""

from dataclasses import dataclass
from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import Field

from patrec.arrays import Array, Flags, Matrix
from patrec.features._codes import END, OutlineCode
from patrec.features._polygons import polygon
from patrec.features._strings import LONGEST, cyclic_distances

# In pixels. Below it, the polygon would follow the steps of the pixel grid.
_FINEST = 1.5
_STEP = np.pi / 4


@dataclass(eq=False, repr=False)
class BoundaryString(OutlineCode):
    """A polygon's interior angles, in steps of 45°, matched from every starting point.

    If rotation counts, the symbols are the directions of its sides.
    """

    distance: Annotated[
        Literal["edit", "matches"],
        Field(
            description="The edit distance, or the symbols that differ in place, over the longer "
            "length. The second is 1 / (1 + R), for the similarity R = matches / mismatches."
        ),
    ] = "edit"
    tolerance: Annotated[
        float,
        Field(gt=0, le=0.2, description="How far the polygon may stray, by the outline's length."),
    ] = 0.003

    @property
    def _width(self) -> int:
        return LONGEST

    def _encode(self, border: Array, into: Array) -> None:
        tolerance = max(self.tolerance * cv2.arcLength(border, True), _FINEST)
        corners = polygon(border, tolerance, LONGEST)
        previous = np.arange(-1, len(corners) - 1)
        sides = corners - corners[previous]
        if "rotation" in self.invariant_to:
            into[: len(corners)] = np.rint(4 - np.angle(sides * sides[previous].conj()) / _STEP)
        else:
            into[: len(corners)] = np.rint(np.angle(sides) / _STEP) % 8

    def _compare(self, A: Array, B: Array, needed: Flags) -> Matrix:
        found = cyclic_distances(A, B, needed, self.distance == "edit")
        if "mirror" not in self.invariant_to:
            return found
        # A mirror image is traced the other way round, and its sides slope the other way.
        counts = np.count_nonzero(B != END, axis=1, keepdims=True)
        mirrored = np.take_along_axis(B, (counts - 1 - np.arange(LONGEST)) % LONGEST, axis=1)
        if "rotation" not in self.invariant_to:
            mirrored = np.where(mirrored == END, mirrored, -mirrored % 8)
        return np.minimum(found, cyclic_distances(A, mirrored, needed, self.distance == "edit"))
