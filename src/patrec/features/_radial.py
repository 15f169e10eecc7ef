"""Moments of the form ∫∫ f(r, θ) g(r) e^{-jqθ} r dr dθ, from one polar resampling."""

from collections.abc import Collection
from functools import cache

import numpy as np

from patrec.arrays import Array, Indices, Matrix
from patrec.imaging import polar_images, ring_radii


def radial_moments(images: Array, poses: Matrix, profiles: Matrix) -> Array:
    """Complex moments of shape (n, harmonics, count) over each pose's unit disc.

    `profiles` has shape (harmonics, rings, count): for q = 0, 1, ..., the functions g at the
    `ring_radii`.
    """
    harmonics, rings, _ = profiles.shape
    polar = polar_images(images, poses, rings, angles := 3 * rings)
    # One small product an image, so that no result depends on the batch that it came in.
    spectra = np.matmul(_waves(angles, harmonics), polar.transpose(0, 2, 1))
    weighted = (profiles * (ring_radii(rings) / rings)[:, None]).astype(np.float32)
    parts = spectra.reshape(len(images), harmonics, 2, rings) @ weighted
    return parts[:, :, 0] + 1j * parts[:, :, 1]


def invariants(moments: Array, harmonics: Indices, invariant_to: Collection[str]) -> Matrix:
    """Real features of complex moments of shape (n, count), whose q are `harmonics`."""
    if "rotation" not in invariant_to:
        # Measured from the vertical, a swap of left and right only conjugates each moment.
        upright = moments * 1j**harmonics
        sided = upright.imag[:, harmonics > 0]
        return np.hstack([upright.real, abs(sided) if "mirror" in invariant_to else sided])
    sizes = np.abs(moments).astype(float)
    if "mirror" in invariant_to:
        return sizes
    # The angle between two moments of one harmonic survives a turn, and a mirror reverses it.
    order = np.argsort(harmonics, kind="stable")
    paired = (np.diff(harmonics[order]) == 0) & (harmonics[order[1:]] > 0)
    products = moments[:, order[1:][paired]] * moments[:, order[:-1][paired]].conj()
    return np.hstack([sizes, products.imag / np.sqrt(abs(products) + 1e-30)])


@cache
def _waves(angles: int, harmonics: int) -> Matrix:
    """Rows of cos qθ and −sin qθ in turn, times the angular step."""
    phase = 2 * np.pi / angles * np.outer(np.arange(harmonics), np.arange(angles))
    waves = np.stack([np.cos(phase), -np.sin(phase)], axis=1) * 2 * np.pi / angles
    return waves.reshape(2 * harmonics, angles).astype(np.float32)
