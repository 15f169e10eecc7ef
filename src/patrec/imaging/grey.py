"""Grey values and canvases."""

import cv2
import numpy as np

from patrec.arrays import Array, Image


def as_float(image: Image) -> Image:
    """Float32 values on which the full range of an 8-bit or 16-bit image is 0 to 1."""
    if image.dtype in (np.uint8, np.uint16):
        return image * np.float32(1 / np.iinfo(image.dtype).max)
    return np.ascontiguousarray(image, np.float32)


def as_grey(image: Image) -> Image:
    """The brightness of an RGB image, in its own range."""
    if image.ndim != 3 or image.shape[2] != 3:
        return image
    known = image.dtype in (np.uint8, np.uint16)
    return cv2.cvtColor(image if known else as_float(image), cv2.COLOR_RGB2GRAY)


def rim(image: Image) -> Array:
    """The border's pixels, with the corners weighing as much as the sides.

    A tightly cropped object may cover most of the sides, but seldom the corners.
    """
    height, width = image.shape[:2]
    corners = image[:: height - 1 or 1, :: width - 1 or 1].reshape(-1, *image.shape[2:])
    copies = corners.repeat((height + width) // 2 * 4 // len(corners), axis=0)
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1], copies])


def resized(image: Image, factor: float) -> Image:
    height, width = (max(1, round(side * factor)) for side in image.shape[:2])
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_LINEAR
    return cv2.resize(image, (width, height), interpolation=method)


def sparse_sample(image: Image, side: int) -> Image:
    """As floats, enough pixels to judge it at this size. It spares a pass over a large picture."""
    step = max(max(image.shape[:2]) // (4 * side), 1)
    return as_float(image[::step, ::step])


def within(image: Image, side: int) -> Image:
    """Shrunk if it is longer than this."""
    return resized(image, min(side / max(image.shape[:2]), 1))


def reduced(image: Image, step: int) -> Image:
    """As floats, the means of blocks of step × step pixels."""
    if step == 1:
        return as_float(image)
    height, width = (max(side // step, 1) for side in image.shape[:2])
    blocks = image[: height * step, : width * step]
    # Faint 8-bit values, such as a mask of 0 and 1, would be lost in rounding.
    if blocks.dtype != np.uint8 or blocks.max() < 64:
        blocks = as_float(blocks)
    return as_float(cv2.resize(blocks, (width, height), interpolation=cv2.INTER_AREA))


def on_canvas(image: Image, size: int) -> Image:
    """Fit an image onto a square of its own background, leaving a margin of 1/32 all round."""
    fitted = resized(image, (size - size // 32 * 2) / max(image.shape[:2]))
    border = np.sort(rim(image), axis=0)
    canvas = np.full((size, size, *image.shape[2:]), border[len(border) // 2], image.dtype)
    top, left = ((size - side) // 2 for side in fitted.shape[:2])
    canvas[top : top + fitted.shape[0], left : left + fitted.shape[1]] = fitted
    return canvas
