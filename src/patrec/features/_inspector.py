"""What the checks of a folder of images go by."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Matrix
from patrec.features.base import ImageDescriptor
from patrec.imaging import Shapes


@dataclass(eq=False, repr=False)
class Inspector(ImageDescriptor):
    """How many border pixels the object covers."""

    def _describe(self, shapes: Shapes) -> Matrix:
        fill = shapes.fill
        border = fill[:, [0, -1]].sum(axis=(1, 2)) + fill[:, :, [0, -1]].sum(axis=(1, 2))
        return border[:, None].astype(np.float32)
