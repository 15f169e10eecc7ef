"""Polygons along an outline: fitting one, and casting rays at one. A corner is column − j · row."""

import cv2
import numpy as np

from patrec.arrays import Array, Matrix
from patrec.compiled import kernel

# In pixels: a shorter side across a corner is only that corner, blunted by the pixel grid.
_BLUNT = 5.25
# In tolerances: a corner this near to the line between its neighbours is none.
_FLAT = 1.5


def polygon(pixels: Array, tolerance: float, most: int) -> Array:
    """At most `most` corners that keep near a closed chain of (column, row) pixels."""
    split = cv2.approxPolyDP(pixels, tolerance, True).astype(float).view(complex).ravel().conj()
    return _pruned(_sharpened(split), _FLAT * tolerance, most)


@kernel
def _sharpened(corners: Array) -> Array:
    count, kept = len(corners), np.ones(len(corners), np.bool_)
    for i in range(count if count > 4 else 0):
        before, after = corners[i - 1] - corners[i - 2], corners[(i + 1) % count] - corners[i]
        # Round the end of a thin bar the outline turns back, and both corners are real.
        turns_back = (before * after.conjugate()).real < -0.5 * abs(before) * abs(after)
        if kept[i - 2] and kept[i] and abs(corners[i] - corners[i - 1]) < _BLUNT and not turns_back:
            corners[i], kept[i - 1] = (corners[i] + corners[i - 1]) / 2, False
    return corners[kept]


@kernel
def _pruned(corners: Array, tolerance: float, most: int) -> Array:
    """Douglas and Peucker's splitting leaves corners along straight sides; drop the flattest."""
    count = len(corners)
    while count > 3:
        flattest, least = 0, np.inf
        for i in range(count):
            before = corners[i - 1 if i else count - 1]
            chord, arm = corners[i + 1 if i + 1 < count else 0] - before, corners[i] - before
            along = (arm * chord.conjugate()).real / max((chord * chord.conjugate()).real, 1)
            # From the chord's nearest point, so the tip of a thin spike stays.
            away = arm - chord * min(max(along, 0), 1)
            if away.real**2 + away.imag**2 < least:
                flattest, least = i, away.real**2 + away.imag**2
        if least > tolerance**2 and count <= most:
            break
        count -= 1
        for i in range(flattest, count):
            corners[i] = corners[i + 1]
    return corners[:count]


@kernel
def furthest_crossings(points: Array, bearings: Matrix, rays: int) -> Matrix:
    """For each closed polygon and ray, the furthest crossing, or 0 where the ray misses it."""
    radii = np.zeros((len(points), rays))
    directions = np.empty(rays, np.complex128)
    for ray in range(rays):
        directions[ray] = complex(-np.sin(2 * np.pi * ray / rays), np.cos(2 * np.pi * ray / rays))
    for n in range(len(points)):
        if np.isnan(bearings[n, 0]):
            continue
        for i in range(points.shape[1]):
            a, b = points[n, i - 1], points[n, i]
            one, other = (
                bearings[n, i - 1] * rays / (2 * np.pi),
                bearings[n, i] * rays / (2 * np.pi),
            )
            low, high = min(one, other), max(one, other)
            if high - low > rays / 2:
                low, high = high - rays, low
            for ray in range(int(np.ceil(low)), int(np.floor(high)) + 1):
                across = (directions[ray].conjugate() * (b - a)).imag
                if abs(across) > 1e-9:
                    radii[n, ray] = max(radii[n, ray], (a.conjugate() * b).imag / across)
    return radii
