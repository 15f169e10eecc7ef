"""Rankings: making them, improving them without labels, and counting their classmates."""

import numpy as np
from scipy.linalg import inv

from patrec.arrays import Indices, Matrix, Names, Vector

# Fills a ranking that has run out of usable samples.
NOBODY = -1
# A sample and its ten nearest.
SHOWN = 11
# The chance that a walk along the links goes on for another step.
_PERSISTENCE = 0.9
# How quickly a link weakens with its length.
_DECAY = 4.0
# The say that the distances keep; they also order the samples that no walk joins.
_DIRECT = 0.5


def depth(labels: Names | None) -> int:
    """How much of a ranking the scores need."""
    largest = 0 if labels is None else np.unique(labels, return_counts=True)[1].max()
    return max(2 * int(largest), SHOWN)


def rankings(distances: Matrix, count: int, rng: np.random.Generator) -> Indices:
    """Each sample, then its nearest. Ties fall at random, since samples come sorted by class."""
    order = rng.permutation(len(distances))
    ranked = np.empty((len(order), min(count, len(order))), int)
    for sample, row in enumerate(distances):
        shuffled = np.where(order == sample, -np.inf, row[order])
        ranked[sample] = order[np.argsort(shuffled, kind="stable")[:count]]
    return ranked


def bullseyes(ranked: Indices, labels: Indices) -> Vector:
    """The share of each sample's class, itself included, among twice as many nearest samples."""
    sizes = np.bincount(labels)[labels]
    within = np.arange(ranked.shape[1]) < 2 * sizes[:, None]
    return np.sum(_classmates(ranked, labels) & within, axis=1) / sizes


def precisions(ranked: Indices, labels: Indices) -> Vector:
    """The share of samples whose first, second, ... other sample is a classmate."""
    return _classmates(ranked, labels)[:, 1:].mean(axis=0)


def _classmates(ranked: Indices, labels: Indices) -> np.ndarray:
    return (labels[ranked] == labels[:, None]) & (ranked != NOBODY)


def rerank(distances: Matrix, neighbours: int = 12) -> Matrix:
    """New distances between all n samples, from the old (n, n); NaN marks an unusable sample.

    Two samples are near if random walks from them cover the same ground (after Zhou et al. 2004),
    so the ends of a chain of gradual changes come together.
    """
    usable = np.flatnonzero(~np.isnan(distances).all(axis=1))
    known = np.ix_(usable, usable)
    found = np.array(distances, float)
    if len(usable) > 2 and found[known].any():
        found[known] = _diffused(found[known], min(neighbours, len(usable) - 1))
    return found


def _diffused(gaps: Matrix, neighbours: int) -> Matrix:
    # Measuring in each sample's own surroundings treats tight and loose classes alike.
    reach = np.partition(gaps, neighbours, axis=1)[:, : neighbours + 1].sum(axis=1) / neighbours
    reach = np.maximum(reach, 1e-3 * gaps.mean())
    scaled = gaps**2 / np.outer(reach, reach)
    near = scaled <= np.partition(scaled, neighbours, axis=1)[:, neighbours, None]
    links = np.exp(-_DECAY * scaled) * (near + near.T.astype(np.float32))
    # A weak link to itself keeps an outlier from clinging to far neighbours.
    np.fill_diagonal(links, 2 * np.exp(-_DECAY))
    weights = links.sum(axis=1) ** -0.5
    links *= -_PERSISTENCE * np.outer(weights, weights)
    links[np.diag_indices_from(links)] += 1
    walks = inv(links, overwrite_a=True)
    walks /= np.linalg.norm(walks, axis=1, keepdims=True)
    found = _DIRECT * scaled - np.log(np.clip(walks @ walks.T, 1e-9, 1))
    np.fill_diagonal(found, 0)
    return found
