"""Descriptions with named fields, for matchers whose structures have several parts."""

from collections.abc import Callable

import numpy as np

from patrec.arrays import Array, Flags, Matrix


def flattened(described: Array) -> Matrix:
    """Records of float32 fields as the rows that are stored."""
    return described.view(np.float32).reshape(len(described), -1)


def records(rows: Matrix, layout: np.dtype) -> Array:
    return np.ascontiguousarray(rows, np.float32).view(layout)[:, 0]


def in_order(
    measure: Callable[[Array, Array, Flags], Matrix],
    a: Array,
    b: Array,
    needed: Flags,
    first: Flags,
) -> Matrix:
    """Make a one-sided `measure` symmetric: `first` says of each pair whether `a` leads."""
    backward = measure(b, a, np.ascontiguousarray((needed & ~first).T))
    return np.where(first, measure(a, b, needed & first), backward.T)
