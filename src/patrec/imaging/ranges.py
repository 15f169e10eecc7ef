"""Which stored values are black and white, so that all pictures share one grey scale."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

import cv2
import numpy as np

from patrec.arrays import Image, Vector

GreyRange: TypeAlias = tuple[float, float]
# By the pictures' `storage`.
GreyRanges: TypeAlias = dict[str, GreyRange]

# A range that the user gave, which holds for all but 8-bit pictures.
STATED = "stated"
_CAMERA_BITS, _USUAL_BITS = (8, 10, 12, 14, 16), (8, 12, 16)
# Values so many times past a range were stored in another way.
_FAR = 4
# Fewer evenly spaced values may be a drawing's, and say nothing of the depth.
_FEWEST_LEVELS = 20


def storage(image: Image) -> str:
    if image.dtype.kind not in "biu":
        return "float"
    if image.itemsize > 2:
        return "32-bit"
    return f"{'signed ' * (image.dtype.kind == 'i')}{8 * image.itemsize}-bit"


def grey_ranges(images: Iterable[Image]) -> GreyRanges:
    """One range for all that are stored alike, so that a dark picture stays dark."""
    found = defaultdict(list)
    for image in images:
        if (kind := storage(image)) != "8-bit" and len(levels := _levels(image)):
            found[kind].append(levels)
    ranges = {"8-bit": (0.0, 255.0)}
    for kind, each in found.items():
        peaks = np.array([abs(levels).max() for levels in each])
        # One odd picture has no say.
        limit = _FAR * np.sort(peaks)[-2] if len(each) > 4 else 0
        usual = [levels for levels, peak in zip(each, peaks) if not 0 < limit < peak]
        ranges[kind] = _range(np.unique(np.concatenate(usual)), kind, _CAMERA_BITS)
    return ranges


def on_grey_scale(image: Image, ranges: GreyRanges) -> Image:
    """As 8 bits if that loses nothing, or as floats with black 0 and white 1. None is clipped."""
    if not ranges or not image.size or (kind := storage(image)) == "8-bit":
        return image
    if STATED in ranges:
        kind = STATED
    elif kind not in ranges or _is_foreign(image, *ranges[kind]):
        if not len(levels := _levels(image)):
            return image
        ranges = {kind: _range(levels, kind, _USUAL_BITS)}
    black, white = ranges[kind]
    grey = image.astype(np.promote_types(image.dtype, np.float32), copy=False)
    grey = grey if (black, white) == (0, 1) else (grey - black) / (white - black)
    grey = grey.astype(np.float32, copy=False)
    if _as_8_bits(_some(grey, 101)) is not None and (narrow := _as_8_bits(grey)) is not None:
        return narrow
    return grey


def _as_8_bits(grey: Image) -> Image | None:
    if not grey.min() > -1e-3:
        return None
    levels = 255 * grey.ravel()
    narrow = cv2.convertScaleAbs(levels).ravel()
    return narrow.reshape(grey.shape) if abs(levels - narrow).max() < 0.1 else None


def _some(image: Image, count: int) -> Image:
    return image.ravel()[:: image.size // count | 1]


def _levels(image: Image) -> Vector:
    """The extremes, and most of the values between them, in order."""
    values = image if np.isfinite(image).all() else image[np.isfinite(image)]
    ends = [values.min(), values.max()] if values.size else []
    return np.unique(np.append(_some(values, 4001), ends)).astype(float)


def _is_foreign(image: Image, black: float, white: float) -> bool:
    if image.dtype.kind == "f" and white > 100 and 0 <= image.min() <= image.max() <= 1:
        return True
    # A few hot pixels do not count.
    return int(np.sum(abs(_some(image, 1009) - black) > _FAR * (white - black))) > 2


def _range(levels: Vector, kind: str, depths: tuple[int, ...]) -> GreyRange:
    low, high, step = float(levels[0]), float(levels[-1]), _step(levels)
    is_open = kind in ("32-bit", "float")
    if kind == "signed 8-bit":
        return -128.0, 127.0
    if step and step != 1 and (found := _widened_8_bits(low, high, step, is_open)):
        return found
    # Noise, or a filter's ringing, overshoots the range from 0 to 1.
    if is_open and low > -0.5 and 0.02 < high < 1.5:
        return 0.0, 1.0
    if is_open and low >= -1 and 0.5 < max(-low, high) <= 1:
        return -1.0, 1.0
    is_counted = not is_open or step == 1
    for bits in depths if is_counted else _USUAL_BITS:
        black = -(2.0 ** (bits - 1)) if low < 0 else 0.0
        white = black + 2**bits - 1
        if black <= low and high <= white and (is_counted or max(-low, high) > white / 2):
            # 8 bits that were shifted up end a little short of it.
            return black, high if high == white + 1 - 2 ** (bits - 8) else white
    black = 0.0 if 0 <= low < high / 3 or low == high > 0 else low
    return black, high if high > black else black + 1


def _step(levels: Vector) -> float:
    """The distance between evenly spaced levels, some of which may be unused; or 0."""
    if len(levels) < _FEWEST_LEVELS:
        return 0.0
    gaps = np.diff(levels)
    counts = np.rint(gaps / gaps[gaps < 1.5 * gaps.min()].mean())
    step = gaps.sum() / counts.sum()
    return float(step) if abs(gaps / step - counts).max() < 0.1 else 0.0


def _widened_8_bits(low: float, high: float, step: float, is_open: bool) -> GreyRange | None:
    """The range of an 8-bit picture whose values were multiplied by `step`, and perhaps shifted."""
    unsigned, signed = (low - step * np.floor(low / step + below + 0.1) for below in (0, 128))
    most = np.inf if is_open and high > 1 else 1 if is_open else 65535
    for black in [unsigned if low >= 0 else signed, *[low] * is_open]:
        white = black + 255 * step
        if black <= low and high - step / 10 <= white <= most + step / 10:
            return float(black), float(white)
    return None
