"""Where in time and frequency a signal's energy lies."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np
import pywt
from pydantic import Field

from patrec.arrays import Matrix
from patrec.features.base import Descriptor
from patrec.samples import bridged, lengths
from patrec.wavelets import Wavelet

# So many stay in the processor's cache.
_BLOCK_VALUES = 1 << 16


@dataclass(eq=False, repr=False)
class WaveletBands(Descriptor):
    """For each stretch of time: the root mean square of each detail band, and the smooth mean."""

    takes = ("signals",)

    wavelet: Wavelet = "db2"
    levels: Annotated[int, Field(ge=1, le=20, description="Detail bands, an octave each.")] = 5
    segments: Annotated[
        int, Field(ge=1, le=256, description="Equal stretches of time; 1 ignores time.")
    ] = 8

    def describe(self, X: Matrix) -> Matrix:
        """Shape (n, (levels + 1) · segments): the finest band first, and the smooth one last."""
        rows = bridged(X)
        counts = lengths(rows)
        found = np.full((len(rows), self.levels + 1, self.segments), np.nan)
        for count in np.unique(counts[counts > 0]):
            alike, step = np.flatnonzero(counts == count), 1 + _BLOCK_VALUES // count
            for block in np.split(alike, range(step, len(alike), step)):
                *details, smooth = self._bands(rows[block, :count])
                pooled = [np.sqrt(self._pooled(np.square(d, out=d))) for d in details]
                found[block] = np.stack([*pooled, self._pooled(smooth)], axis=1)
        return found.reshape(len(rows), -1)

    def _bands(self, smooth: Matrix) -> Iterator[Matrix]:
        # `wavedec` would warn of levels that a short signal cannot fill.
        for _ in range(self.levels):
            smooth, detail = pywt.dwt(smooth, self.wavelet, "symmetric")
            yield detail
        yield smooth

    def _pooled(self, band: Matrix) -> Matrix:
        return band @ _shares(band.shape[1], self.segments)


@lru_cache(64)
def _shares(length: int, segments: int) -> Matrix:
    """Each coefficient's weight in each segment's mean. One that straddles two is shared."""
    edges = np.linspace(0, segments, length + 1)[:, None]
    return np.diff(np.clip(edges - np.arange(segments), 0, 1), axis=0)
