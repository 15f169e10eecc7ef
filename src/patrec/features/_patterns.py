"""Counting values, local patterns and pairs of levels inside a mask."""

import numpy as np

from patrec.arrays import Array, Flags, Image, Vector
from patrec.compiled import kernel

# For each ring of eight bits: its ones if they form one arc, and else 9.
_ARCS = np.array(
    [c.bit_count() if (c ^ (c >> 1 | c % 2 << 7)).bit_count() <= 2 else 9 for c in range(256)]
)


@kernel
def soft_histogram(values: Vector, first: float, last: float, bins: int) -> Vector:
    """Shares. Each value is divided between the two nearest centres, so that no edge is sharp."""
    counts, scale = np.zeros(bins + 1), (bins - 1) / (last - first)
    for value in values:
        place = min(max((value - first) * scale, 0), bins - 1)
        below = int(place)
        counts[below] += below + 1 - place
        counts[below + 1] += place - below
    return counts[:bins] / len(values)


@kernel
def binary_patterns(plane: Image, inside: Flags, radius: int, margin: float) -> Vector:
    """The shares of the ten uniform patterns, for neighbours higher by `margin`, then lower."""
    slant, width = round(radius * 0.5**0.5), max(plane.shape[1] - 2 * radius, 0)
    ring = (0, slant, radius, slant, 0, -slant, -radius, -slant)
    counts, step = np.zeros((2, 256), np.int64), np.float32(margin)
    higher, lower = np.empty(width, np.int32), np.empty(width, np.int32)
    for y in range(radius, len(plane) - radius):
        higher[:] = lower[:] = 0
        centres, counted = plane[y, radius:], inside[y, radius:]
        for k in range(8):
            others, bit = plane[y + ring[k], radius + ring[(k + 2) % 8] :], np.int32(1 << k)
            for x in range(width):
                higher[x] |= bit if others[x] - centres[x] > step else 0
                lower[x] |= bit if centres[x] - others[x] > step else 0
        for x in range(width):
            counts[0, np.uint8(higher[x])] += counted[x]
            counts[1, np.uint8(lower[x])] += counted[x]
    shares = np.zeros((2, 10))
    for code in range(256):
        shares[:, _ARCS[code]] += counts[:, code]
    return shares.ravel() / max(counts[0].sum(), 1)


@kernel
def co_occurrences(levels: Image, inside: Flags, distance: int, count: int) -> Array:
    """(4, count, count): the shares of each pair of levels, across, down and on the diagonals."""
    shares, slant = np.zeros((4, count, count)), round(distance * 0.5**0.5)
    for k, (down, across) in enumerate(
        ((0, distance), (distance, 0), (slant, slant), (slant, -slant))
    ):
        pairs, left, right = np.zeros((count, count), np.int64), max(-across, 0), max(across, 0)
        for y in range(len(levels) - down):
            here, there = levels[y, left:], levels[y + down, right:]
            counted, reached = inside[y, left:], inside[y + down, right:]
            for x in range(levels.shape[1] - abs(across)):
                pairs[here[x], there[x]] += counted[x] & reached[x]
        shares[k] = (pairs + pairs.T) / max(2 * pairs.sum(), 1)
    return shares


@kernel
def detail_moments(band: Image, inside: Flags) -> Vector:
    """The means of the absolute values, the squares and the cubes."""
    size = square = cube = area = 0.0
    values, counted = band.ravel(), inside.ravel()
    for at in range(len(values)):
        value = values[at] * counted[at]
        size, square, cube = size + abs(value), square + value**2, cube + value**3
        area += counted[at]
    return np.array([size, square, cube]) / area
