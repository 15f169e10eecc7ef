"""From five photographs a class: `python -m benchmarks.studies.embedding [SIZE [PRECISION]]`."""

import sys

import numpy as np
import pandas as pd

import patrec
from benchmarks.harness import public_data
from patrec.pipeline.steps import Scaling

METHODS = {"ridge": {}, "logistic": {}, "gaussian_bayes": {"covariance": "shared"}}
SPECIMENS, DRAWS = 5, 20


def training_parts(files, labels):
    """In `objects`, three views share a specimen, which is the name's first part."""
    specimens = np.array([f.stem.split("-")[0] if "objects" in f.parts else f.stem for f in files])
    for seed in range(DRAWS):
        rng, part = np.random.default_rng(seed), np.zeros(len(files), bool)
        for own in (labels == label for label in np.unique(labels)):
            part |= own & np.isin(specimens, rng.permutation(np.unique(specimens[own]))[:SPECIMENS])
        yield part


def accuracies(folder, embedding):
    files = sorted(folder.glob("*/*"))
    X, y = embedding.transform(files).astype(float), np.array([file.parent.name for file in files])
    for part in training_parts(files, y):
        for scale, power in {"auto": embedding.scaling_power, "standard": 1.0}.items():
            Z = Scaling.fit(X[part], power, np.zeros(X.shape[1], bool)).apply(X)
            for method, options in METHODS.items():
                model = patrec.create(method, **options).fit(Z[part], y[part])
                yield folder.name, method, scale, 100 * model.score(Z[~part], y[~part])


if __name__ == "__main__":
    embedding = patrec.create("embedding", **dict(zip(("size", "precision"), sys.argv[1:])))
    folders = sorted((public_data() / "photos").iterdir())
    rows = [row for folder in folders for row in accuracies(folder, embedding)]
    table = pd.DataFrame(rows, columns=["set", "method", "scale", "accuracy"])
    print(table.pivot_table("accuracy", ["method", "scale"], "set", margins=True).round(1))
