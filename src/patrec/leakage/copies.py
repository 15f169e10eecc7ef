"""Near-copies: a few samples that are far more alike than their class explains."""

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.distances import connected, nearest, squared_distances
from patrec.leakage.likeness import continuous

_MOST_COPIES, _MOST_LOOSE = 40, 20
_FEWEST_SETS = 8
# Larger data are searched in full only if the samples around one place hold copies.
_PROBED = 1500
# How many times further the nearest outsider must be than the furthest copy, by their number.
# Chance makes close pairs, but hardly five samples that all agree on being each other's nearest.
_GAPS = {2: 2.5, 3: 1.6, 4: 1.3}
_LEAST_GAP = 1.1
# In fewer dimensions, chance and winding boundaries make clumps too.
_ROOMY = 4
# A few copies among independent samples count only if they are this close.
_UNMISTAKABLE = 12


def near_copies(X: Matrix, labels: Indices, loose: bool) -> Indices | None:
    """A code for each sample that its copies share; None unless there are more than by chance."""
    if len(X) > _PROBED:
        around = np.argpartition(squared_distances(X[:1], X)[0], _PROBED - 1)[:_PROBED]
        if _search(X[around], labels[around], np.bincount(labels), loose) is None:
            return None
    return _search(X, labels, np.bincount(labels), loose)


def _search(X: Matrix, labels: Indices, class_sizes: Indices, loose: bool) -> Indices | None:
    # Equal rows count once: coarse measurements agree by chance.
    X, first, places = np.unique(X, axis=0, return_index=True, return_inverse=True)
    if len(X) < 2 * _FEWEST_SETS or not X.shape[1]:
        return None
    labels = labels[first]
    gaps, neighbours = nearest(X, X, min(_MOST_COPIES + 1, len(X) // 3))
    codes, ratios = _closed_sets(gaps, neighbours, class_sizes[labels] / 2)
    sizes = np.bincount(codes)[codes]
    dimensions = max(continuous(X).shape[1], 1)
    roomy = dimensions >= _ROOMY
    least = np.select([sizes == size for size in _GAPS], list(_GAPS.values()), _LEAST_GAP)
    apart = ratios > least * (1 if roomy else 3)
    everywhere = apart.mean() > 0.6 and len(np.unique(codes[apart])) >= _FEWEST_SETS
    settled = everywhere and apart.mean() > 0.95
    if loose and roomy and not settled and (islands := _islands(neighbours, labels)) is not None:
        return islands[places]
    # A few large clumps are the peaks of a class.
    few = (ratios > _UNMISTAKABLE) & (sizes <= max(3, len(X) / 20))
    copied = ratios > np.minimum(least, 1.5) if everywhere else few
    # Among samples spread over d dimensions, a gap of the ratio r has a chance of r to the −d.
    doubling = np.median(np.log2(gaps[:, -1] / gaps[:, gaps.shape[1] // 2])) + 1e-9
    by_chance = len(X) * _UNMISTAKABLE ** -np.clip(1 / doubling, 1, dimensions)
    if not everywhere and copied.sum() < 2 + 10 * by_chance:
        return None
    return np.where(copied, codes, np.arange(len(X)))[places]


def _closed_sets(gaps: Matrix, neighbours: Indices, most: Vector) -> tuple[Indices, Vector]:
    """For each sample, the set of its nearest that all the members agree on, if it stands apart.

    Gives the set's first member, and the ratio of its gap; 0 for a sample in no set.
    """
    keys = np.random.default_rng(0).integers(1 << 62, size=len(gaps), dtype=np.uint64)
    # Sums of random keys are equal only for equal sets.
    sums = np.cumsum(keys[neighbours], axis=1)
    codes, best = np.arange(len(gaps)), np.zeros(len(gaps))
    for size in range(2, gaps.shape[1]):
        own = sums[:, size - 1]
        closed = np.flatnonzero((own[neighbours[:, :size]] == own[:, None]).all(axis=1))
        members = neighbours[closed, :size]
        ratios = (gaps[:, size] / (gaps[:, size - 1] + 1e-300))[members].mean(axis=1)
        # A set that is most of a class is explained by the class.
        better = (ratios > np.minimum(best[closed], 2)) & (size <= most[members].min(axis=1))
        codes[closed[better]], best[closed[better]] = members[better].min(axis=1), ratios[better]
    return codes, best


def _islands(neighbours: Indices, labels: Indices) -> Indices | None:
    """Looser copies, if a sample's class shows in its own small clump and nowhere beyond it."""
    rows, alike = np.arange(len(labels)), labels[neighbours] == labels[:, None]
    starts, ranks = np.nonzero(np.cumprod(alike[:, 1:3], axis=1))
    codes = connected(len(rows), np.column_stack([starts, neighbours[starts, ranks + 1]]))
    sizes, shares = np.bincount(codes), np.bincount(labels) / len(labels)
    most = np.minimum(_MOST_LOOSE, len(rows) * shares[labels] / 2)
    if (
        np.mean((sizes[codes] > 1) & (sizes[codes] <= most)) < 0.75
        or np.sum(sizes > 2) < _FEWEST_SETS
    ):
        return None
    outside = codes[neighbours] != codes[:, None]
    beyond = alike[outside & (outside.cumsum(axis=1) <= 3)].mean()
    near, by_chance = alike[:, 1].mean(), np.sum(shares**2)
    clear = near > 0.85 and near - by_chance > (1 - by_chance) / 2
    return codes if clear and beyond - by_chance < 0.2 * (near - by_chance) else None
