"""A small model for each built-in component. Run this file to keep a set for a new format."""

import json
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from networks import tiny_embedding

from benchmarks.running import described
from patrec import registry
from patrec.pipeline.model_file import FORMAT
from patrec.tasks.classify.refit import fit_model

_DATA = {
    "table": "iris",
    "images": "{use: tanks, per_class: 3}",
    "signals": "{use: e13b, as: waveforms, per_class: 2}",
}
_NEW = Path(__file__).with_name("models") / "samples.npz"


def _case(kind, features="raw", method="nearest_neighbour", decision="{}"):
    body = f"data: {_DATA[kind]}, features: [{features}], methods: [{method}], decision: {decision}"
    return f"experiments: {{e: {{{body}}}}}"


CASES = {
    **{
        name: _case(registry.lookup(name).takes[0], name)
        for name in registry.names("descriptor")
        if name != "combine"
    },
    **{name: _case("table", method=name) for name in registry.names("classifier")},
    "embedding": _case("images", json.dumps({"use": "embedding"} | tiny_embedding())),
    "cnn": _case("images", "{use: pixels, size: 8}", "{use: cnn, max_iter: 5}"),
    "combined": _case(
        "images",
        "{use: combine, of: [contour, zernike]}",
        "{use: svm, augment: {gaussian: [0.3], copies: 1}}",
        "{unknown: 0.2}",
    ),
    "reduced": _case("table", method="{use: gaussian_bayes, reduce: 2}"),
    "decided": _case(
        "table",
        method="{use: svm, select: 2, tune: {C: [0.1, 10]}}",
        decision="{loss: {virginica: {versicolor: 5}}, reject_cost: 0.2, unknown: 0.05}",
    ),
}


def fit_case(name):
    study = described(CASES[name])
    return fit_model(study, study.experiment.cells[0], threads=1)


def new_samples(kind):
    """Stored, so that they outlast any change to the generators."""
    with np.load(_NEW) as stored:
        return stored[kind]


if __name__ == "__main__":
    folder, answers = _NEW.absolute().with_name(f"format-{FORMAT}"), {}
    if folder.exists():
        sys.exit(f"{folder.name} is what users may have stored. Raise FORMAT to make a new set.")
    with TemporaryDirectory() as scratch, chdir(scratch):
        for case in CASES:
            model = fit_case(case)
            model.save(folder / f"{case}.patrec")
            found = model.answers(new_samples(model.schema_.kind))
            answers[case] = {column: found[column] for column in ("predicted", "confidence")}
    (folder / "answers.json").write_text(json.dumps(answers) + "\n")
