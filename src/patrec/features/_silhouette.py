"""An object as one piece at a standard size, as it is and without its finest detail."""

import cv2
import numpy as np

from patrec.arrays import Image
from patrec.imaging import border_pixels

# The standard root-mean-square radius, and the radius of the detail, in pixels.
RADIUS, _DETAIL = 48, 4
_MOST_PARTS = 30


def silhouettes(mask: Image, radius: float) -> tuple[Image, Image]:
    """`radius` is the mask's own. The second has cracks filled and whiskers removed."""
    exact = _joined(_standard(mask, RADIUS / radius))
    closed = _shrunk(_grown(exact)) | exact
    solid = filled(closed)
    body = _grown(_shrunk(solid)) & closed
    # An object that is all whiskers, like a wire, keeps them.
    return exact, _joined(body) if 2 * body.sum() > closed.sum() else closed


def filled(mask: Image) -> Image:
    """The largest part, without its holes."""
    return cv2.fillPoly(np.zeros_like(mask), [border_pixels(mask)], (1,))


def _standard(mask: Image, zoom: float) -> Image:
    left, top, width, height = cv2.boundingRect(mask)
    grey = np.pad(mask[top : top + height, left : left + width] * np.uint8(255), 1 + int(1 / zoom))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=method)
    # A line that has become thinner than a pixel must not vanish.
    level = min(100, 150 * zoom, grey.max() // 2)
    return np.pad(grey > level, _DETAIL + 2).view(np.uint8)


def _grown(mask: Image) -> Image:
    return 1 - _shrunk(1 - mask)


def _shrunk(mask: Image) -> Image:
    offsets = np.arange(-_DETAIL, _DETAIL + 1)
    return cv2.erode(mask, (np.hypot(offsets, offsets[:, None]) <= _DETAIL).view(np.uint8))


def _joined(mask: Image) -> Image:
    """With the shortest bridges that make one piece of the larger parts."""
    found, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if len(found) == 1:
        return mask
    parts = sorted(found, key=len, reverse=True)[:_MOST_PARTS]
    main, *others = (
        part[:: len(part) // 100 + 1, 0] @ [1, 1j]
        for part in parts
        if len(part) >= len(parts[0]) / 30
    )
    joined = mask.copy()
    while others:
        gaps = [abs(main[:, None] - other) for other in others]
        nearest = int(np.argmin([gap.min() for gap in gaps]))
        here, there = np.unravel_index(gaps[nearest].argmin(), gaps[nearest].shape)
        start, end = ((int(z.real), int(z.imag)) for z in (main[here], others[nearest][there]))
        cv2.line(joined, start, end, (1,), 2)
        main = np.append(main, others.pop(nearest))
    return joined
