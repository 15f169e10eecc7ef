"""What descriptors of colour and texture have in common."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Image, ImageList, Matrix, Vector
from patrec.features.base import ImageDescriptor
from patrec.imaging import Shapes, Surface, check_shape, surface


@dataclass(eq=False, repr=False)
class SurfaceDescriptor(ImageDescriptor):
    """Describes what lies inside the object's outline or, with `segment: none`, the frame."""

    colour = True

    size: Annotated[
        int,
        Field(ge=16, le=2048, description="The object or frame is resampled to size² pixels."),
    ] = 160

    @property
    def needs_shapes(self) -> bool:
        return self.segment != "none"

    def describe(self, X: ImageList) -> Matrix:
        for image in X:
            check_shape(image.shape)
        return np.array([self._of(image) for image in X])

    def _describe(self, shapes: Shapes) -> Matrix:
        fills = (fill if usable else None for fill, usable in zip(shapes.fill, shapes.usable))
        return np.array([self._of(*pair, shapes.pixel) for pair in zip(shapes.images, fills)])

    def _of(self, image: Image, fill: Image | None = None, pixel: int = 1) -> Vector:
        if image.dtype.kind == "f" and not np.isfinite(image).all():
            return np.nan * self._of(np.zeros((1, 1)))
        return self._measure(surface(image, self.size, fill, pixel))

    def _measure(self, seen: Surface) -> Vector:
        raise NotImplementedError
