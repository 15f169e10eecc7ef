"""A user's folder, in which tests write a config and run the real commands."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pandas as pd

from patrec.config import read_document
from patrec.runtime import Run

ROOT = Path(__file__).parents[1]


class Project:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.results = self.folder / "results"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def patrec(self, *arguments, fails=False):
        """The command's output, once its exit status has been checked."""
        done = subprocess.run(
            [sys.executable, "-m", "patrec", *map(str, arguments)],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode != 0) == fails, done.stdout
        return done.stdout

    def run(self, config=None, *snakemake, fails=False):
        """`config` is YAML text, or the path of a config file."""
        if isinstance(config, str):
            self.write("config.yaml", config)
        path = config if isinstance(config, Path) else "config.yaml"
        return self.patrec("run", path, "--", *snakemake, fails=fails)

    def plan(self, config):
        path = self.write("config.yaml", config)
        return Run(read_document(path, {"output": str(self.results)})).plan

    def experiment(self, config):
        (planned,) = self.plan(config).experiments.values()
        return planned

    def scores(self, experiment):
        return pd.read_csv(self.results / experiment / "scores.csv")

    def predictions(self, experiment):
        return pd.read_parquet(self.results / experiment / "predictions.parquet")

    def report(self):
        return (self.results / "report.html").read_text(encoding="utf-8")

    def cells(self):
        """When each cached cell was fitted."""
        stored = (self.results / ".patrec-cache" / "cells").glob("*.pickle")
        return {path.name: path.stat().st_mtime_ns for path in stored}
