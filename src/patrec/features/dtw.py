"""Dynamic time warping."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Flags, Indices, Matrix, Vector
from patrec.compiled import kernel
from patrec.errors import InputError
from patrec.features.base import Matcher
from patrec.samples import bridged, lengths

MOST_CELLS = 100_000_000
# One pair's recurrence cannot be vectorised, so this many pairs advance in step.
_LANES = 64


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
        found[pairs[:, 0], pairs[:, 1]] = np.sqrt(_least_costs(A, B, pairs))
        return found


@kernel
def _least_costs(A: Matrix, B: Matrix, pairs: Indices) -> Vector:
    """Each row of `pairs` holds a row of A, a row of B, their lengths and the band's reach."""
    costs = np.empty(len(pairs), np.float32)
    a, b = np.zeros((A.shape[1], _LANES), np.float32), np.zeros((B.shape[1], _LANES), np.float32)
    row, reach = np.empty_like(b), np.zeros(_LANES, np.float32)
    corner, left = np.empty_like(reach), np.empty_like(reach)
    for start in range(0, len(pairs), _LANES):
        batch = pairs[start : start + _LANES]
        rows = columns = widest = 0
        for lane in range(len(batch)):
            first, second, n, m, reach[lane] = batch[lane]
            # Without their common offset, single precision is enough.
            for i in range(n):
                a[i, lane] = A[first, i] - A[first, 0]
            for j in range(m):
                b[j, lane] = B[second, j] - A[first, 0]
            rows, columns, widest = max(rows, n), max(columns, m), max(widest, batch[lane, 4])
        row[:] = np.inf
        for i in range(rows):
            low = min(max(i - widest, 0), columns)
            for lane in range(_LANES):
                left[lane] = np.inf
                corner[lane] = row[low - 1, lane] if low else np.inf if i else 0
            for j in range(low, min(i + widest + 1, columns)):
                offset = np.float32(abs(i - j))
                # A loop of known length would be unrolled, and then not vectorised.
                for lane in range(len(batch)):
                    up, gap = row[j, lane], a[i, lane] - b[j, lane]
                    best = min(min(corner[lane], up), left[lane])
                    best = best if offset <= reach[lane] else np.float32(np.inf)
                    corner[lane] = up
                    row[j, lane] = left[lane] = best + gap * gap
            if i + 1 >= batch[0, 2]:
                for lane in range(len(batch)):
                    if batch[lane, 2] == i + 1:
                        costs[start + lane] = row[batch[lane, 3] - 1, lane]
    return costs
