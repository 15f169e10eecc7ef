"""A generated satellite view of a storm, for the correlation example of Gonzalez & Woods."""

from dataclasses import dataclass
from math import radians
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from patrec.arrays import Image
from patrec.datasets.dataset import Request, Source
from patrec.samples import Images
from patrec.seeds import generator

SIZE = 913
EYE_SIZE = 31
# The eye's row and column in the first frame, and what changes from one frame to the next.
EYE = (402, 531)
DRIFT = (-14, -23)
DEGREES = 30


@dataclass
class Storm(Source):
    """A spiral of cloud on 913 × 913 pixels. Its 31 × 31 eye is the template for `task: locate`."""

    kind = "images"

    frames: Annotated[
        int, Field(ge=1, le=12, description="Each shows the storm moved on and turned by 30°.")
    ] = 1

    def _load(self, request: Request) -> Images:
        texture, images = _texture(generator(request.seed, "texture")), []
        for frame in range(self.frames):
            grain = generator(request.seed, frame).standard_normal((SIZE, SIZE), np.float32)
            images.append(
                (255 * (_cloud(texture, frame) + 0.01 * grain).clip(0, 1)).astype(np.uint8)
            )
        names = np.array([f"frame{n}" for n in range(1, self.frames + 1)])
        return Images(images, names=names)

    def template(self, first_frame: Image) -> Image:
        top, left = (centre - EYE_SIZE // 2 for centre in EYE)
        return first_frame[top : top + EYE_SIZE, left : left + EYE_SIZE]


def _texture(rng: np.random.Generator) -> Image:
    grains = (rng.standard_normal((n, n), np.float32) / n**0.4 for n in (8, 16, 32, 64, 128, 256))
    return np.sum([cv2.resize(g, (SIZE, SIZE), interpolation=cv2.INTER_CUBIC) for g in grains], 0)


def _cloud(texture: Image, frame: int) -> Image:
    """Brightness from 0 for the sea to 1 for the highest cloud."""
    centre = np.array(EYE, np.float32) + frame * np.array(DRIFT, np.float32)
    rows, columns = np.indices((SIZE, SIZE), np.float32) - centre[:, None, None]
    radius, bearing = np.hypot(rows, columns), np.arctan2(rows, columns) + radians(frame * DEGREES)
    # The wind winds the texture along a logarithmic spiral.
    wound = bearing - 1.6 * np.log(radius + 25)
    places = EYE[1] + radius * np.cos(wound), EYE[0] + radius * np.sin(wound)
    texture = cv2.remap(texture, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    bands = np.cos(2 * wound) * np.tanh(radius / 150) * np.exp(-radius / 500)
    cover = 1 / (1 + np.exp(-3 * (0.9 - radius / 260 + 0.9 * bands + 0.6 * texture)))
    eye = np.exp(-((radius / (8 + 2 * np.cos(bearing) + 1.5 * np.sin(2 * bearing))) ** 4))
    return 0.1 + cover * (0.75 + 0.09 * texture) * (1 - 0.8 * eye)
