"""Moving or hiding the object of a float image, against the image's own background."""

import cv2
import numpy as np

from patrec.arrays import Image, Vector
from patrec.imaging.grey import as_grey, rim

# Whatever differs from the background by this share of the greatest contrast stays in the frame.
_FAINTEST = 0.1
_MARGIN = 1.0


def posed(image: Image, degrees: float, scale: float, shift: Vector) -> Image:
    """Turned and scaled about the object, then shifted by (x, y), as far as the frame allows."""
    background = np.median(rim(image), axis=0)
    figure = image - background
    contrast = abs(as_grey(figure))
    parts, _ = cv2.findContours(
        (contrast > _FAINTEST * contrast.max()).view(np.uint8),
        cv2.RETR_EXTERNAL,
        cv2.CHAIN_APPROX_SIMPLE,
    )
    if not parts:
        return image
    corners, frame = np.concatenate(parts)[:, 0].astype(float), np.array(image.shape[1::-1])
    centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    turned = (corners - centre) @ turn.T
    # A pixel reaches past its centre, and interpolation spreads it further.
    low, high = turned.min(axis=0) - _MARGIN, turned.max(axis=0) + _MARGIN
    scale = min(scale, *(frame / (high - low)))
    place = np.clip(centre + shift, -0.5 - scale * low, frame - 0.5 - scale * high)
    if scale < 0.6:
        # Or thin parts would fall between the samples.
        figure = cv2.GaussianBlur(figure, (0, 0), 0.35 / scale)
    placing = np.column_stack([scale * turn, place - scale * turn @ centre])
    return cv2.warpAffine(figure, placing, frame.tolist()) + background


def occluded(image: Image, share: float, degrees: float) -> Image:
    """With the background drawn over this share of the object, from the given direction."""
    background = np.median(rim(image), axis=0)
    rows, columns = np.ogrid[: image.shape[0], : image.shape[1]]
    depth = rows * np.sin(np.radians(degrees)) - columns * np.cos(np.radians(degrees))
    layers = (4 * (depth - depth.min())).astype(np.intp)
    # Squared contrast weighs the object, and hardly the grain of the background.
    hidden = np.cumsum(np.bincount(layers.ravel(), np.square(as_grey(image - background)).ravel()))
    covered = image.copy()
    covered[(hidden <= share * hidden[-1])[layers]] = background
    return covered
