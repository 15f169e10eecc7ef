"""Signals with gaps and of unequal lengths. NaN after the last value is the end, not a gap."""

from typing import Any

import numpy as np

from patrec.arrays import Indices, Matrix
from patrec.compiled import kernel
from patrec.errors import InputError


def as_rows(signals: Any) -> Matrix:
    """From an array, or a list of signals that are each (length,) or (channels, length)."""
    if len(getattr(signals, "shape", ())) in (2, 3):
        return np.asarray(signals, float)
    try:
        each = [np.asarray(signal, float) for signal in signals]
    except ValueError:
        raise InputError("a signal should be numbers, and its channels of one length.") from None
    if not each or any(s.ndim not in (1, 2) or s.shape[:-1] != each[0].shape[:-1] for s in each):
        raise InputError("pass a list of signals, or an array of shape (n, length).")
    width = max(signal.shape[-1] for signal in each)
    return np.array([padded(signal, width) for signal in each])


def padded(signals: Matrix, width: int) -> Matrix:
    """At least this wide."""
    if (missing := width - signals.shape[-1]) <= 0:
        return signals
    return np.concatenate([signals, np.full((*signals.shape[:-1], missing), np.nan)], axis=-1)


def bridged(signals: Any) -> Matrix:
    """Rows that end in NaN where they are short, with a straight line across each gap."""
    rows = as_rows(signals)
    known = np.isfinite(rows)
    if not known.all():
        rows = np.where(known, rows, np.nan)
        for at in np.flatnonzero((known[:, 1:] > known[:, :-1]).any(axis=1)):
            times = np.flatnonzero(known[at])
            rows[at, : times[-1]] = np.interp(np.arange(times[-1]), times, rows[at, times])
    return rows


def lengths(rows: Matrix) -> Indices:
    """Of signals that have been bridged."""
    counts, short = np.full(len(rows), rows.shape[1]), np.isnan(rows[:, -1])
    counts[short] = np.count_nonzero(~np.isnan(rows[short]), axis=1)
    return counts


def stretched(signals: Any, length: int = 0) -> Matrix:
    """Bridged signals, each resampled to `length` values, or else to fill its row."""
    rows = bridged(signals)
    return _stretch(
        np.require(rows, requirements=["C", "W"]), lengths(rows), length or rows.shape[1]
    )


@kernel
def _stretch(rows: Matrix, counts: Indices, length: int) -> Matrix:
    found = np.full((len(rows), length), np.nan)
    for at, count in enumerate(counts):
        step = (count - 1) / max(length - 1, 1)
        for place in range(length if count else 0):
            before = min(int(place * step), count - 1)
            rise = rows[at, min(before + 1, count - 1)] - rows[at, before]
            found[at, place] = rows[at, before] + (place * step - before) * rise
    return found
