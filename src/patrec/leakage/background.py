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
    # The light may fall off towards one side, so each rim is taken for a sloping plane.
    y, x = np.mgrid[-1 : 1 : small.shape[1] * 1j, -1 : 1 : small.shape[2] * 1j]
    on_rim = np.maximum(abs(x), abs(y)) == 1
    terms, rims = np.stack([np.ones_like(x), x, y], axis=-1), small[:, on_rim]
    slopes = np.linalg.pinv(terms[on_rim])[1:] @ rims
    flat = small - np.einsum("yxt,ntc->nyxc", terms[..., 1:], slopes)
    low, colours, high = np.quantile(flat[:, on_rim], [0.25, 0.5, 0.75], axis=1)
    contrasts = abs(flat - colours[:, None, None]).reshape(len(rows), -1).max(axis=1)
    plain = (high - low).max(axis=1) < _PLAIN * contrasts
    # An object that touches the rim tilts the plane too, but leaves it far from plain.
    level = np.median(abs(rims - np.median(rims, axis=1)[:, None]).max(axis=2), axis=1)
    sloping = plain & ((high - low).max(axis=1) < level)
    plain |= level < _PLAIN / 2 * contrasts
    colours = np.where(sloping[:, None], colours, np.median(rims, axis=1))
    colours = np.hstack([colours, slopes.reshape(len(rows), -1) * sloping[:, None]])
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
