"""Accuracy on public signals and scanned cheques: `python -m benchmarks.studies.signals`."""

from contextlib import chdir
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.harness import public_data
from benchmarks.running import evaluated

UCR = """
experiments:
  ucr:
    data: {{use: signals, path: {stem}_TRAIN.tsv}}
    split: {{test: {{use: signals, path: {stem}_TEST.tsv}}}}
    features:
      - raw
      - dtw
      - {{use: dtw, name: dtw_window, window: 0.1}}
      - {{use: dtw, name: dtw_slopes, window: 0.1, slopes: true}}
      - wavelet_bands
    methods: [nearest_neighbour, svm]
"""
CHEQUES = """
seed: {seed}
experiments:
  cheques:
    data: e13b
    split: {{test: {{use: images, path: {scans}}}}}
    features: [read_head, pixels]
    methods: [nearest_neighbour, svm]
"""


def accuracies(config):
    """In per cent, by features and method."""
    with TemporaryDirectory() as folder, chdir(folder):
        scores = evaluated(config)[1].tables["scores.csv"]
    rows = zip(scores["features"], scores["method"], scores["accuracy"])
    return {(name, method): 100 * share for name, method, share in rows if method != "selected"}


def main():
    names = ["GunPoint", "ArrowHead", "Plane"]
    runs = [accuracies(UCR.format(stem=public_data() / "signals" / name)) for name in names]
    print("| Error, % | Method |", " | ".join(names), "|\n|---|---|--:|--:|--:|")
    for row in sorted(runs[0]):
        print("|", " | ".join([*row, *(f"{100 - run[row]:.2f}" for run in runs)]), "|")
    scans = public_data() / "e13b" / "scanned"
    runs = [accuracies(CHEQUES.format(seed=seed, scans=scans)) for seed in range(10)]
    print("\n| Accuracy, % | Method | Mean of ten seeds | Lowest |\n|---|---|--:|--:|")
    for row in sorted(runs[0]):
        found = [run[row] for run in runs]
        print("|", " | ".join([*row, f"{mean(found):.1f}", f"{min(found):.1f}"]), "|")


if __name__ == "__main__":
    main()
