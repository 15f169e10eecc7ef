"""Running an experiment for its numbers: by its steps directly, or through the workflow."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from patrec.config import read_document
from patrec.runtime import Run
from patrec.tasks import Study, task_of
from patrec.tasks.data import load_data
from patrec.tasks.features import describe_samples


def described(config):
    """The study of a config's only experiment, in the working directory, with its features."""
    Path("config.yaml").write_text(config, encoding="utf-8")
    run = Run(read_document(Path("config.yaml"), {}))
    (experiment,) = run.plan.experiments.values()
    load_data(study := Study(experiment, run.cache), threads=1)
    assert describe_samples(study, threads=1) == {}
    return study


def evaluated(config):
    study = described(config)
    task = task_of(study.experiment)
    for cell in study.experiment.cells:
        study.cache.save(study.experiment.cell_key(cell), task.train(study, cell, 1))
    return study, task.evaluate(study)


def run(experiments, seed=0):
    """Through the whole workflow: each experiment's scores, and its predictions."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(
            json.dumps({"seed": seed, "experiments": experiments})
        )
        command = [sys.executable, "-m", "patrec", "run"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        results = Path(folder, "results")
        return (
            {name: pd.read_csv(results / name / "scores.csv") for name in experiments},
            {name: pd.read_parquet(results / name / "predictions.parquet") for name in experiments},
        )
