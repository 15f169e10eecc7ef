"""What a viewer does with a file's transparency and orientation."""

import cv2
import numpy as np

from patrec.arrays import Image
from patrec.imaging.grey import as_grey


def on_backdrop(colours: Image, alpha: Image, premultiplied: bool = False) -> Image:
    """One or three channels on white, unless they are drawn in white and would vanish there."""
    colours = np.ascontiguousarray(colours if colours.shape[2] == 3 else colours[..., 0])
    # Deep files may use only a part of their type's range.
    whites = (1,) * (alpha.dtype.kind == "f") + (255, 4095, 65535, alpha.max())
    opaque = next(white for white in whites if white >= alpha.max())
    if alpha.min() == opaque:
        return colours
    opacity = np.divide(alpha, opaque, dtype=np.float32)
    opacity = cv2.merge([opacity] * 3) if colours.ndim == 3 else opacity
    on_black = colours.astype(np.float32) if premultiplied else colours * opacity
    on_white = on_black + np.float32(opaque) * (1 - opacity)
    shown = on_white if as_grey(on_white).min() < 239.5 / 255 * opaque else on_black
    return shown if colours.dtype.kind == "f" else np.rint(shown).astype(colours.dtype)


def upright(image: Image, orientation: int) -> Image:
    """By the orientation's number in TIFF and EXIF, 1 to 8."""
    image = image.swapaxes(0, 1) if orientation in (5, 6, 7, 8) else image
    image = image[::-1] if orientation in (3, 4, 7, 8) else image
    return np.ascontiguousarray(image[:, ::-1] if orientation in (2, 3, 6, 7) else image)
