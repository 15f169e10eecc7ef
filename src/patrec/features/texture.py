"""Texture: how colours vary from place to place."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from scipy.special import entr

from patrec.arrays import Flags, Image, Vector
from patrec.features._patterns import binary_patterns, co_occurrences, detail_moments
from patrec.features.surface import SurfaceDescriptor
from patrec.imaging import Surface

_RADII = 1, 2, 4, 8
_LEVELS = 16
_SQUARED_GAPS = np.subtract.outer(np.arange(_LEVELS), np.arange(_LEVELS)) ** 2
# In units of L*a*b*: a difference that is only rounding, and one that is too faint to see.
_ROUNDING, _FAINT = 0.02, 0.5


@dataclass(eq=False, repr=False)
class Texture(SurfaceDescriptor):
    """Local binary patterns, co-occurrence statistics and wavelet energies, at several scales.

    After Ojala et al. (2002), Haralick et al. (1973) and Starck & Murtagh (1994).
    """

    def _measure(self, seen: Surface) -> Vector:
        inside, parts = seen.inside, []
        light, a, b = (_smoothings(plane) for plane in cv2.split(seen.lab))
        mean, deviation = (each.item() for each in cv2.meanStdDev(light[0], mask=inside.view("u1")))
        contrast = deviation + _FAINT
        levels = np.clip((light[0] - mean) * (3 / contrast) + _LEVELS / 2, 0, _LEVELS - 1)
        for scale, radius in enumerate(_RADII):
            margins = [(light, _ROUNDING), (light, 0.15 * contrast)]
            # Cameras keep no colour as fine as one pixel.
            margins += [(a, _FAINT), (b, _FAINT)] * (radius > 1)
            parts += [np.sqrt(binary_patterns(p[scale], inside, radius, m)) for p, m in margins]
            parts.append(_haralick(levels.astype(np.uint8), inside, radius))
        for planes in (light, a, b):
            parts += [_energy(fine - coarse, inside) for fine, coarse in pairwise(planes)]
        return np.concatenate(parts)


def _smoothings(plane: Image) -> list[Image]:
    """The plane, ever smoother. Their differences are the bands of the à trous wavelet."""
    planes = [plane]
    for gap in (*_RADII, 2 * _RADII[-1]):
        spline = np.zeros(4 * gap + 1, np.float32)
        spline[::gap] = np.array([1, 4, 6, 4, 1]) / 16
        planes.append(cv2.sepFilter2D(planes[-1], -1, spline, spline) if plane.any() else plane)
    return planes


def _haralick(levels: Image, inside: Flags, distance: int) -> Vector:
    """Log contrast, homogeneity and entropy: their means and ranges over four directions."""
    shares = co_occurrences(levels, inside, distance, _LEVELS)
    terms = np.array([shares * _SQUARED_GAPS, shares / (1 + _SQUARED_GAPS), entr(shares)])
    found = terms.sum(axis=(2, 3))
    found[0] = np.log(found[0] + 0.01)
    return np.concatenate([found.mean(axis=1), np.ptp(found, axis=1)])


def _energy(band: Image, inside: Flags) -> Vector:
    """How strong a band is, how far it gathers in spots, and whether those are light or dark."""
    size, square, cube = detail_moments(band, inside)
    size, root = size + _ROUNDING, np.sqrt(square) + _ROUNDING
    return np.array([np.log(size), np.log(root / size), np.arcsinh(cube / root**3)])
