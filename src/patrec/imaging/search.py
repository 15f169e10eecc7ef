"""Searching a scene for a template, over places, angles and scales.

The scene is turned and scaled, and not the template. So the window is always the template's own
rectangle, no made-up corners enter a score, and scores of different poses are comparable.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from patrec.arrays import Image, Matrix
from patrec.errors import InputError
from patrec.imaging._correlation import levelled, normalised_correlation, plain_correlation
from patrec.imaging.grey import as_float
from patrec.tags import Tagged

MOST_PEAKS = 1000
MOST_PIXELS = 250_000_000
# With no count and no floor given, this many peaks may follow the best, if they are nearly as high.
_USUAL_PEAKS = 10
_NEARLY = 0.9


class Match(NamedTuple):
    score: float
    # Of the template's centre in the scene, from 0.
    row: int
    column: int
    # How the template appears there: turned anticlockwise by these degrees, and enlarged.
    angle: float
    scale: float


@dataclass
class Search(Tagged):
    takes = ("images",)

    normalised: bool = True
    peaks: int | None = None
    min_score: float | None = None
    angles: Sequence[float] = (0,)
    scales: Sequence[float] = (1,)

    def matches(self, scene: Image, template: Image) -> list[Match]:
        """Best first. Each centre lies outside the windows of the better matches."""
        count = self.peaks or (_USUAL_PEAKS if self.min_score is None else MOST_PEAKS)
        found, best = [], -np.inf
        for angle, scale in product(self.angles, self.scales):
            scores, placing = self._scores(scene, template, angle, scale)
            best = max(best, float(scores.max()))
            for score, y, x in _peaks(scores, template.shape, count, self._floor(best)):
                place = np.rint(placing @ (x, y, 1))[::-1].clip(0, np.subtract(scene.shape, 1))
                found.append(Match(round(score, 5), int(place[0]), int(place[1]), angle, scale))
        floor = self._floor(best)
        ranked = sorted((m for m in found if m.score >= floor), key=lambda match: -match.score)
        # A flat scene scores 0 everywhere, and one such match says it all.
        return _apart(ranked, template.shape, count if best else 1)

    def _floor(self, best: float) -> float:
        if self.min_score is None and self.peaks:
            return -np.inf
        least = best - (1 - _NEARLY) * abs(best) if self.min_score is None else self.min_score
        # A score is reported to five places, and a perfect match must pass a floor of 1.
        return least - 5e-6

    def score_map(self, scene: Image, template: Image, angle: float, scale: float) -> Image:
        """The scores of one pose, at the scene's own pixels."""
        scores, placing = self._scores(scene, template, angle, scale)
        back = cv2.warpAffine(scores, placing, scene.shape[::-1], flags=cv2.INTER_NEAREST)
        return np.where(np.isfinite(back), back, 0)

    def _scores(
        self, scene: Image, template: Image, angle: float, scale: float
    ) -> tuple[Image, Matrix]:
        """Scores on a grid in the template's pose, and the map from that grid to the scene."""
        correlation = normalised_correlation if self.normalised else plain_correlation
        if angle % 360 == 0 and scale == 1:
            return correlation(scene, template), np.eye(2, 3)
        placing, size = _grid(scene.shape, angle, scale)
        if size[0] * size[1] > MOST_PIXELS:
            raise InputError(
                f"at angle {angle:g} and scale {scale:g}, the search would span more than "
                f"{MOST_PIXELS:,} pixels. Use a smaller scene or a smaller template."
            )
        grey = levelled(scene) if self.normalised else as_float(scene)
        if scale > 1.5:
            # Or fine detail would fall between the samples.
            grey = cv2.GaussianBlur(grey, (0, 0), 0.3 * scale)
        border = cv2.BORDER_REPLICATE if self.normalised else cv2.BORDER_CONSTANT
        flags = cv2.WARP_INVERSE_MAP
        posed = cv2.warpAffine(grey, placing, size, None, flags | cv2.INTER_LINEAR, border)
        inside = cv2.warpAffine(np.ones(scene.shape, np.uint8), placing, size, flags=flags)
        scores = correlation(posed, template)
        scores[inside == 0] = -np.inf
        return scores, placing


def _grid(shape: tuple[int, ...], angle: float, scale: float) -> tuple[Matrix, list[int]]:
    """The map to the scene's (x, y), and the width and height, of a posed grid that covers it."""
    turn = cv2.getRotationMatrix2D((0, 0), angle, scale)[:, :2]
    corners = np.linalg.solve(turn, np.transpose([*product((0, shape[1] - 1), (0, shape[0] - 1))]))
    low, high = np.floor(corners.min(axis=1).round(6)), np.ceil(corners.max(axis=1).round(6))
    return np.column_stack([turn, turn @ low]), (high - low + 1).astype(int).tolist()


def _peaks(
    scores: Image, window: tuple[int, ...], count: int, floor: float
) -> list[tuple[float, int, int]]:
    """Score, row and column of the highest local maxima, half a window apart. Spoils `scores`."""
    found: list[tuple[float, int, int]] = []
    highest, floor = scores.max(axis=1), max(floor, float(np.finfo(np.float32).min))
    # The slopes of a broad peak are no further peaks. Only rows that reach the floor can matter.
    if count > 1 and len(high := np.flatnonzero(highest >= floor)):
        rows = slice(max(high[0] - 1, 0), high[-1] + 2)
        np.putmask(scores[rows], scores[rows] < cv2.dilate(scores[rows], None), -np.inf)
        highest[rows] = scores[rows].max(axis=1)
    while len(found) < count and highest.max() >= floor:
        y = int(highest.argmax())
        x = int(scores[y].argmax())
        found.append((float(scores[y, x]), y, x))
        rows, columns = (slice(max(c - n // 2, 0), c + n // 2 + 1) for c, n in zip((y, x), window))
        scores[rows, columns] = -np.inf
        highest[rows] = scores[rows].max(axis=1)
    return found


def _apart(ranked: list[Match], window: tuple[int, ...], count: int) -> list[Match]:
    """Drop each match that is the same object as a better one, seen in another pose."""
    kept: list[Match] = []
    places = np.array([complex(match.column, -match.row) for match in ranked])
    free = np.ones(len(ranked), bool)
    while free.any() and len(kept) < count:
        kept.append(match := ranked[at := int(free.argmax())])
        offsets = (places - places[at]) * np.exp(-1j * np.radians(match.angle)) / match.scale
        free &= (abs(offsets.imag) > window[0] / 2) | (abs(offsets.real) > window[1] / 2)
    return kept
