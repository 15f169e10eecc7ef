"""Whether the background of pictures gives their classes away."""

import numpy as np
from scipy.special import bdtrc

from patrec.arrays import Indices
from patrec.distances import squared_distances
from patrec.leakage.likeness import thumbnails
from patrec.samples import Samples

_MOST_PICTURES = 300
# A rim that varies by more of the picture's contrast is part of the subject, as in a texture.
_PLAIN = 0.15


def background_accuracy(data: Samples, rows: Indices) -> float | None:
    """Of the nearest other specimen by the rim's colour; None unless it is far above chance."""
    if (pictures := data.pictures) is None:
        return None
    rows = np.random.default_rng(0).permutation(rows)[:_MOST_PICTURES]
    small = thumbnails(pictures, rows)
    rims = np.concatenate([small[:, 0], small[:, -1], small[:, :, 0], small[:, :, -1]], axis=1)
    low, colours, high = np.quantile(rims, [0.25, 0.5, 0.75], axis=1)
    contrasts = abs(small - colours[:, None, None]).reshape(len(rows), -1).max(axis=1)
    plain = (high - low).max(axis=1) < _PLAIN * contrasts
    labels, groups = data.codes[rows], data.group_codes[rows]
    gaps = squared_distances(colours, colours).round(12) + 1e9 * (groups[:, None] == groups)
    accuracy = float(np.mean(labels[gaps.argmin(axis=1)] == labels))
    chance, count = (
        np.bincount(labels).max() / len(labels),
        len(np.unique(data.specimen_codes[rows])),
    )
    by_luck = bdtrc(round(accuracy * count) - 1, count, chance)
    return (
        accuracy
        if plain.mean() > 0.5 and accuracy > chance + (1 - chance) / 3 and by_luck < 0.005
        else None
    )
