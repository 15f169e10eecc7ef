"""Three similar tanks, drawn for this project after the description in Sun & Cao's paper."""

from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from patrec.arrays import Flags
from patrec.datasets.dataset import Request, Source
from patrec.samples import Images
from patrec.seeds import generator

_SIZE = 128
_OVERSAMPLING = 4

# Hull, turret and barrel as polygons of x, y pairs in pixels, with y upward.
_OUTLINES = {
    "88B": (
        "-45 -4  -38 -17  20 -17  29 -5  22 2  -43 2",
        "-28 2  -25 11  -15 15  -3 14  5 9  8 2",
        "3 6  45 8  45 11  3 10",
    ),
    "B2": (
        "-45 -6  -39 -16  24 -16  33 -6  27 1  -45 3",
        "-24 1  -30 7  -29 13  2 13  10 8  9 1",
        "6 6  45 6  45 9  6 10",
    ),
    "M2": (
        "-45 -5  -37 -18  25 -18  35 -6  20 5  -44 7",
        "-21 5  -20 17  -13 17  -13 20  -6 20  -6 17  3 16  8 5",
        "3 11  45 12  45 14  3 14",
    ),
}


@dataclass
class Tanks(Source):
    """Side views of the tanks 88B, B2 and M2 on 128 × 128 pixels, turned, shifted and scaled."""

    kind = "images"

    per_class: Annotated[int, Field(ge=1, le=20_000, description="Images of each tank.")] = 60

    def _load(self, request: Request) -> Images:
        labels, samples, images = [], [], []
        for tank in _OUTLINES:
            for number in range(1, self.per_class + 1):
                rng = generator(request.seed, tank, number)
                pose = rng.uniform(0, 360), rng.uniform(0.65, 1), complex(*rng.uniform(-8, 8, 2))
                labels.append(tank)
                samples.append(f"{tank}/{number}")
                images.append(draw_tank(tank) if number == 1 else draw_tank(tank, *pose))
        grey = [image * np.uint8(255) for image in images]
        return Images(grey, np.array(labels), np.array(samples))


def draw_tank(tank: str, degrees: float = 0, scale: float = 1, shift: complex = 0) -> Flags:
    canvas = np.zeros((_SIZE * _OVERSAMPLING,) * 2, np.uint8)
    for outline in _OUTLINES[tank]:
        corners = np.array(outline.split(), float).view(complex).conj()
        placed = corners * scale * np.exp(-1j * np.radians(degrees)) + shift + _SIZE * (0.5 + 0.5j)
        points = (placed * _OVERSAMPLING).view(float).reshape(-1, 2)
        cv2.fillPoly(canvas, [np.floor(points).astype(np.int32)], 255)
    return cv2.resize(canvas, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA) > 127
