"""Dynamic time warping."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Flags, Matrix
from patrec.errors import InputError
from patrec.features._warping import least_costs
from patrec.features.base import Matcher
from patrec.samples import bridged, lengths

MOST_CELLS = 100_000_000


@dataclass(eq=False, repr=False)
class DTW(Matcher):
    """The root of the least sum of squared differences over all warpings (Sakoe & Chiba 1978)."""

    takes = ("signals",)

    window: Annotated[
        float,
        Field(
            ge=0,
            le=1,
            description="How far a value may move, as a share of the longer signal. "
            "1 is no constraint, and 0 is the Euclidean distance.",
        ),
    ] = 1.0
    slopes: Annotated[
        bool, Field(description="Match the signals' slopes, which ignores their offsets.")
    ] = False

    def describe(self, X: Matrix) -> Matrix:
        rows = bridged(X)
        length = rows.shape[1]
        if length**2 * min(2 * self.window, 1) > MOST_CELLS:
            raise InputError(
                f"signals of {length:,} values are too long for dtw with this `window`. "
                f"Set it to at most {0.49 * MOST_CELLS / length**2:.2g}, or use wavelet_bands."
            )
        return (rows[:, 2:] - rows[:, :-2]) / 2 if self.slopes and length > 2 else rows

    def _distances(self, A: Matrix, B: Matrix, needed: Flags) -> Matrix:
        if A.ndim == 3:
            # Each channel is warped on its own.
            channels = zip(A.swapaxes(0, 1), B.swapaxes(0, 1))
            return np.hypot.reduce([self._distances(a, b, needed) for a, b in channels])
        first, second = np.nonzero(needed)
        n, m = lengths(A)[first], lengths(B)[second]
        # The band must reach the last cell, however the lengths differ.
        reach = np.maximum(np.ceil(self.window * np.maximum(n, m) - 1e-9).astype(int), abs(n - m))
        # Pairs of like lengths share a batch, so that few lanes idle.
        pairs = np.stack([first, second, n, m, reach], axis=1)[np.lexsort((m, n))]
        found = np.zeros(needed.shape, np.float32)
        A, B = (np.require(each, float, ["C", "W"]) for each in (A, B))
        found[pairs[:, 0], pairs[:, 1]] = np.sqrt(least_costs(A, B, pairs))
        return found
