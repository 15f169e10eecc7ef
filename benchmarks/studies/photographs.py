"""The default answer from five specimens a class: `python -m benchmarks.studies.photographs`."""

import shutil
import warnings
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import public_data
from benchmarks.running import evaluated
from benchmarks.studies.surfaces import SETS, drawn
from patrec.tasks.classify.refit import fit_model

SEEDS = range(100, 105)


def trial(files, seed):
    """The saved model's accuracy on all the other pictures, and the features that it uses."""
    train = drawn(files, np.random.default_rng(seed))
    with TemporaryDirectory() as scratch, chdir(scratch):
        for file in files[train]:
            (folder := Path("train", file.parent.name)).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, folder)
        study, evaluation = evaluated("experiments: {e: {data: {use: images, path: train}}}")
        cell = study.experiment.cells[evaluation.findings.winner]
        answers = fit_model(study, cell).predict(list(files[~train]))
    return np.mean(answers == [file.parent.name for file in files[~train]]), cell.features.name


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in SETS:
        files = np.array(sorted((public_data() / "photos" / name).glob("*/*")))
        scores, winners = zip(*(trial(files, seed) for seed in SEEDS))
        print(f"{name}: {100 * np.mean(scores):.1f}, by", *winners, flush=True)
