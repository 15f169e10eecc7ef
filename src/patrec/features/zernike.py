"""Zernike moments."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import eval_jacobi

from patrec.arrays import Array, Matrix
from patrec.features._radial import invariants, radial_moments
from patrec.features.base import InvariantDescriptor
from patrec.imaging import Shapes, ring_radii


@dataclass(eq=False, repr=False)
class Zernike(InvariantDescriptor):
    """The magnitudes |A_nm| by n, then m, without A_00 and A_11 (Khotanzad & Hong 1990)."""

    scaling_power = 0.5

    order: Annotated[int, Field(ge=2, le=60, description="The highest n.")] = 12

    def _describe(self, shapes: Shapes) -> Matrix:
        moments = zernike_moments(shapes.fill, shapes.poses, self.order)[:, 2:]
        harmonics = zernike_indices(self.order)[1, 2:]
        return self._with_size(invariants(moments, harmonics, self.invariant_to), shapes)


def zernike_moments(images: Array, poses: Matrix, order: int) -> Array:
    """The complex A_nm, in the order of `zernike_indices`, over each pose's disc."""
    n, m = zernike_indices(order)
    return radial_moments(images, poses, _profiles(order))[:, m, (n - m) // 2]


@cache
def zernike_indices(order: int) -> Array:
    return np.array([(n, m) for n in range(order + 1) for m in range(n % 2, n + 1, 2)]).T


@cache
def _profiles(order: int) -> Matrix:
    """(n + 1)/π · R_nm for n = m + 2k, as the mean over each ring; shape (m, rings, k)."""
    rings, steps = max(40, 3 * order), 8
    r = ring_radii(rings * steps)[:, None]
    m, k = np.arange(order + 1)[:, None, None], np.arange(order // 2 + 1)
    # Jacobi's recurrence stays exact at orders where the sum of factorials cancels.
    fine = (m + 2 * k + 1) / np.pi * r**m * eval_jacobi(k, 0, m, 2 * r**2 - 1)
    means = (fine * r).reshape(order + 1, rings, steps, -1).mean(axis=2)
    return means / ring_radii(rings)[:, None]
