"""Correlating a template with a scene (Gonzalez & Woods, chapter 12).

A score stands at the template's centre, pixel (height // 2, width // 2), so the scene is padded by
half the template and the map of scores has the scene's shape.
"""

import cv2
import numpy as np

from patrec.arrays import Image
from patrec.compiled import kernel
from patrec.errors import InputError
from patrec.imaging.grey import as_float

# Contrast below this share of the scene's range is lost in rounding, and counts as flat.
_FLAT = 1e-6
# No true value is taken to lie further out than this, in spreads of the usual values.
_WIDEST = 1e4


def check_template(template: Image) -> None:
    if template.min() == template.max():
        raise InputError(
            "the template is one constant value, which matches everywhere alike. "
            "Cut it so that it holds the object and some background."
        )


def plain_correlation(scene: Image, template: Image) -> Image:
    """The sum of products, with zeros beyond the border. An 8-bit or 16-bit white counts as 1."""
    check_template(template)
    padded = _padded(as_float(scene), template, cv2.BORDER_CONSTANT)
    return cv2.matchTemplate(padded, as_float(template), cv2.TM_CCORR)


def normalised_correlation(scene: Image, template: Image) -> Image:
    """The coefficient γ, from −1 to 1, and 0 where the scene is flat. The border is repeated."""
    check_template(template)
    pattern = template - template.mean(dtype=float)
    pattern /= np.linalg.norm(pattern)
    padded = _padded(levelled(scene), template, cv2.BORDER_REPLICATE)
    scores = cv2.matchTemplate(padded, pattern.astype(np.float32), cv2.TM_CCORR)
    _divide_by_contrast(scores, padded)
    return scores


def levelled(scene: Image) -> Image:
    """Float32 with a mean of about 0 and a range of 1, so that an offset costs no precision."""
    scene = _without_extremes(scene) if scene.dtype.kind == "f" else scene
    mean = float(scene[::5, ::5].mean(dtype=float))
    levels = np.subtract(scene, mean, dtype=np.result_type(scene.dtype, np.float32))
    levels *= 1 / (float(scene.max()) - float(scene.min()) or 1)
    return levels.astype(np.float32, copy=False)


def _without_extremes(scene: Image) -> Image:
    """Clip marks for missing data, such as −3.4e38, beside which all the rest would be flat."""
    # A mark is one value, however many pixels hold it.
    different = np.unique(scene[:: 1 + len(scene) // 50, :: 1 + scene.shape[1] // 50])
    low, high = different[[len(different) // 20, -1 - len(different) // 20]].tolist()
    reach, limit = _WIDEST * (high - low), float(np.finfo(scene.dtype).max)
    return scene.clip(max(low - reach, -limit), min(high + reach, limit)) if reach else scene


def _padded(scene: Image, template: Image, border: int) -> Image:
    height, width = template.shape
    margins = height // 2, (height - 1) // 2, width // 2, (width - 1) // 2
    return cv2.copyMakeBorder(scene, *margins, border)


@kernel
def _divide_by_contrast(scores: Image, padded: Image) -> None:
    """Divide each score by the root of its window's summed squared deviations."""
    rows, columns = scores.shape
    height, width = padded.shape[0] - rows + 1, padded.shape[1] - columns + 1
    sums, squares = np.zeros(padded.shape[1] + 1), np.zeros(padded.shape[1] + 1)
    deviations, count = np.empty(columns, np.float32), height * width
    floor, one = np.float32(count * _FLAT**2), np.float32(1)
    for y in range(padded.shape[0]):
        for x in range(padded.shape[1]):
            value = np.float64(padded[y, x])
            sums[x] += value
            squares[x] += value * value
        top = y - height + 1
        if top < 0:
            continue
        total, energy = sums[:width].sum(), squares[:width].sum()
        entering, entering_squares = sums[width:], squares[width:]
        for x in range(columns):
            deviations[x] = energy - total * total / count
            total += entering[x] - sums[x]
            energy += entering_squares[x] - squares[x]
        for x in range(columns):
            gamma = min(max(scores[top, x] / np.sqrt(max(deviations[x], floor)), -one), one)
            scores[top, x] = gamma if deviations[x] > floor else np.float32(0)
        for x in range(padded.shape[1]):
            value = np.float64(padded[top, x])
            sums[x] -= value
            squares[x] -= value * value
