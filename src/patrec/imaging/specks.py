"""Telling an object's parts from specks."""

import cv2
import numpy as np

from patrec.arrays import Image
from patrec.compiled import kernel

# A part smaller than this share of the largest is a speck.
_SPECK_SHARE = 0.03


def without_specks(ink: Image, level: float, least_peak: float = 0) -> Image:
    """The mask, 0 or 1 as uint8, of the real parts of what lies above the level."""
    mask = (ink > np.float32(level)).view(np.uint8)
    count, parts = cv2.connectedComponents(mask)
    if count > 2:
        _drop_specks(mask, parts, count, ink, float(least_peak))
    return mask


@kernel
def _drop_specks(mask: Image, parts: Image, count: int, ink: Image, least_peak: float) -> None:
    """Keep the largest part, and those neither tiny beside it nor faint enough to be noise."""
    areas, peaks, filled = np.zeros(count), np.zeros(count), np.zeros(len(mask), np.bool_)
    for y in range(len(mask)):
        filled[y] = mask[y].sum() > 0
        for x in range(mask.shape[1] if filled[y] else 0):
            if mask[y, x]:
                part = np.uint32(parts[y, x])
                areas[part], peaks[part] = areas[part] + 1, max(peaks[part], ink[y, x])
    kept = (areas >= _SPECK_SHARE * areas.max()) & (peaks >= least_peak)
    kept[areas.argmax()] = True
    for y in range(len(mask)):
        for x in range(mask.shape[1] if filled[y] else 0):
            mask[y, x] = kept[np.uint32(parts[y, x])]
