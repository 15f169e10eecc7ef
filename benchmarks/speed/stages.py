"""The workflow's steps, without Snakemake, beside the lines that a script would have instead."""

import os
from base64 import b64encode
from hashlib import sha1
from pathlib import Path
from tempfile import mkdtemp

import cv2
import joblib
import numpy as np
import pandas as pd
import yaml
from matplotlib.figure import Figure
from PIL import Image, ImageOps
from scipy.stats import bootstrap
from sklearn.calibration import CalibratedClassifierCV, CalibrationDisplay
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.metrics import ConfusionMatrixDisplay, RocCurveDisplay
from sklearn.model_selection import cross_val_predict, learning_curve
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import Case
from benchmarks.speed.classifiers import samples
from benchmarks.speed.moments import mahotas_zernike, masks
from benchmarks.speed.readers import SCRATCH
from patrec.compiled import warm_up
from patrec.config import read_document
from patrec.runtime.launch import Run
from patrec.runtime.paths import WORKFLOW
from patrec.runtime.warm import run_script

TABLE = {
    "data": {"use": "table", "path": "table.csv"},
    "methods": ["gaussian_bayes", "minimum_distance"],
    "split": {"folds": 5},
}
IMAGES = {
    "data": {"use": "images", "path": "images"},
    "features": ["zernike"],
    "noise": {"gaussian": [0, 1]},
}
CLASSIFIERS = [
    make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), calibrated)
    for estimator in (QuadraticDiscriminantAnalysis(), NearestCentroid())
    for calibrated in [
        CalibratedClassifierCV(estimator, method="temperature", cv=3, ensemble=False)
    ]
]


def steps_of(experiment):
    """Each step's script as a function of no arguments, in their order."""
    Path("config.yaml").write_text(yaml.dump({"experiments": {"study": experiment}}))
    run = Run(read_document(Path("config.yaml"), {}))
    run.begin(forced=["data", "features", "train"])

    def step(name, *places):
        files = [run.cache.folder / run.job_file(name, *place)[0] for place in places]
        return lambda: [
            run_script([f"{WORKFLOW}/workflow/scripts/{name}.py", file, "1"]) for file in files
        ]

    methods = [("study", method) for method in run.plan.experiments["study"].jobs]
    steps = {name: step(name, ["study"]) for name in ("data", "features")}
    steps["train"] = step("train", *methods)
    steps |= {name: step(name, ["study"]) for name in ("evaluate", "refit", "figures")}
    return steps | {"report": step("report", [])}


def write_table(rows):
    X, y, _ = samples(rows)
    pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y).to_csv("table.csv", index=False)
    return X, y


def write_images(count):
    rng = np.random.default_rng(0)
    for number, mask in enumerate(masks(count)):
        (folder := Path("images", str(number % 3))).mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.roll(mask, rng.integers(9, size=2), (0, 1))).save(
            folder / f"{number}.png"
        )
    return (sorted(Path("images").glob("*/*")),)


def against(step, peer, experiment=TABLE):
    """`peer` takes what was written, and returns its work."""

    def prepare(size):
        os.chdir(mkdtemp(dir=SCRATCH.name))
        written = (write_table if experiment is TABLE else write_images)(size)
        steps = steps_of(experiment)
        # As in the process that a run forks its steps from.
        warm_up()
        for name in list(steps)[: list(steps).index(step)]:
            steps[name]()
        folder, theirs = Path.cwd(), peer(*written)

        def in_folder(work):
            return lambda: (os.chdir(folder), work())

        return in_folder(steps[step]), in_folder(theirs)

    return prepare


def reading_a_table(X, y):
    def work():
        table = pd.read_csv("table.csv")
        table.duplicated(), table.nunique(), table.isna().sum()
        table.to_parquet("table.parquet")

    return work


def reading_images(files):
    def work():
        upright = (ImageOps.exif_transpose(Image.open(file)) for file in Path().glob("images/*/*"))
        images = np.array([np.asarray(picture.convert("L")) for picture in upright])
        np.save("images.npy", images)
        return len({sha1(image).digest() for image in images})

    return work


def describing(files):
    images, rng = (
        np.array([np.asarray(Image.open(file)) for file in files]),
        np.random.default_rng(0),
    )

    def work():
        noisy = images + rng.standard_normal(images.shape, np.float32)
        mahotas_zernike([*images, *(cv2.GaussianBlur(image, (0, 0), 2) > 0.5 for image in noisy)])

    return work


def posteriors(X, y):
    return [cross_val_predict(each, X, y, cv=5, method="predict_proba") for each in CLASSIFIERS]


def training(X, y):
    return lambda: np.save("posteriors.npy", posteriors(X, y))


def scoring(X, y):
    found = posteriors(X, y)

    def work():
        answers = (pd.DataFrame({"label": y, "predicted": each.argmax(axis=1)}) for each in found)
        rows = pd.concat(answers, keys=TABLE["methods"], names=["method", "sample"])
        rows.to_parquet("predictions.parquet")
        right = (rows.label == rows.predicted).groupby("method")
        intervals = right.apply(
            lambda own: bootstrap([own], np.mean, n_resamples=1000, batch=50, method="percentile")
        )
        right.mean().to_frame().assign(interval=intervals).to_csv("scores.csv")

    return work


def drawing(X, y):
    shares = posteriors(X, y)[0]

    def work():
        charts = [Figure(layout="constrained") for _ in range(3)]
        charts[0].subplots().scatter(*X[:1000, :2].T, c=y[:1000])
        ConfusionMatrixDisplay.from_predictions(y, shares.argmax(axis=1), ax=charts[1].subplots())
        for display, axes in zip((RocCurveDisplay, CalibrationDisplay), charts[2].subplots(1, 2)):
            display.from_predictions(shares.argmax(axis=1) == y, shares.max(axis=1), ax=axes)
        for number, chart in enumerate(charts):
            chart.savefig(f"{number}.svg")

    return work


def refitting(X, y):
    def work():
        plain = make_pipeline(*CLASSIFIERS[0][:-1], QuadraticDiscriminantAnalysis())
        sizes, _, scores = learning_curve(plain, X, y, train_sizes=[1 / 8, 1 / 4, 1 / 2, 1.0], cv=2)
        (chart := Figure(layout="constrained")).subplots().plot(sizes, scores)
        chart.savefig("curve.svg")
        joblib.dump(CLASSIFIERS[0].fit(X, y), "model.joblib", compress=1)

    return work


def joining(X, y):
    def work():
        scores = pd.read_csv("results/study/scores.csv").to_html()
        charts = (
            b64encode(file.read_bytes()).decode()
            for file in Path().glob("results/study/figures/*.svg")
        )
        Path("theirs.html").write_text(scores + "".join(charts) + yaml.dump(TABLE))

    return work


ROWS, FILES = "rows × 20", "PNG files of 128²"
CASES = [
    Case(
        "step `data`", "pandas: read, count, store", 20_000, ROWS, against("data", reading_a_table)
    ),
    Case(
        "step `data`",
        "Pillow: read upright, hash, store",
        300,
        FILES,
        against("data", reading_images, IMAGES),
    ),
    Case(
        "step `features`", "OpenCV and mahotas", 300, FILES, against("features", describing, IMAGES)
    ),
    Case("step `train`", "scikit-learn, calibrated", 20_000, ROWS, against("train", training)),
    Case(
        "step `evaluate`",
        "pandas and SciPy's bootstrap",
        20_000,
        ROWS,
        against("evaluate", scoring),
    ),
    Case("step `figures`", "scikit-learn's displays", 20_000, ROWS, against("figures", drawing)),
    Case("step `refit`", "scikit-learn and joblib", 20_000, ROWS, against("refit", refitting)),
    Case("step `report`", "pandas' `to_html`", 20_000, ROWS, against("report", joining)),
]
