"""What the descriptors that code an outline as symbols share."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Array, Flags, Matrix
from patrec.features.base import InvariantDescriptor, Matcher
from patrec.imaging import Shapes, as_masks, border_pixels

# Fills a description after a string's last symbol.
END = -1


@dataclass(eq=False, repr=False, kw_only=True)
class OutlineCode(InvariantDescriptor, Matcher):
    """Symbols say nothing of size. If it counts, the log of the ratio adds to the distance."""

    def _describe(self, shapes: Shapes) -> Matrix:
        borders = [border_pixels(mask) for mask in as_masks(shapes.fill)]
        codes = np.full((len(borders), self._width), np.nan, np.float32)
        for code, border in zip(codes, borders):
            if len(border) > 1:
                code[:] = END
                self._encode(border, code)
        return self._with_size(codes, shapes)

    def _distances(self, A: Array, B: Array, needed: Flags) -> Matrix:
        a, b = (np.nan_to_num(each[:, : self._width], nan=END).astype(np.int8) for each in (A, B))
        found = self._compare(a, b, needed)
        return found if "scale" in self.invariant_to else found + abs(A[:, -1:] - B[:, -1])

    @property
    def _width(self) -> int:
        raise NotImplementedError

    def _encode(self, border: Array, into: Array) -> None:
        raise NotImplementedError

    def _compare(self, A: Array, B: Array, needed: Flags) -> Matrix:
        raise NotImplementedError
