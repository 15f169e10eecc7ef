"""Samples that depend on their neighbours in time, and the blocks that keep those together."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.leakage.identifiers import is_evenly_paced
from patrec.leakage.likeness import beside, centred, continuous

_FEWEST = 24
# For one column, and on average. Where the rows are sorted by class, blocks cost the most.
_CORRELATED, _IF_SORTED = (0.35, 0.15), (0.65, 0.45)
# A block is so many times as long as the dependence reaches, so that its ends matter little.
# The lesser figure is for data that would otherwise give fewer than ten blocks.
_REACHES_A_BLOCK = 4, 8
_FEWEST_BLOCKS = 20


@dataclass
class Blocks:
    codes: Indices
    # Between neighbours, beside what their classes explain.
    correlation: float
    # Classes that were recorded in one stretch, so that drift cannot be told from the class.
    confounded: Indices


def blocks(X: Matrix, labels: Indices) -> Blocks | None:
    """The rows are in the order of time. None if neighbours are no more alike than classmates."""
    if len(X) < _FEWEST or not (X := _unsorted(X, labels)).shape[1]:
        return None
    starts = np.flatnonzero(np.diff(labels, prepend=-1))
    runs = np.diff(starts, append=len(X))
    whole_class = runs > 0.7 * np.bincount(labels)[labels[starts]]
    correlations = np.sum(X[1:] * X[:-1], axis=0)
    least = np.maximum(
        _IF_SORTED if whole_class.any() else _CORRELATED, np.array([4.2, 3]) / np.sqrt(len(X))
    )
    if correlations.max() < least[0] and correlations.mean() < least[1]:
        return None
    spectrum = abs(np.fft.rfft(X[:, correlations.argmax()], 2 * len(X))) ** 2
    reach = int(np.argmax(np.fft.irfft(spectrum)[: len(X)] < 0.1))
    length = int(np.clip(len(X) // 10, *np.multiply(_REACHES_A_BLOCK, max(reach, 1))))

    # A run of one label is cut only into pieces that drift cannot bridge.
    lone = whole_class & (runs < 2 * length) & (runs > 1)
    pieces = np.maximum(runs // length, 1 + lone)
    cuts = [start + n * run // k for start, run, k in zip(starts, runs, pieces) for n in range(k)]
    kept, shortest = [0], min(length, len(X) // _FEWEST_BLOCKS)
    for cut in cuts:
        if cut - kept[-1] >= max(shortest, 1):
            kept.append(cut)
    codes = np.searchsorted(kept, np.arange(len(X)), side="right") - 1
    return Blocks(codes, float(correlations.max()), labels[starts[lone]])


def _unsorted(X: Matrix, labels: Indices) -> Matrix:
    """Measurements of unit norm, beside their classes and any column that sorts the rows."""
    # Categories come in runs in any table that is sorted, or lists a design.
    steps = np.diff(X := continuous(X), axis=0)
    own = steps[labels[1:] == labels[:-1]]
    own = own if len(own) >= _FEWEST / 2 else steps
    is_key = (own >= 0).all(axis=0) | (own <= 0).all(axis=0)
    if is_key.any() and not any(_may_be_time(key, labels) for key in X[:, is_key].T):
        return X[:, :0]
    keys, X = centred(X[:, is_key], labels), centred(X[:, ~is_key], labels)
    X = beside(X, keys[:, 0]) if is_key.any() else X
    norms = np.linalg.norm(X, axis=0)
    return X[:, norms > 1e-6] / norms[norms > 1e-6]


def _may_be_time(key: Vector, labels: Indices) -> bool:
    """Otherwise the rows were sorted by a measurement."""
    commonest = labels == np.bincount(labels).argmax()
    return any(len(own := np.unique(k)) > 3 and is_evenly_paced(own) for k in (key, key[commonest]))
