"""Disturbances of raw samples."""

from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from patrec.arrays import Array, Image, Vector
from patrec.imaging import occluded, posed
from patrec.tags import Tagged, Takes

# At level 1: the largest change of size either way, and the largest shift as a share of the frame.
_POSE_SCALE = 1.25
_POSE_SHIFT = 1 / 16
# The speed drifts between this many random values along a signal.
_SPEED_KNOTS = 5


class Noise(Tagged):
    role, gives = "noise", "copies"
    takes: ClassVar[Takes] = ("images", "table", "signals")
    highest_level: ClassVar[float] = np.inf
    # If not, training copies can be drawn once for all the splits.
    uses_unit: ClassVar[bool] = True

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        """A disturbed copy of some samples' values, as floats.

        `unit` is 1 for images, and otherwise the clean data's standard deviation.
        """
        raise NotImplementedError


@dataclass
class Gaussian(Noise):
    """White noise whose standard deviation is the level. It is not clipped."""

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        draws = rng.standard_normal(_independent(batch), np.float32)
        draws *= np.float32(level * unit)
        return batch + draws


@dataclass
class SaltAndPepper(Noise):
    """The level is the share of pixels that are set to black or white, half to each."""

    takes = ("images",)
    highest_level = 1.0

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        draws = rng.random(_independent(batch), np.float32)
        return np.where(draws < level, draws < level / 2, batch)


@dataclass
class Blur(Noise):
    """A Gaussian blur whose standard deviation is the level, in pixels."""

    takes = ("images",)
    highest_level = 100.0

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        return np.array([cv2.GaussianBlur(i, (0, 0), level) if level else i for i in batch])


@dataclass
class Occlusion(Noise):
    """The level is the share of the object that a straight edge hides, from a random side."""

    takes = ("images",)
    highest_level = 1.0

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        return np.array([occluded(image, level, rng.uniform(0, 360)) for image in batch])


@dataclass
class Pose(Noise):
    """A random turn, scale and shift within the frame. Level 1 is any turn and up to 1.25 times."""

    takes = ("images",)
    highest_level = 1.0

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        def one(image: Image) -> Image:
            turn, size, *shift = level * rng.uniform(-1, 1, 4)
            pixels = _POSE_SHIFT * np.multiply(shift, image.shape[1::-1])
            return posed(image, 180 * turn, _POSE_SCALE**size, pixels)

        return np.array([one(image) if level else image for image in batch])


@dataclass
class Jitter(Noise):
    """A signal is replayed at a drifting speed. The level is the deviation of its logarithm."""

    takes = ("signals",)
    uses_unit = False
    highest_level = 1.0

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        replayed = batch.copy()
        speeds = rng.standard_normal((len(batch), _SPEED_KNOTS))
        rows = replayed.reshape(-1, batch.shape[-1])
        # A recording's channels drift together.
        for signal, knots in zip(rows, speeds.repeat(len(rows) // len(batch), axis=0)):
            if len(known := np.flatnonzero(~np.isnan(signal))):
                steps = np.linspace(0, _SPEED_KNOTS - 1, known[-1])
                speed = np.exp(level * np.interp(steps, np.arange(_SPEED_KNOTS), knots))
                times = np.concatenate([[0], np.cumsum(speed)])
                signal[: len(times)] = np.interp(times, known, signal[known])
        return replayed


@dataclass
class Gain(Noise):
    """Each signal is multiplied by one factor. The level is the deviation of its logarithm."""

    takes = ("signals",)
    uses_unit = False
    highest_level = 5.0

    def apply(self, batch: Array, level: float, unit: Vector, rng: np.random.Generator) -> Array:
        return (batch.T * np.exp(level * rng.standard_normal(len(batch)))).T


def _independent(batch: Array) -> tuple[int, ...]:
    """A pixel's three colours share one draw, so that its grey gets the whole level."""
    return (*batch.shape[:3], 1) if batch.ndim == 4 else batch.shape
