"""Whole runs, in wall time on all cores: `python -m benchmarks.pipeline [WORD]`.

The yardstick is `shape_script.py`, which does the sweep of `SHAPES` on the usual libraries.
"""

import shutil
import subprocess
import sys
import time
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image

from benchmarks.harness import public_data

ROOT = Path(__file__).parents[1]
PATREC = sys.executable, "-m", "patrec"
SCRIPT = Path(__file__).with_name("shape_script.py")
SHAPES = r"""
experiments:
  shapes:
    data: {use: images, path: '%s', label: '^(.+)-\d+\.gif$', size: 128}
    features: [hu, zernike]
    methods: [minimum_distance, svm]
    noise: {gaussian: [0, 0.2, 0.333, 1]}
    split: {train_per_class: 3, repeats: 10}
"""
SWEEP = f"""
experiments:
  iris:
    data: iris
    split: {{folds: 5}}
    methods: [{{use: svm, sweep: {{C: {[*range(1, 201)]}}}}}]
"""
LOOP = """
from sklearn import datasets, model_selection, pipeline, preprocessing, svm
X, y = datasets.load_iris(return_X_y=True)
for C in range(1, 201):
    for train, test in model_selection.StratifiedKFold(5).split(X, y):
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVC(C=C))
        model.fit(X[train], y[train]).score(X[test], y[test])
"""


def timed(*command):
    """Seconds, and the peak memory in MB of the largest process."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while True:
        try:
            assert process.wait(0.25) == 0, command
            return time.perf_counter() - started, peak / 1024
        except psutil.TimeoutExpired:
            peak = max([peak, *map(high_water, [process, *process.children(recursive=True)])])


def best_of_five(*command):
    """For runs so short that single timings scatter. The first may also compile."""
    return min(timed(*command) for _ in range(5))


def high_water(process):
    try:
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0])
    except (OSError, IndexError):
        return 0


def cold(config, warm_up=True):
    """With an empty result cache and compiled kernels."""
    for _ in range(1 + warm_up):
        shutil.rmtree("results", ignore_errors=True)
        found = timed(*PATREC, "run", config)
    return found


@cache
def yardstick(folder=None):
    return f"`{SCRIPT.name}`", timed(sys.executable, SCRIPT, folder or public_data() / "mpeg7")


def mpeg7():
    Path("shapes.yaml").write_text(SHAPES % (public_data() / "mpeg7"))
    return cold("shapes.yaml"), *yardstick()


def mpeg7_ten_times():
    """Each shape turned by ten angles, so that all 14,000 images differ."""
    (folder := Path("data", "mpeg7").absolute()).mkdir(parents=True)
    for path in (public_data() / "mpeg7").glob("*-*.gif"):
        name, number = path.stem.rsplit("-", 1)
        picture = Image.open(path).convert("L")
        for turn in range(10):
            turned = picture.rotate(turn, fillcolor=picture.getpixel((0, 0)))
            turned.save(folder / f"{name}-{number}{turn}.gif")
    Path("shapes.yaml").write_text(SHAPES % folder)
    return cold("shapes.yaml", warm_up=False), *yardstick(folder)


def mpeg7_default_sweep():
    data = f"{{use: images, path: '{public_data() / 'mpeg7'}', label: '^(.+)-\\d+\\.gif$'}}"
    split = "{train_per_class: 3, repeats: 10}"
    Path("default.yaml").write_text(f"experiments: {{mpeg7: {{data: {data}, split: {split}}}}}")
    return cold("default.yaml"), *yardstick()


def standard_config():
    return cold(ROOT / "config.yaml"), *yardstick()


def idle_rerun():
    timed(*PATREC, "run", ROOT / "config.yaml")
    ours = best_of_five(*PATREC, "run", ROOT / "config.yaml")
    theirs = best_of_five(sys.executable, "-m", "snakemake", "--version")
    return ours, "`snakemake --version`", theirs


def thousand_fits():
    Path("sweep.yaml").write_text(SWEEP)
    return cold("sweep.yaml"), "a plain scikit-learn loop", timed(sys.executable, "-c", LOOP)


def predict_a_million_rows():
    Path("iris.yaml").write_text("experiments: {iris: {data: iris, methods: [gaussian_bayes]}}")
    timed(*PATREC, "run", "iris.yaml")
    rows = np.random.default_rng(0).uniform(0, 7, (1_000_000, 4))
    header = "sepal_length,sepal_width,petal_length,petal_width"
    np.savetxt("rows.csv", rows, "%.4f", ",", header=header, comments="")
    script = """
import pandas as pd
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
model = QuadraticDiscriminantAnalysis().fit(*load_iris(return_X_y=True))
shares = model.predict_proba(pd.read_csv("rows.csv").to_numpy())
pd.DataFrame({"predicted": shares.argmax(1), "confidence": shares.max(1)}).to_csv("theirs.csv")
"""
    ours = best_of_five(
        *PATREC, "predict", "results/iris/model.patrec", "rows.csv", "--output", "ours.csv"
    )
    return ours, "pandas and scikit-learn", best_of_five(sys.executable, "-c", script)


RUNS = {
    "The script's sweep on 1,400 MPEG-7 files": mpeg7,
    "The same on 14,000 files": mpeg7_ten_times,
    "The default sweep on MPEG-7": mpeg7_default_sweep,
    "The standard `config.yaml`": standard_config,
    "A rerun with nothing to do": idle_rerun,
    "A sweep of 1,000 small fits": thousand_fits,
    "`patrec predict` on a million rows": predict_a_million_rows,
}

if __name__ == "__main__":
    print(
        "| Run | Seconds | Peak MB | Yardstick | Its seconds | Ratio |\n|---|--:|--:|---|--:|--:|"
    )
    for title, run in RUNS.items():
        if not sys.argv[1:] or run.__name__ in sys.argv[1:]:
            public_data()
            with TemporaryDirectory() as scratch, chdir(scratch):
                (seconds, peak), peer, (theirs, _) = run()
            cells = (
                f"{seconds:.2f}",
                f"{peak:.0f}",
                peer,
                f"{theirs:.2f}",
                f"{theirs / seconds:.2f}",
            )
            print("|", " | ".join([title, *cells]), "|", flush=True)
