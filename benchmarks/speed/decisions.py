"""Decision rules, and the data whose optimum is known."""

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.datasets import make_blobs
from sklearn.metrics import roc_curve

import patrec
from benchmarks.harness import Case
from patrec.decisions.curves import reliability
from patrec.decisions.decider import Decider
from patrec.samples import Table


def two_classes(count):
    source = patrec.create("gaussians", samples=count)
    data = source.load()
    return source.posteriors(data.values), (data.labels == "b").astype(int)


def least_risk(classes):
    def prepare(count):
        rng = np.random.default_rng(0)
        posteriors = rng.dirichlet(np.ones(classes), count)
        losses = rng.uniform(1, 5, (classes, classes)) * (1 - np.eye(classes))
        with_reject = np.column_stack([losses, np.full(classes, 0.8)])
        rule = Decider(range(classes), loss=losses, reject_cost=0.8).rule
        return lambda: rule.choose(posteriors), lambda: (posteriors @ with_reject).argmin(axis=1)

    return prepare


def constraint(**options):
    def prepare(count):
        posteriors, labels = two_classes(count)
        decider = Decider([0, 1], **options)
        return lambda: decider.fit(posteriors, labels), lambda: roc_curve(labels, posteriors[:, 1])

    return prepare


def reliability_curve(count):
    (posteriors, labels), weights = two_classes(count), np.ones(count)
    return (
        lambda: reliability(posteriors, labels, weights, count),
        lambda: calibration_curve(labels, posteriors[:, 1], n_bins=10),
    )


def sampling(count):
    source = patrec.create("gaussians", samples=count)

    def blobs():
        X, y = make_blobs(count, centers=[[-1, 0], [1, 0]], random_state=0)
        return Table(X, np.array(source.classes)[y])

    return source.load, blobs


NUMPY, ROC, ROWS = "NumPy's product and `argmin`", "scikit-learn's `roc_curve`", "posteriors"
CAP = {"class": 0, "at_most": 0.05}
CASES = [
    Case("least risk, 2 classes", NUMPY, 200_000, ROWS, least_risk(2)),
    Case("least risk, 10 classes", NUMPY, 100_000, ROWS, least_risk(10)),
    Case("`false_alarms`", ROC, 100_000, ROWS, constraint(false_alarms=CAP)),
    Case("`equal_risk`", ROC, 100_000, ROWS, constraint(equal_risk=True)),
    Case("reliability", "scikit-learn's `calibration_curve`", 100_000, ROWS, reliability_curve),
    Case("`gaussians`", "`make_blobs`, with its rows named", 200_000, "samples", sampling),
]
