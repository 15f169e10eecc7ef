"""Running an experiment for its numbers: by its steps directly, or through the workflow."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.launch import load_plan
from patrec.experiment.steps import data, features
from patrec.experiment.tasks import stage
from patrec.files import read_json


def described(config):
    """The cache of a config's only experiment, in the working directory, with its features."""
    Path("config.yaml").write_text(config, encoding="utf-8")
    (experiment,) = load_plan("config.yaml", {}).experiments
    cache = Cache(experiment)
    data.run(experiment, str(cache.data_path), threads=1)
    features.run(experiment, "receipt", threads=1, forced=False)
    assert read_json("receipt") == {}
    return cache


def evaluated(config):
    cache = described(config)
    task = cache.experiment.task
    for cell in cache.experiment.cells:
        archive.save(cache.cell_path(cell), stage(task, "train").train(cache, cell, threads=1))
    return cache, stage(task, "evaluate").evaluate(cache, lambda cell: None)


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
