"""The normalised image itself."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from patrec.arrays import Matrix
from patrec.features.base import ImageDescriptor
from patrec.imaging import Shapes, square_images


@dataclass(eq=False, repr=False)
class Pixels(ImageDescriptor):
    """The object centred and scaled on a square, row by row; with `segment: none`, the frame."""

    scaling_power = 0.0

    size: Annotated[int, Field(ge=2, le=256, description="The side of the square.")] = 24

    def _describe(self, shapes: Shapes) -> Matrix:
        if self.segment == "none":
            side = (self.size, self.size)
            frames = shapes.fill.astype(np.float32)
            squares = np.array([cv2.resize(f, side, interpolation=cv2.INTER_AREA) for f in frames])
        else:
            squares = square_images(shapes.fill, shapes.poses, self.size)
        return squares.reshape(len(squares), -1)
