"""The yardstick for whole runs: a sweep over shapes, scripted on the usual libraries.

`python benchmarks/shape_script.py FOLDER` reads files named CLASS-NUMBER.gif, and uses all cores.
It does the work of `SHAPES` in pipeline.py, but saves no model and writes no report.
"""

import sys
from itertools import product
from pathlib import Path

import cv2
import mahotas
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from PIL import Image, ImageOps
from sklearn import neighbors, pipeline, preprocessing, svm

NOISE = [0, 0.2, 0.333, 1]
METHODS = {"minimum_distance": neighbors.NearestCentroid, "svm": lambda: svm.SVC(C=10)}


def moments_of(file, number):
    """For each descriptor, a row for each noise level."""
    fitted = ImageOps.pad(Image.open(file).convert("L"), (120, 120), Image.Resampling.BOX)
    clean = np.asarray(ImageOps.expand(fitted, 4), np.float32) / 255
    grain = np.random.default_rng(number).standard_normal((len(NOISE), *clean.shape), np.float32)
    found = {"hu": [], "zernike": []}
    for level, own in zip(NOISE, grain):
        bright = cv2.GaussianBlur(clean + level * own, (0, 0), max(2 * level, 0.5)) > 0.5
        parts = cv2.connectedComponents(bright.view(np.uint8))[1]
        shape = (parts == np.bincount(parts[bright], minlength=1).argmax()).view(np.uint8)
        plain = cv2.moments(shape)
        centre = plain["m01"] / plain["m00"], plain["m10"] / plain["m00"]
        reach = 1 + np.linalg.norm(np.argwhere(shape) - centre, axis=1).max()
        found["hu"].append(np.log10(abs(cv2.HuMoments(plain)[:, 0]).clip(1e-30)))
        found["zernike"].append(mahotas.features.zernike_moments(shape, reach, 12, centre)[2:])
    return found


def accuracies(X, classes, method, seed):
    """Trained on three clean shapes of each class, and tested on the others at each level."""
    known = classes.index.isin(classes.groupby(classes).sample(3, random_state=seed).index)
    fitted = pipeline.make_pipeline(preprocessing.StandardScaler(), METHODS[method]())
    fitted.fit(X[known, 0], classes[known])
    return [fitted.score(noisy, classes[~known]) for noisy in X[~known].swapaxes(0, 1)]


if __name__ == "__main__":
    files = sorted(Path(sys.argv[1]).glob("*-*.gif"))
    classes = (
        pd.Series([file.stem.rpartition("-")[0] for file in files]).astype("category").cat.codes
    )
    with Parallel(n_jobs=-1) as pool:
        table = pd.DataFrame(pool(delayed(moments_of)(f, n) for n, f in enumerate(files)))
        for descriptor, method in product(table, METHODS):
            X = np.array(table[descriptor].tolist())
            draws = pool(delayed(accuracies)(X, classes, method, seed) for seed in range(10))
            print(descriptor, method, *(f"{mean:.3f}" for mean in np.mean(draws, axis=0)))
