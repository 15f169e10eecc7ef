"""Outlines, strings, signals and correlation. A plain baseline stands in where no library does."""

from functools import cache

import cv2
import numpy as np
import pywt
from numba import njit
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

import patrec
from benchmarks.harness import Case
from benchmarks.speed.moments import MASKS, against, masks
from benchmarks.speed.readers import walks
from patrec.imaging.search import Search


def traced(mask):
    parts, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return max(parts, key=cv2.contourArea)[:, 0]


def plain_fourier(batch):
    for mask in batch:
        points = traced(mask) @ [1, 1j]
        arc = np.cumsum(abs(points - np.roll(points, 1)))
        even = np.interp(np.linspace(0, arc[-1], 128, endpoint=False), arc, points)
        terms = abs(np.fft.fft(even))
        np.concatenate([terms[-16:], terms[1:17]]) / terms[1]


def plain_signature(batch):
    for mask in batch:
        moments = cv2.moments(border := traced(mask))
        points = border @ [1, 1j] - complex(moments["m10"], moments["m01"]) / moments["m00"]
        turned = points / points[abs(points).argmax()]
        np.interp(np.arange(64) * np.pi / 32, np.angle(turned), abs(turned), period=2 * np.pi)


def plain_shape_numbers(batch):
    for mask in batch:
        centre, sides, angle = cv2.minAreaRect(traced(mask))
        upright = cv2.warpAffine(np.float32(mask), cv2.getRotationMatrix2D(centre, angle, 1), None)
        box = cv2.getRectSubPix(upright, [round(side) for side in sides], centre)
        for half in range(2, 21):
            columns = min(max(round(half * sides[0] / sum(sides)), 1), half - 1)
            cells = cv2.resize(box, (columns, half - columns), interpolation=cv2.INTER_AREA)
            border = traced(cells >= min(0.5, cells.max())) @ [1, 1j]
            code = np.rint(np.angle(np.diff(border, append=border[0])) * 4 / np.pi)
            turns = (np.diff(code, append=code[0]) % 8).tolist()
            min(turns[at:] + turns[:at] for at in range(len(turns)))


def plain_trees(batch):
    for mask in batch:
        borders, links = cv2.findContours(
            mask.view(np.uint8), cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE
        )
        areas, depths = np.array([cv2.contourArea(border) for border in borders]), {-1: 0}
        for node in np.flatnonzero(areas >= 0.01 * areas.max()):
            depths[node] = depths[links[0, node, 3]] + 1


def plain_read_head(batch):
    for mask in batch:
        rows, columns = np.flatnonzero(mask.any(axis=1)), mask.sum(axis=0)[::-1]
        unit = (rows[-1] - rows[0] + 1) / 9
        lines = np.argmax(columns > 0) + unit * np.arange(-1, 9)
        np.diff(np.interp(lines, np.arange(len(columns)), np.cumsum(columns)), 2) / unit**2


@njit(cache=True)
def plain_edits(strings):
    found = np.full((len(strings), len(strings)), np.inf)
    for i, j in np.ndindex(found.shape):
        a, b = strings[i][strings[i] >= 0], strings[j][strings[j] >= 0]
        row = np.empty(len(b) + 1, np.int64)
        for twice in (np.concatenate((b, b)), np.concatenate((b, b))[::-1].copy()):
            for start in range(len(b)):
                row[:] = np.arange(len(b) + 1)
                for y in range(len(a)):
                    corner, row[0] = row[0], y + 1
                    for x in range(len(b)):
                        changed = corner + (a[y] != twice[start + x])
                        corner, row[x + 1] = row[x + 1], min(changed, row[x] + 1, row[x + 1] + 1)
                found[i, j] = min(found[i, j], row[-1])
    return found


def strings(pairs):
    matcher = patrec.create("boundary_string")
    described = matcher.transform(masks(round(pairs**0.5)))
    plain_edits(described[:1])  # Compiles it.
    return lambda: matcher.distances(described), lambda: plain_edits(described)


def dtw(pairs):
    from dtaidistance.dtw import distance_matrix_fast

    signals, matcher = walks(round(pairs**0.5), 200), patrec.create("dtw")
    return (
        lambda: matcher.distances(matcher.transform(signals)),
        lambda: distance_matrix_fast(signals, parallel=False),
    )


def bands(count):
    signals, descriptor = walks(count, 256), patrec.create("wavelet_bands")

    def batched():
        for band in pywt.wavedec(signals, "db2", level=5):
            [np.sqrt(np.mean(part**2, axis=1)) for part in np.array_split(band, 8, axis=1)]

    return lambda: descriptor.transform(signals), batched


def stretching(count):
    lengths = np.random.default_rng(0).integers(200, 257, count)
    signals = np.where(np.arange(256) < lengths[:, None], walks(count, 256), np.nan)

    def plain():
        known = (signal[~np.isnan(signal)] for signal in signals)
        return np.array(
            [np.interp(np.linspace(0, len(k) - 1, 256), np.arange(len(k)), k) for k in known]
        )

    return lambda: patrec.create("raw").transform(patrec.Signals(signals)), plain


def combining(count):
    batch, names = masks(count), ["zernike", "fourier"]
    union = make_pipeline(make_union(*map(patrec.create, names)), StandardScaler())
    ours = patrec.create("combine", of=names)
    return lambda: ours.fit_transform(batch), lambda: union.fit_transform(batch)


@cache
def storm():
    (scene,) = (source := patrec.create("storm")).load().values
    return scene, source.template(scene).copy()


def locating(count):
    scene, eye = storm()

    def opencv():
        return cv2.minMaxLoc(cv2.matchTemplate(scene, eye, cv2.TM_CCOEFF_NORMED))

    return (
        lambda: [Search().matches(scene, eye) for _ in range(count)],
        lambda: [opencv() for _ in range(count)],
    )


def turning(count):
    (scene, eye), angles = storm(), np.linspace(0, 360, count, endpoint=False).tolist()

    def opencv():
        for angle in angles:
            placing = cv2.getRotationMatrix2D((15, 15), angle, 1)
            placing[:, 2] += 7
            turned, mask = (cv2.warpAffine(i, placing, (45, 45)) for i in (eye, np.ones_like(eye)))
            cv2.minMaxLoc(cv2.matchTemplate(scene, turned, cv2.TM_CCOEFF_NORMED, mask=mask))

    return lambda: Search(angles=angles).matches(scene, eye), opencv


PLAIN, LOOP = "OpenCV and NumPy, image by image", "a plain Numba loop"
CASES = [
    Case("`fourier`", PLAIN, 1000, MASKS, against("fourier", plain_fourier)),
    Case("`signature`", PLAIN, 1000, MASKS, against("signature", plain_signature)),
    Case("`chain_code`", PLAIN, 300, MASKS, against("chain_code", plain_shape_numbers)),
    Case("`boundary_string`", LOOP, 10_000, "pairs", strings),
    Case("`region_tree`", PLAIN, 1000, MASKS, against("region_tree", plain_trees)),
    Case(
        "`read_head`", "NumPy, image by image", 1000, MASKS, against("read_head", plain_read_head)
    ),
    Case("`combine`", "a `FeatureUnion` of the same two", 1000, MASKS, combining),
    Case("`raw`", "NumPy, signal by signal", 2000, "signals of unequal length", stretching),
    Case("`dtw`", "dtaidistance", 2500, "pairs of 200 values", dtw),
    Case("`wavelet_bands`", "PyWavelets, batched", 2000, "signals of 256 values", bands),
    Case("`locate`", "OpenCV", 5, "scenes of 913²", locating),
    Case("`locate`, turning", "OpenCV with masks", 8, "angles on 913²", turning),
]
