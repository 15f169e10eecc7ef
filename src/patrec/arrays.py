"""The arrays that pass between the packages."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = NDArray[np.floating[Any]]
Vector: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Names: TypeAlias = NDArray[np.str_]
# Grey (height, width) or RGB (height, width, 3): a boolean mask, unsigned integers or floats.
Image: TypeAlias = NDArray[Any]
ImageList: TypeAlias = Sequence[Image] | Array


def distinct(values: Array) -> Array:
    """`np.unique` for values that seldom repeat. Asked for counts it sorts, and does not hash."""
    return np.unique(values, return_counts=True)[0]


def in_use(codes: Indices) -> tuple[Indices, Indices]:
    """The small whole numbers that occur, and each one's place among them, without a sort."""
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[codes]
