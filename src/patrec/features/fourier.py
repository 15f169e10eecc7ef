"""Fourier descriptors of the outline."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Matrix
from patrec.features._radial import invariants
from patrec.features.base import InvariantDescriptor
from patrec.imaging import Shapes, as_masks, outlines


@dataclass(eq=False, repr=False)
class Fourier(InvariantDescriptor):
    """|c_k| of the outline x + jy by arc length, over its RMS radius; k = −K … K without 0."""

    scaling_power = 0.5

    harmonics: Annotated[int, Field(ge=1, le=256, description="The highest |k|, K.")] = 16

    def _describe(self, shapes: Shapes) -> Matrix:
        spectra = np.fft.fft(outlines(as_masks(shapes.fill), max(128, 8 * self.harmonics)))
        spectra /= np.linalg.norm(spectra[:, 1:], axis=1, keepdims=True)
        k = np.delete(np.arange(-self.harmonics, self.harmonics + 1), self.harmonics)
        # Against the phase of c_1, a term forgets where the tracing began. It then turns with the
        # object 1 − k times as fast, like a moment of that harmonic.
        terms = spectra[:, k] * np.exp(-1j * k * np.angle(spectra[:, 1:2]))
        moments = np.where(k > 1, terms.conj(), terms)
        return self._with_size(invariants(moments, abs(1 - k), self.invariant_to), shapes)
