"""What the rest of a shape looks like from each point of its outline."""

from functools import cache

import cv2
import numpy as np

from patrec.arrays import Array, Image, Indices, Matrix, Vector
from patrec.compiled import kernel
from patrec.features._silhouette import RADIUS, filled
from patrec.features._warping import POINTS
from patrec.imaging import border_pixels, resampled

# For each group of features: how many, their weight, and what a mirror does to them: whether it
# reverses their order, and their sign. Together they vary by about 1 along a usual outline.
_GROUPS = {
    "height": (12, 0.30, True, 1),
    "advance": (6, 0.20, True, -1),
    "bend": (4, 0.29, False, 1),
    "inner": (6, 0.38, True, 1),
    "centre_advance": (1, 0.35, False, -1),
    "centre": (2, 0.35, False, 1),
    "holes": (2, 0.5, False, 1),
    "heading_across": (1, 0.5, False, 1),
    "heading_up": (1, 0.5, False, -1),
}
FEATURES = sum(count for count, *_ in _GROUPS.values())


def outline_context(mask: Image, upright: bool) -> Matrix:
    """Shape (POINTS, FEATURES), for a mask of standard size. Only `upright` shows its turn."""
    places = resampled(border_pixels(mask), POINTS)
    points = places - places.mean()
    points /= np.sqrt(np.mean(abs(points) ** 2))
    ahead = _ahead()
    heading = points[ahead[:, 1]] - points[ahead[:, -1]]
    heading /= abs(heading) + 1e-9
    # Seen from each point, with the real axis along its tangent.
    offsets = (points[ahead] - points[:, None]) * heading.conj()[:, None]
    centre = points * heading.conj()
    inner = np.take_along_axis(inner_distances(points), ahead, axis=1)
    groups = {
        # Heights over the tangent (Wang, Bai, You, Liu & Latecki 2012).
        "height": _evened(offsets.imag @ _arcs(12)),
        "advance": _evened(offsets.real @ _arcs(6)),
        "bend": _evened(offsets.imag @ _neighbourhoods()),
        "inner": _evened(inner @ _arcs(6)),
        "centre_advance": centre.real,
        "centre": np.column_stack([centre.imag, abs(centre)]),
        "holes": _hollowness(mask, places),
        "heading_across": upright * heading.real,
        "heading_up": upright * heading.imag,
    }
    return np.column_stack([groups[name] * weight for name, (_, weight, _, _) in _GROUPS.items()])


@cache
def mirroring() -> tuple[Indices, Vector]:
    """The mirror image's features are these signs times the features in this order."""
    order: list[int] = []
    signs: list[int] = []
    for count, _, reverses, sign in _GROUPS.values():
        order += range(len(order), len(order) + count)[:: -1 if reverses else 1]
        signs += [sign] * count
    return np.array(order), np.array(signs, np.float32)


def _evened(features: Matrix) -> Matrix:
    """Near arcs then count as much as far ones, and a thin shape is like a plumper one."""
    return features / (np.sqrt(np.mean(features**2, axis=0)) + 1e-3)


def _hollowness(mask: Image, places: Array) -> Matrix:
    """The root of the share of holes in the shape around each place, near and far."""
    solid, step = filled(mask), RADIUS // 8
    if not (solid > mask).any():
        return np.zeros((POINTS, 2))
    layers = np.dstack([solid > mask, solid]).astype(np.float32)
    cells = cv2.resize(layers, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    rows, columns = np.nonzero(cells[..., 1])
    squares = abs(places[:, None] - step * (columns + 0.5 - 1j * (rows + 0.5))) ** 2 / RADIUS**2
    holes, whole = (np.exp(-squares / [[[0.3]], [[2.0]]]) @ cells[rows, columns]).T
    return np.sqrt(holes / (whole + 1e-9))


@cache
def _ahead() -> Indices:
    return (np.arange(POINTS)[:, None] + np.arange(POINTS)) % POINTS


@cache
def _arcs(count: int) -> Matrix:
    """Weights that average the other points over `count` overlapping arcs."""
    middles = (np.arange(count) + 0.5) * POINTS / count
    weights = np.maximum(1 - 1.3 * abs(np.arange(POINTS)[:, None] - middles) * count / POINTS, 0)
    weights[0] = 0
    return weights / weights.sum(axis=0)


@cache
def _neighbourhoods() -> Matrix:
    """Weights that average the points to both sides, over four widths."""
    steps = np.minimum(np.arange(POINTS), POINTS - np.arange(POINTS))[:, None]
    weights = np.exp(-0.5 * (steps / POINTS * [64, 32, 16, 8]) ** 2)
    return weights / weights.sum(axis=0)


@kernel
def inner_distances(points: Array) -> Matrix:
    """The shortest ways between the corners of an anticlockwise polygon that stay inside it.

    They hardly change when a limb bends (Ling & Jacobs 2007).
    """
    n = len(points)
    ways, sides = np.zeros((n, n)), np.empty((n, n, n + 1), np.float32)
    # sides[i, j, k] is positive if corner k lies left of the way from i to j.
    for i in range(n):
        for j in range(n):
            way = (points[j] - points[i]).conjugate()
            for k in range(n):
                sides[i, j, k] = (way * (points[k] - points[i])).imag
            sides[i, j, i] = sides[i, j, j] = 0
            sides[i, j, n] = sides[i, j, 0]
    for i in range(n):
        after = (i + 1) % n
        for j in range(i):
            inward = int(sides[i, j, after] <= 0) + int(sides[i, j, (i - 1) % n] >= 0)
            clear = inward >= (2 if sides[i, after, (i - 1) % n] > 0 else 1)
            for k in range(n):
                if clear and sides[i, j, k] * sides[i, j, k + 1] < 0:
                    clear = sides[k, (k + 1) % n, i] * sides[k, (k + 1) % n, j] >= 0
            neighbours = i - j in (1, n - 1)
            ways[i, j] = ways[j, i] = abs(points[j] - points[i]) if clear or neighbours else 1e9
    for k in range(n):
        for i in range(n):
            for j in range(n):
                ways[i, j] = min(ways[i, j], ways[i, k] + ways[k, j])
    return ways
