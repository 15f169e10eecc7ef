"""Faults in images that show only once they are segmented."""

import numpy as np

from patrec.arrays import Indices, Matrix
from patrec.distances import squared_distances
from patrec.features.base import usable
from patrec.samples import Note
from patrec.tasks.study import Study
from patrec.views import CLEAN

# Silhouettes whose difference is below this share of their size are nearly the same picture.
_NEAR = 0.015


def image_notes(study: Study) -> list[Note]:
    if (inspector := study.experiment.inspector) is None:
        return []
    if not study.cache.path(
        key := study.experiment.description_key(inspector, CLEAN), ".npy"
    ).exists():
        return []
    seen, samples = study.cache.array(key), study.data.names
    rows = np.flatnonzero(usable(seen))
    cut_off = samples[seen[:, 0] > 0] if inspector.options["segment"] != "none" else samples[:0]
    pairs = rows[_near_pairs(seen[rows, 1:], study.data.group_codes[rows])]
    # Generated samples are independent, however alike.
    copies = [" ≈ ".join(pair) for pair in samples[pairs]] if study.experiment.paths else []
    notes = [
        Note(
            "Images with no usable object, which count as errors", samples[~usable(seen)].tolist()
        ),
        Note("Objects that touch the border and may be cut off", cut_off.tolist(), warning=False),
        Note("Near duplicates; if they show one specimen, set `group`", copies),
    ]
    return [note for note in notes if note.items]


def _near_pairs(thumbnails: Matrix, groups: Indices) -> Indices:
    """Each sample with its nearest twin in another group. Only like sizes need comparing."""
    sizes = np.linalg.norm(thumbnails, axis=1)
    order = np.argsort(sizes, kind="stable")
    pairs = [np.empty((0, 2), int)]
    for start in range(0, len(order), 256):
        rows = order[start : start + 256]
        others = order[
            start : np.searchsorted(sizes[order], sizes[rows[-1]] * (1 + _NEAR), "right")
        ]
        squares = squared_distances(thumbnails[rows], thumbnails[others])
        squares[(groups[rows, None] == groups[others]) | np.tri(*squares.shape, dtype=np.bool_)] = (
            np.inf
        )
        near = squares.min(axis=1) < (_NEAR * sizes[rows]) ** 2
        pairs.append(np.column_stack([rows, others[squares.argmin(axis=1)]])[near])
    return np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)
