"""An object on a fine and on a coarse square, centred and at a standard size."""

from typing import NamedTuple

import cv2
import numpy as np

from patrec.arrays import Image, Matrix, Vector
from patrec.imaging import square_images

FINE, COARSE = 96, 32
# Half the width of the squares, in root-mean-square radii of the object.
_REACH = 2.8


class Frame(NamedTuple):
    # The centre's row and column, and half the width.
    pose: Vector
    # From a place on the square to where it is sampled, if proportions are evened out.
    stretch: Matrix | None


def frame_of(moments: Vector, squash: float) -> Frame:
    """From `central_moments`. With `squash` at 1 the object becomes as wide as it is long."""
    area, row, column, u20, u11, u02 = moments[:6]
    variances, axes = np.linalg.eigh(np.array([[u20, u11], [u11, u02]]) / area + np.eye(2) / 12)
    pose = np.array([row, column, _REACH * np.sqrt(variances.sum())])
    if not squash:
        return Frame(pose, None)
    factors = variances ** (squash / 2)
    factors *= np.sqrt(np.sum(variances / factors**2) / variances.sum())
    return Frame(pose, axes * factors @ axes.T)


def squares_of(image: Image, frame: Frame) -> dict[str, Matrix]:
    square = square_images(image[None], frame.pose[None], 2 * FINE)[0]
    if frame.stretch is not None:
        middle = np.full(2, FINE - 0.5)
        sampling = np.column_stack([frame.stretch, middle - frame.stretch @ middle])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        square = cv2.warpAffine(square, sampling, square.shape, flags=flags)
    fine = _shrunk(square, FINE)
    return {"fine": fine, "coarse": _shrunk(cv2.GaussianBlur(fine, (7, 7), 1.3), COARSE)}


def _shrunk(square: Matrix, side: int) -> Matrix:
    """With an empty border, which stands for all that lies outside."""
    small = cv2.resize(square, (side, side), interpolation=cv2.INTER_AREA)
    small[0] = small[-1] = small[:, 0] = small[:, -1] = 0
    return small


def apart_from_noise(square: Matrix, mask: Matrix) -> tuple[Matrix, float, float]:
    """The square near the object, and the object's and the noise's shares of its energy there."""
    if square is mask:
        return square, float(np.sum(square**2)), 0.0
    near = cv2.blur(mask, (len(mask) // 9 | 1,) * 2) > 0.03 * mask.max()
    far = square[~near & (square != 0)]
    noise = np.sum(far**2) / max(len(far), 1) * near.sum()
    least = np.sum(square * mask) ** 2 / np.sum(mask**2)
    return square * near, max(np.sum(square[near] ** 2) - noise, least), noise
