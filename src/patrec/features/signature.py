"""The outline's distance from the centroid, by angle (Gonzalez & Woods, chapter 11)."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from patrec.arrays import Matrix
from patrec.features._polygons import furthest_crossings
from patrec.features.base import InvariantDescriptor
from patrec.imaging import Shapes, as_masks, outlines

# Rays are cast this finely at least, so that the start can follow a small turn.
_RAYS = 256
_OUTLINE_POINTS = 192
# The start is found from these, since a lone spike would make it jump.
_BROAD_HARMONICS = np.arange(1, 9)


@dataclass(eq=False, repr=False)
class Signature(InvariantDescriptor):
    """r(θ) to the furthest crossing of each ray: over its mean, or in pixels if scale counts."""

    scaling_power = 0.0

    angles: Annotated[int, Field(ge=4, le=1024, description="Equal steps round the circle.")] = 64
    form: Annotated[
        Literal["samples", "moments"],
        Field(description="r itself, or its central moments 2 to 5, each to the first degree."),
    ] = "samples"

    def _describe(self, shapes: Shapes) -> Matrix:
        centres = shapes.moments[:, 2] - 1j * shapes.moments[:, 1]
        points = outlines(as_masks(shapes.fill), _OUTLINE_POINTS) - centres[:, None]
        step = -(-_RAYS // self.angles)
        # Angles run anticlockwise from the top, so a swap of left and right only reverses them.
        radii = furthest_crossings(points, np.angle(-1j * points), step * self.angles)
        relative = radii / radii.mean(axis=1, keepdims=True)
        if self.form == "moments":
            powers = np.cumprod(np.broadcast_to(relative - 1, (5, *radii.shape)), axis=0)
            central = powers.mean(axis=2).T[:, 1:]
            # Dividing by powers of the deviation is continuous at 0, where a root would be steep.
            return self._with_size(
                central / (central[:, :1] + 1e-12) ** (np.arange(1, 5) / 2), shapes
            )
        return self._from_start(
            relative if "scale" in self.invariant_to else radii * shapes.pixel, step
        )

    def _from_start(self, radii: Matrix, step: int) -> Matrix:
        """Read from the broadest lobe, and towards the side that holds more, as far as allowed."""
        rays = radii.shape[1]
        waves = np.exp(-2j * np.pi / rays * np.outer(np.arange(rays), _BROAD_HARMONICS))
        start, way = np.zeros((len(radii), 1), int), np.ones((len(radii), 1), int)
        broad = radii @ waves.view(float)
        if "rotation" in self.invariant_to:
            start = (broad @ waves.view(float).T).argmax(axis=1, keepdims=True)
        if "mirror" in self.invariant_to:
            lean = (broad.view(complex) * waves[start[:, 0]].conj()).imag @ _BROAD_HARMONICS**-2.0
            way[lean > 0] = -1
        return np.take_along_axis(radii, (start + way * np.arange(0, rays, step)) % rays, axis=1)
