"""What the checks of a folder of images go by."""

from dataclasses import dataclass

import cv2
import numpy as np

from patrec.arrays import Matrix
from patrec.features.base import ImageDescriptor
from patrec.imaging import Shapes

_SIDE = 16


@dataclass(eq=False, repr=False)
class Inspector(ImageDescriptor):
    """How many border pixels the object covers, then a thumbnail of it in its frame."""

    def _describe(self, shapes: Shapes) -> Matrix:
        fill = shapes.fill
        border = fill[:, [0, -1]].sum(axis=(1, 2)) + fill[:, :, [0, -1]].sum(axis=(1, 2))
        thumbnails = [
            cv2.resize(each * np.float32(1), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).ravel()
            for each in fill
        ]
        return np.column_stack([border, thumbnails]).astype(np.float32)
