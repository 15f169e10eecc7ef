"""The sweep for each task, where an experiment names no features or no methods."""

from typing import Any

from patrec.config.schema import Entry

_OUTLINE_AND_REGION = ["contour", {"use": "polar", "detail": "coarse", "squash": 0.6}]
_MOSTLY_CONTOUR = {
    "use": "combine",
    "name": "mostly_contour",
    "of": _OUTLINE_AND_REGION,
    "weights": [3, 1],
}

_DTW = {"use": "dtw", "window": 0.1}

FEATURES: dict[str, list[Entry]] = {
    "images": [
        # Shapes that vary within a class: clean, and noisy. The two share their distances.
        _MOSTLY_CONTOUR,
        {**_MOSTLY_CONTOUR, "name": "mostly_polar", "weights": [1, 2]},
        # Rigid parts that are nearly alike, or left- and right-handed.
        {"use": "polar", "name": "handed_polar", "invariant_to": ["rotation", "scale"]},
        # Characters.
        {"use": "polar", "name": "upright_polar", "invariant_to": ["scale"], "squash": 0.6},
        # For methods that need vectors.
        "zernike",
        # Small pictures that are framed alike, and hold no clear silhouette.
        {"use": "pixels", "name": "whole_frame", "segment": "none"},
    ],
    "table": ["raw"],
    "signals": [
        "raw",
        "wavelet_bands",
        {"use": "combine", "name": "levels_and_slopes", "of": [_DTW, _DTW | {"slopes": True}]},
    ],
}

LOGISTIC: dict[str, Any] = {"use": "logistic"}
_LINEAR_BAYES = {"use": "gaussian_bayes", "name": "linear_bayes", "covariance": "shared"}

# For photographs and drawings: features, each with its one method, since with few samples every
# further row is a further chance to win by luck.
Pair = tuple[Entry, dict[str, Any]]
EMBEDDING: Pair = "embedding", LOGISTIC
_SURFACE = {"use": "combine", "name": "object_surface", "of": ["colour", "texture"]}
_FRAME = [{"use": use, "segment": "none"} for use in ("colour", "texture")]
_FRAME_SURFACE = {"use": "combine", "name": "frame_surface", "of": _FRAME}
_WHOLE_SURFACE = {"frame_surface": (_FRAME_SURFACE, _LINEAR_BAYES)}
SURFACE_FEATURES: dict[str, dict[str, Pair]] = {
    "drawing": {},
    "object": {**_WHOLE_SURFACE, "object_surface": (_SURFACE, _LINEAR_BAYES)},
    "scene": {**_WHOLE_SURFACE},
}

METHODS: dict[str, list[Entry]] = {
    "images": [{"use": "svm", "multiclass": "one_against_rest"}, "nearest_neighbour"],
    "table": [
        {"use": "svm", "sweep": {"C": [1, 10]}},
        _LINEAR_BAYES,
        "gaussian_bayes",
        "nearest_neighbour",
    ],
    "signals": ["svm", "nearest_neighbour"],
}

# The strongest comes first.
RETRIEVAL_FEATURES: dict[str, list[Entry]] = {
    "images": [_MOSTLY_CONTOUR, "contour", "zernike"],
    "table": ["raw"],
    "signals": ["raw"],
}

CLUSTER_FEATURES: dict[str, list[Entry]] = {
    # Vectors, since a descriptor's own distance takes time for every pair of images.
    "images": [{"use": "combine", "name": "zernike+fourier", "of": ["zernike", "fourier"]}],
    "table": ["raw"],
    "signals": ["raw"],
}

# Four that suit compact groups and five that follow any shape, so that neither kind outvotes.
CLUSTER_METHODS: list[Entry] = [
    "kmeans",
    {"use": "gaussian_mixture", "dimensions": 50, "sweep": {"covariance_type": ["full", "tied"]}},
    "hierarchical",
    {"use": "genie", "sweep": {"gini_threshold": [0.1, 0.3, 0.5]}},
    "chameleon",
    "optics",
]
# Some of them take time in proportion to the square of the number of samples.
FIT_ON = 10_000
# The most clusters to consider when `n_clusters` is absent.
MOST_CLUSTERS = 20
