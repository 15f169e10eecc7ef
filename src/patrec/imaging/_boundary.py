"""Tracing and resampling outlines. A point is x + jy, with y upward: column − j · row."""

import cv2
import numpy as np

from patrec.arrays import Array, Image
from patrec.compiled import kernel


def as_masks(fill: Array) -> Array:
    """Segmented images as they are, and grey ones split at mid-grey: 0 or 1 as uint8."""
    return fill if fill.dtype == np.uint8 else (fill > 0.5).view(np.uint8)


def border_pixels(mask: Image) -> Array:
    """The (column, row) of each pixel round the largest part, anticlockwise; none if blank."""
    parts, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    if len(parts) < 2:
        return parts[0][:, 0] if parts else np.empty((0, 2), np.int32)
    # The traced line runs through pixel centres, so half of each border pixel lies outside it.
    return max(parts, key=lambda part: cv2.contourArea(part) + len(part) / 2)[:, 0]


def outlines(masks: Array, count: int) -> Array:
    """Shape (n, count): points at equal steps round each mask's largest part, or NaN."""
    return np.array([resampled(border_pixels(mask), count) for mask in masks])


@kernel
def resampled(pixels: Array, count: int) -> Array:
    """`count` points at equal steps along a closed chain of (column, row) pixels."""
    n = len(pixels)
    points, steps = np.empty(n + 1, np.complex128), np.empty(n)
    for i in range(n):
        # Averaging neighbours removes the staircase, which is longer at some angles than others.
        before, at, after = pixels[i - 1], pixels[i], pixels[i + 1 if i + 1 < n else 0]
        x, y = before[0] + 2 * at[0] + after[0], before[1] + 2 * at[1] + after[1]
        points[i] = complex(x / 4, -y / 4)
    points[n] = points[0]
    length = 0.0
    for i in range(n):
        step = points[i + 1] - points[i]
        steps[i] = np.sqrt(step.real**2 + step.imag**2)
        length += steps[i]
    out = np.empty(count, np.complex128)
    i, passed = 0, 0.0
    for k in range(count):
        if length == 0:
            out[k] = complex(np.nan, np.nan)
            continue
        while i < n - 1 and passed + steps[i] <= k * length / count:
            passed += steps[i]
            i += 1
        along = (k * length / count - passed) / steps[i]
        out[k] = points[i] + (points[i + 1] - points[i]) * along
    return out
