"""Distances between all pairs of shapes, and their re-ranking."""

from contextlib import suppress

import cv2
import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import patrec
from benchmarks.harness import Case
from patrec.evaluation.retrieval import rerank
from patrec.imaging._boundary import outlines

REFERENCES = 9


def tanks(count):
    masks = np.array(patrec.create("tanks", per_class=-(-count // 3)).load().values) > 0
    return masks[np.random.default_rng(0).permutation(len(masks))[:count]]


def against(name, peer):
    def prepare(count):
        matcher, queries, references = patrec.create(name), tanks(count), tanks(REFERENCES)
        return (
            lambda: matcher.distances(matcher.transform(queries), matcher.transform(references)),
            lambda: peer(queries, references),
        )

    return prepare


def opencv_ecc(queries, references):
    """A turn from phase correlation of polar images, then ECC; it tries no mirror and no scale."""

    def described(mask):
        image = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 1)
        centre = np.argwhere(mask).mean(axis=0)[::-1]
        return image, centre, cv2.warpPolar(image, (32, 64), centre, 64, cv2.WARP_FILL_OUTLIERS)

    known, stop = list(map(described, references)), (3, 10, 1e-3)
    for image, centre, polar in map(described, queries):
        for template, middle, rings in known:
            (_, steps), _ = cv2.phaseCorrelate(rings, polar)
            pose = cv2.getRotationMatrix2D(middle, -steps * 360 / 64, 1).astype(np.float32)
            pose[:, 2] += centre - middle
            with suppress(cv2.error):
                cv2.findTransformECC(template, image, pose, cv2.MOTION_EUCLIDEAN, stop, None, 1)


def numpy_contour(queries, references):
    """Like ours, it warps two views of each outline, both ways round."""
    closed = [
        np.array([cv2.morphologyEx(m, cv2.MORPH_CLOSE, None) for m in masks.view(np.uint8)])
        for masks in (queries, references)
    ]
    for asked, known in ((queries, references), closed):
        numpy_warping(asked, np.concatenate([known, known[:, :, ::-1]]))


def numpy_warping(queries, references, points=48, band=4):
    """A point's features are only its distances to the others."""

    def described(masks):
        traced = outlines(masks.view(np.uint8), points)
        return abs(traced[:, ahead] - traced[:, :, None])

    ahead = (np.arange(points)[:, None] + np.arange(points)) % points
    known = described(references).reshape(-1, points)
    for outline in described(queries):
        costs = cdist(outline, known).reshape(points, -1, points)
        totals = np.full((2 * band + 3, *costs.shape[1:]), np.inf)
        totals[band + 1] = 0
        for i in range(points):
            for k in range(1, 2 * band + 2):
                cost = costs[i][:, ahead[(i + k - band - 1) % points]]
                totals[k] = cost + np.minimum(totals[k], np.minimum(totals[k - 1], totals[k + 1]))


def reranking(count):
    points = np.random.default_rng(0).normal(size=(count, 8))
    gaps = cdist(points, points)

    def iterated():
        links = np.exp(-(gaps**2)) * (gaps <= np.sort(gaps, axis=1)[:, 12, None])
        steps, spread = csr_array(links / links.sum(axis=1, keepdims=True)), links
        for _ in range(20):
            spread = steps @ (steps @ spread).T + np.eye(count)

    return lambda: rerank(gaps), iterated


SHAPES = f"masks of 128², each against {REFERENCES}"
CASES = [
    Case("`polar`", "OpenCV phase correlation and ECC", 60, SHAPES, against("polar", opencv_ecc)),
    Case("`contour`", "the warping in NumPy", 100, SHAPES, against("contour", numpy_contour)),
    Case("re-ranking", "20 sparse diffusion steps", 1000, "samples", reranking, grows=False),
]
