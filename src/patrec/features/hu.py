"""Hu's moment invariants."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from patrec.arrays import Array, Matrix
from patrec.features._radial import invariants
from patrec.features.base import Invariances, InvariantDescriptor
from patrec.imaging import Shapes

_TINY = 1e-30


@dataclass(eq=False, repr=False)
class Hu(InvariantDescriptor):
    """The seven invariants of the second and third moments (Hu 1962)."""

    scaling_power = 0.5

    form: Annotated[
        Literal["root", "raw", "log"],
        Field(
            description="`root` brings each invariant to the first degree and is continuous at 0, "
            "`raw` is φ itself, and `log` is |ln|φ||."
        ),
    ] = "root"
    # As Hu defined it, the seventh changes sign in a mirror.
    invariant_to: Invariances = field(default=("rotation", "scale"), kw_only=True)

    def _describe(self, shapes: Shapes) -> Matrix:
        area, _, _, u20, u11, u02, u30, u21, u12, u03 = shapes.moments.T
        # Complex moments turn with the object, and each invariant is a product that does not.
        c11 = (u20 + u02) / area**2
        c20 = (u20 - u02 + 2j * u11) / area**2
        c30 = (u30 - 3 * u12 + 1j * (3 * u21 - u03)) / area**2.5
        c21 = (u30 + u12 + 1j * (u21 + u03)) / area**2.5
        if "rotation" in self.invariant_to:
            phi = self._products(c11, c20, c30, c21)
        else:
            moments = np.column_stack([c11, c20, c30, c21])
            phi = invariants(moments, np.array([0, 2, 3, 1]), self.invariant_to)
        return self._with_size(abs(np.log(abs(phi) + _TINY)) if self.form == "log" else phi, shapes)

    def _products(self, c11: Array, c20: Array, c30: Array, c21: Array) -> Matrix:
        skew, lean = c30 * c21.conj() ** 3, c20 * c21.conj() ** 2
        sizes = np.abs([c20, c30, c21])
        if self.form == "root":
            # The root of the modulus alone: rounding noise in the phase is not magnified.
            skew, lean = (
                skew / (abs(skew) + _TINY) ** (3 / 4),
                lean / (abs(lean) + _TINY) ** (2 / 3),
            )
        else:
            sizes **= 2
        handed = abs(skew.imag) if "mirror" in self.invariant_to else skew.imag
        return np.column_stack([c11, *sizes, skew.real, lean.real, handed])
