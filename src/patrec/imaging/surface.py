"""The colours of an object or a frame, at one size and in one perceptual space."""

from math import sqrt
from typing import NamedTuple

import cv2
import numpy as np

from patrec.arrays import Flags, Image
from patrec.imaging.grey import reduced, resized


class Surface(NamedTuple):
    # (height, width, 3): CIE L* from 0 to 100, a* and b*.
    lab: Image
    inside: Flags


def surface(image: Image, size: int, fill: Image | None = None, pixel: int = 1) -> Surface:
    """The frame, or the box about a mask whose pixels are `pixel` wide, on size² pixels."""
    if fill is not None:
        left, top, width, height = cv2.boundingRect(fill)
        fill = fill[top : top + height, left : left + width]
        image = image[top * pixel : (top + height) * pixel, left * pixel : (left + width) * pixel]
    # Whole blocks are much quicker to average.
    image = reduced(image, max(int(sqrt(image.shape[0] * image.shape[1]) / size / 2), 1))
    factor = size / sqrt(image.shape[0] * image.shape[1])
    if fill is None:
        lab = _lab(resized(image, factor))
        return Surface(lab, np.ones(lab.shape[:2], bool))
    weights = cv2.resize(fill.astype(np.float32), image.shape[1::-1], interpolation=cv2.INTER_AREA)
    cover = resized(weights, factor)
    inside = cover > cover.max() / 2
    # Weighted, so that resampling mixes no background into the edge.
    planes = [
        resized(each * weights, factor) / np.maximum(cover, 1e-9) for each in cv2.split(image)
    ]
    lab = _lab(cv2.merge(planes))
    # Filters reach past the outline, where they must not meet the background.
    lab[~inside] = cv2.mean(lab, inside.view(np.uint8))[:3]
    return Surface(lab, inside)


def _lab(image: Image) -> Image:
    colours = cv2.merge([image] * 3) if image.ndim == 2 else image
    lab = cv2.cvtColor(colours, cv2.COLOR_RGB2Lab)
    # OpenCV's tables leave grey a trace of colour, which scaling would magnify.
    red, green, blue = cv2.split(colours)
    lab[..., 1:] *= ((red != green) | (green != blue))[..., None]
    return lab
