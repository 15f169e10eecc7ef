"""Finding the object by its colour as well as its brightness."""

import cv2
import numpy as np

from patrec.arrays import Flags, Image, Matrix, Vector
from patrec.imaging._chroma import chromaticities, distances_to
from patrec.imaging._levels import histogram, two_levels, without_specks
from patrec.imaging.grey import rim
from patrec.imaging.segmentation import Found

# Distances in chromaticity, where pure red lies 0.66 from grey: the least that is a colour of its
# own, the most between two shades of one background, and the most that white takes on in lamplight.
_FAINTEST, _SHADES, _TINT = 0.03, 0.1, 0.1
# As a share of the background's brightness.
_DEEPEST_SHADOW = 0.4
_BLACK = 0.1
_STRETCHES = 8


def with_colour(colours: Image, grey: Image, by_brightness: Found) -> Found:
    """What differs from the border in colour, and what differs in brightness and is no shadow.

    Where colour shows nothing clearly, brightness decides alone.
    """
    # Black has no colour to differ from, and shows no shadow.
    if np.median(rim(colours), axis=0).max() < _BLACK:
        return by_brightness
    chroma = chromaticities(cv2.medianBlur(colours, 3))
    backdrop = np.median(rim(chroma), axis=0)
    away = distances_to(chroma, _palette(chroma, backdrop))
    if (farthest := float(away.max())) < _FAINTEST:
        return by_brightness
    low, high = two_levels(histogram(away, 0.0, farthest))
    scatter = float(np.quantile(rim(away), 0.8))
    if high < max(_FAINTEST, 4 * scatter):
        return by_brightness
    level = np.clip(3 * scatter, low + 0.25 * (high - low), (low + high) / 2)
    coloured = without_specks(away, level, high)
    # Colour bleeds, so brightness draws the finer outline where the two agree.
    beyond = coloured > cv2.dilate(by_brightness.fill, _square(max(grey.shape) // 400 * 2 + 7))
    if np.count_nonzero(beyond) < 0.01 * np.count_nonzero(coloured):
        coloured &= by_brightness.fill
    neutral = bool(np.hypot(*backdrop) < _TINT)
    both = coloured | _unshadowed(by_brightness.fill, coloured, grey, away / level, neutral)
    return Found(without_specks(both.astype(np.float32), 0.5))


def _palette(chroma: Image, backdrop: Vector) -> Matrix:
    """The shades of the background, such as a wall's and a table's, from parts of the border."""
    sides = [chroma[:1], chroma[-1:], chroma[:, :1], chroma[:, -1:]]
    shades = np.concatenate(
        [
            cv2.resize(s.reshape(1, -1, 2), (_STRETCHES, 1), None, 0, 0, cv2.INTER_AREA)
            for s in sides
        ]
    )
    # An object that lies on the border seldom shows the same colour straight across the frame.
    across = np.linalg.norm(shades - shades[[1, 0, 3, 2]], axis=2) < _FAINTEST
    near = np.linalg.norm(shades - backdrop, axis=2) < np.where(across, _SHADES, _FAINTEST)
    return np.vstack([backdrop, shades[near]])


def _unshadowed(fill: Image, coloured: Image, grey: Image, away: Image, neutral: bool) -> Flags:
    """The parts of `fill` beside what is `coloured` that are neither shadow nor background."""
    rest = fill & (1 - coloured)
    count, parts = cv2.connectedComponents(rest)

    def means(values: Image, where: Flags) -> Vector:
        sums = np.bincount(inside := parts[where], values[where], count)
        return sums / np.maximum(np.bincount(inside, minlength=count), 1)

    areas = np.bincount(parts[rest > 0], minlength=count)
    kept = means(away, rest > 0) > 0.5
    # Colour found only a mark on the object.
    kept |= (areas > 2 * np.count_nonzero(coloured)) & ~np.isin(np.arange(count), rim(parts))
    # A shadow falls to one side, and does not surround what casts it.
    around = np.bincount(parts[cv2.dilate(coloured, _square(3)) > coloured], minlength=count)
    kept |= around > 0.75 * around.sum()
    # A grey part has the colour of white paper, as a shadow has, but its edge is sharp.
    edge, reach = rest > cv2.erode(fill | coloured, _square(3)), max(grey.shape) // 200 + 1
    near, far = (
        means(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _square(2 * each + 1)), edge)
        for each in (reach, 3 * reach)
    )
    deep = means(grey, rest > 0) < _DEEPEST_SHADOW * np.median(rim(grey))
    kept |= (near >= 0.7 * far) & (neutral | deep)
    kept[parts[:: len(parts) - 1 or 1, :: parts.shape[1] - 1 or 1]] = kept[0] = False
    return np.asarray(kept[parts])


def _square(side: int) -> Image:
    return np.ones((side, side), np.uint8)
