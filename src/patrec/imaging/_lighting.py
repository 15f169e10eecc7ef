"""Evening out the light on an image's background."""

from functools import cache
from math import sqrt

import cv2
import numpy as np

from patrec.arrays import Flags, Image, Matrix, Vector

_CELLS = 16
_RIM = np.pad(np.zeros((_CELLS - 2,) * 2, bool), 1, constant_values=True).ravel()
# How many of the terms of `_surfaces` make a plane, a quadratic and a quartic.
_PLANE, _QUADRATIC, _QUARTIC = 3, 6, 15


def evenly_lit(grey: Image, noise: float) -> tuple[Image, float]:
    """The image as it would be on an even background, and how much its background varied."""
    step = min(grey.shape) // (4 * _CELLS) // 4 + 1
    if min(grey.shape) < 2 * _CELLS:
        return grey, 0.0
    sample = grey[::step, ::step]
    cells = cv2.resize(sample, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA).ravel()
    scatter = noise * _CELLS / sqrt(sample.size) + 1e-3 * float(cells.max() - cells.min())
    unevenness = _spread(cells[_RIM])
    if unevenness <= 1.5 * scatter:
        return grey, 0.0
    weights, misfit = _background(cells.astype(float), scatter)
    # What no smooth surface explains is an object that lies on the border.
    if misfit > max(0.3 * unevenness, 1.3 * scatter):
        return grey, 0.0
    fine = (_surfaces(4 * _CELLS) @ weights).reshape(4 * _CELLS, -1).astype(np.float32)
    light, level = cv2.resize(fine, grey.shape[::-1]), fine.mean()
    # Light multiplies. But a dark background says too little about it to divide by.
    if cells.mean() < level and fine.min() > 0.15 * level > 0:
        return grey * (level / light), float(np.ptp(fine))
    return grey - light + level, float(np.ptp(fine))


def _spread(values: Vector) -> float:
    """The deviation, judged by the narrowest range that holds half of the values."""
    ordered, half = np.sort(values), len(values) // 2
    return float((ordered[half:] - ordered[: len(values) - half]).min() / 1.2)


def _background(cells: Vector, scatter: float) -> tuple[Vector, float]:
    """A surface through the rim's cells, grown over all that agree with it; and its misfit."""
    surfaces, inside = _surfaces(_CELLS), _RIM
    for terms in (_PLANE, *[_QUADRATIC] * 4, *[_QUARTIC] * 3):
        weights = _fitted(surfaces[:, :terms], cells, inside)
        errors = abs(cells - surfaces[:, :terms] @ weights)
        misfit = 1.48 * float(np.sort(errors[_RIM])[_RIM.sum() // 2])
        inside = errors < 2.5 * max(misfit, scatter)
        if terms == _PLANE:
            inside &= _RIM
    return weights, misfit


def _fitted(surfaces: Matrix, cells: Vector, inside: Flags) -> Vector:
    # The higher terms are held back, so that the surface stays calm behind the object.
    stiffness = np.where(np.arange(surfaces.shape[1]) < _QUADRATIC, 1e-6, 0.02)
    known = surfaces[inside]
    return np.linalg.solve(known.T @ known + np.diag(stiffness), known.T @ cells[inside])


@cache
def _surfaces(side: int) -> Matrix:
    """The powers xⁱyʲ up to the fourth degree, by degree, as columns over a square grid."""
    y, x = (np.indices((side, side)).reshape(2, -1) + 0.5) * 2 / side - 1
    return np.column_stack([x**i * y ** (n - i) for n in range(5) for i in range(n + 1)])
