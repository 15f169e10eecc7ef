"""Freeman's chain code, and shape numbers (Bribiesca & Guzmán; Gonzalez & Woods, chapter 12)."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from patrec.arrays import Array, Flags, Matrix
from patrec.features._chains import write_shape_numbers
from patrec.features._codes import END, OutlineCode

# The basic rectangle is drawn on a square of this side, and the grids are laid over that.
_CANVAS = 72


@dataclass(eq=False, repr=False)
class ChainCode(OutlineCode):
    """Shape numbers of each even order. The distance is 1/k, for the largest order that agrees."""

    order: Annotated[
        int,
        Field(ge=4, le=40, multiple_of=2, description="The highest. Agreeing there is distance 0."),
    ] = 40

    def shape_numbers(self, description: Array) -> dict[int, str]:
        """One description's digits by order. A concave shape may lack some orders."""
        rows = description[: self._width].reshape(-1, self.order)
        numbers = ("".join(f"{digit:.0f}" for digit in row if digit >= 0) for row in rows)
        return {len(number): number for number in numbers if number}

    @property
    def _width(self) -> int:
        return (self.order // 2 - 1) * self.order

    def _encode(self, border: Array, into: Array) -> None:
        turning = "rotation" in self.invariant_to
        angle = cv2.minAreaRect(border)[2] if turning else 0
        aligned = cv2.transform(np.float32(border[None]), cv2.getRotationMatrix2D((0, 0), angle, 1))
        across, down = aligned[0].T
        low = np.array([across.min(), down.min()])
        sides = np.maximum((across.max(), down.max()) - low, 1)
        canvas = np.zeros((_CANVAS, _CANVAS), np.uint8)
        # In sixteenths of a pixel.
        corners = ((aligned - low) * (16 * (_CANVAS - 1) / sides) + 0.5).astype(np.int32)
        cv2.fillPoly(canvas, corners, 1, shift=4)
        numbers, mirroring = into.reshape(-1, self.order), "mirror" in self.invariant_to
        write_shape_numbers(cv2.integral(canvas), sides[0] / sides[1], turning, mirroring, numbers)

    def _compare(self, A: Array, B: Array, needed: Flags) -> Matrix:
        # The digits are 0, 1 and 3, and forty of them fit in 64 bits as a number in base 3.
        places = 3 ** np.arange(self.order, dtype=np.uint64)
        a, b = (each.reshape(len(each), -1, self.order).transpose(1, 0, 2) for each in (A, B))
        similarity = np.full(needed.shape, 2, np.uint8)
        for order, ours, theirs in zip(range(4, self.order + 1, 2), a, b):
            one, other = (digits.clip(0, 2).astype(np.uint64) @ places for digits in (ours, theirs))
            one[ours[:, 0] == END] = np.iinfo(np.uint64).max
            np.putmask(similarity, one[:, None] == other, order)
        return np.where(similarity == self.order, 0, 1 / similarity.astype(np.float32))
