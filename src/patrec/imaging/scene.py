"""What kind of picture this is."""

import cv2
import numpy as np

from patrec.arrays import Image
from patrec.imaging.grey import rim, sparse_sample, within
from patrec.imaging.shapes import segmented

_SIDE = 128
# A smaller picture has no background to judge.
_TINY = 32
# The most of the border that one object covers, and the least of the mask that its main part holds.
_ON_BORDER, _MAIN_PART = 0.25, 0.85
# The most that the background's edges may be of the outline's.
_CLUTTER = 0.3


def holds_one_object(image: Image) -> bool:
    """Whether one thing stands out of a calm background: not a texture, a scene or a crowd."""
    small = within(sparse_sample(image, _SIDE), _SIDE)
    shapes = next(segmented([small], "colour"))
    if not shapes.usable[0] or rim(fill := shapes.fill[0]).mean() > _ON_BORDER:
        return False
    near = np.ones((3, 3), np.uint8)
    joined = cv2.dilate(fill, near, iterations=max(fill.shape) // 32 + 1)
    parts = cv2.connectedComponents(joined)[1]
    if np.bincount(parts[fill > 0]).max() < _MAIN_PART * fill.sum():
        return False
    if max(fill.shape) < _TINY or joined.all():
        return True
    # White noise is no clutter. Unlike a texture, it falls to a fifth in the mean of 5 × 5 pixels.
    if shapes.inks and cv2.blur(small, (5, 5))[joined == 0].std() < 0.25 * small[joined == 0].std():
        return True
    smooth = cv2.blur(small, (3, 3))
    edges = np.atleast_3d(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, near)).max(axis=2)
    outline = cv2.morphologyEx(fill, cv2.MORPH_GRADIENT, near)
    return bool(edges[joined == 0].mean() < _CLUTTER * edges[outline > 0].mean())
