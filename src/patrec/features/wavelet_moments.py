"""Wavelet moment invariants."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np
import pywt
from pydantic import AfterValidator, Field

from patrec.arrays import Matrix, Vector
from patrec.features._radial import invariants, radial_moments
from patrec.features.base import InvariantDescriptor
from patrec.imaging import Shapes, ring_radii


def _real_wavelet(name: str) -> str:
    if name != "spline" and name not in {*pywt.wavelist(kind="discrete"), "mexh", "morl"}:
        raise ValueError("it should be spline, mexh, morl or a discrete wavelet such as db4")
    return name


@dataclass(eq=False, repr=False)
class WaveletMoments(InvariantDescriptor):
    """|∫ S_q(r) ψ_mn(r) r dr| by q, then m, then n (Shen & Ip 1999)."""

    scaling_power = 0.5

    wavelet: Annotated[
        str,
        AfterValidator(_real_wavelet),
        Field(description="`spline` (the cubic B-spline wavelet) or a PyWavelets name."),
    ] = "spline"
    scales: Annotated[int, Field(ge=1, le=6, description="How many scales m.")] = 4
    harmonics: Annotated[int, Field(ge=1, le=32, description="How many harmonics q.")] = 4

    def _describe(self, shapes: Shapes) -> Matrix:
        profiles = _profiles(self.wavelet, self.scales)
        profiles = np.broadcast_to(profiles, (self.harmonics, *profiles.shape))
        moments = radial_moments(shapes.fill, shapes.poses, profiles).reshape(len(shapes.fill), -1)
        harmonics = np.arange(self.harmonics).repeat(profiles.shape[2])
        return self._with_size(invariants(moments, harmonics, self.invariant_to), shapes)


def spline_wavelet(r: Vector) -> Vector:
    """The Gaussian approximation of the cubic B-spline wavelet, centred on r = ½."""
    a, frequency, variance = 0.697066, 0.409177, 0.561145
    height = 4 * a**4 / np.sqrt(8 * np.pi) * np.sqrt(variance)
    t = 2 * r - 1
    return height * np.cos(2 * np.pi * frequency * t) * np.exp(-(t**2) / (8 * variance))


def _mother(wavelet: str, r: Vector) -> Vector:
    if wavelet == "spline":
        return spline_wavelet(r)
    # A discrete wavelet also returns its scaling function; ψ always precedes the grid.
    *_, psi, grid = pywt.DiscreteContinuousWavelet(wavelet).wavefun(10)
    centre = np.average(grid, weights=psi**2)
    return np.interp(r - 0.5 + centre, grid, psi, left=0, right=0)


@cache
def _profiles(wavelet: str, scales: int) -> Matrix:
    """ψ_mn at the rings; shape (rings, count)."""
    r = ring_radii(max(40, 5 * 2 ** (scales - 1)))[:, None]
    m, n = np.array([(m, n) for m in range(scales) for n in range(2 ** (m + 1) + 1)]).T
    return 2 ** (m / 2) * _mother(wavelet, 2**m * r - n / 2)
