"""The distribution of colours."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Matrix, Vector
from patrec.features._patterns import soft_histogram
from patrec.features.surface import SurfaceDescriptor
from patrec.imaging import Surface

# For L*, a*, b* and chroma: the first bin's centre, the last's, and their number.
_BINS = (0.0, 100.0, 10), (-60.0, 60.0, 13), (-60.0, 60.0, 13), (0.0, 80.0, 9)
_QUANTILES = np.array([0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
# A spread that no eye sees. It keeps the skew of a flat colour from being that of rounding.
_FLAT = 0.5


@dataclass(eq=False, repr=False)
class Colour(SurfaceDescriptor):
    """Histograms, quantiles and moments of the colours, in CIE L*a*b* and chroma."""

    def _measure(self, seen: Surface) -> Vector:
        light, a, b = (seen.lab[..., channel][seen.inside] for channel in range(3))
        values = np.array([light, a, b, np.sqrt(a * a + b * b)])
        shares = np.concatenate([soft_histogram(row, *bins) for row, bins in zip(values, _BINS)])
        quantiles = np.sort(values)[:, (_QUANTILES * len(light)).astype(int)]
        # Roots give small and large shares a like sampling error.
        return np.concatenate([np.sqrt(shares), quantiles.ravel(), _moments(values.astype(float))])


def _moments(values: Matrix) -> Vector:
    """Each row's mean, log deviation and skew, and the correlations of the first three."""
    means, deviations = values.mean(axis=1), values.std(axis=1) + _FLAT
    z = (values - means[:, None]) / deviations[:, None]
    correlations = (z @ z.T / z.shape[1])[np.triu_indices(3, 1)]
    return np.concatenate([means, np.log(deviations), (z * z * z).mean(axis=1), correlations])
