"""Whether the `selected` row tells the truth: `python -m benchmarks.studies.intervals`.

Each simulated lab has 8 classes of 5 specimens with 3 samples each, and runs the default sweep for
tables in five folds. The truth is its saved model's accuracy on 4,000 new specimens.
"""

from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.running import evaluated
from patrec.tasks.classify.refit import fit_model

CLASSES, COLUMNS = 8, 6
CONFIG = """
experiments:
  lab:
    data: {use: table, path: lab.csv, label: class, group: specimen}
    split: {folds: 5}
"""


def specimens(rng, means, per_class, samples):
    labels = np.arange(CLASSES).repeat(per_class)
    centres = (means[labels] + rng.standard_normal((len(labels), COLUMNS))).repeat(samples, axis=0)
    return centres + 0.4 * rng.standard_normal(centres.shape), labels.repeat(samples)


def one_lab(rng, separation):
    """The true accuracy, then the reported one and its interval."""
    means = separation * rng.standard_normal((CLASSES, COLUMNS))
    values, labels = specimens(rng, means, 5, 3)
    header = ",".join([*(f"x{n}" for n in range(COLUMNS)), "class", "specimen"])
    table = np.column_stack([values, labels, np.arange(len(labels)) // 3])
    np.savetxt("lab.csv", table, "%.8g", ",", header=header, comments="")
    study, evaluation = evaluated(CONFIG)
    findings = evaluation.findings
    model = fit_model(study, study.experiment.cells[findings.winner], threads=1)
    new, answers = specimens(rng, means, 500, 1)
    reported = [findings.scores[c][0] for c in ("accuracy", "accuracy_low", "accuracy_high")]
    return np.mean(model.predict(new) == answers.astype(str)), *reported


def simulate(sets):
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder, chdir(folder):
        return np.array([one_lab(rng, separation) for separation in np.geomspace(0.4, 4, sets)])


if __name__ == "__main__":
    truth, estimate, low, high = simulate(200).T
    print(f"true accuracy from {truth.min():.1%} to {truth.max():.1%}")
    print(f"the 95% interval held it in {np.mean((low <= truth) & (truth <= high)):.1%} of sets")
    print(f"mean signed error {100 * np.mean(estimate - truth):+.2f} points")
