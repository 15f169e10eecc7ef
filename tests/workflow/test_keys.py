"""Each stage's key covers the code that it runs, and no other."""

import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from projects import ROOT, Project

from benchmarks.running import described
from patrec import registry
from patrec.config.resolve import step_modules
from patrec.fingerprints import code_files
from patrec.tasks import task_of
from patrec.tasks.data import load_data
from patrec.tasks.features import describe_samples

CONFIG = """
experiments:
  parts:
    data: {use: table, path: parts.csv}
    methods: [minimum_distance, nearest_neighbour]
    split: {folds: 2}
"""
ROWS = "x,kind\n" + "".join(f"{n}.5,{'ab'[n // 6]}\n" for n in range(12))
KEYS = """
from pathlib import Path
from patrec.config import read_document
from patrec.runtime import Run
plan = Run(read_document(Path("config.yaml"), {})).plan
for method in plan.experiments["parts"].jobs:
    print(method, plan.job_key("train", "parts", method))
for step in ("data", "features", "evaluate", "refit", "figures"):
    print(step, plan.job_key(step, "parts"))
print("report", plan.job_key("report"))
"""


def test_moving_the_study_refits_nothing(tmp_path):
    (before := Project(tmp_path / "here")).write("parts.csv", ROWS)
    before.run(CONFIG)
    fitted = before.cells()

    after = Project(before.folder.rename(tmp_path / "somewhere else"))
    output = after.run()

    assert after.cells() == fitted and "training" not in output


def test_an_edit_renews_only_the_stages_that_run_the_edited_code(project, monkeypatch):
    copy = project.folder / "code" / "patrec"
    shutil.copytree(ROOT / "src" / "patrec", copy, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    project.write("parts.csv", ROWS)
    project.write("config.yaml", CONFIG)

    def keys(*edited):
        for name in edited:
            with (copy / name).open("a") as stream:
                stream.write("\n")
        lines = subprocess.check_output([sys.executable, "-c", KEYS], cwd=project.folder, text=True)
        return {tuple(line.split()) for line in lines.splitlines()}

    first = keys()
    second = keys("report/templates/page.css", "report/style.py", "classifiers/svm.py")
    third = keys("classifiers/minimum_distance.py")

    assert {step for step, _ in second - first} == {"figures", "report"}
    renewed = {step for step, _ in third - second}
    assert renewed == {"minimum_distance", "evaluate", "refit", "figures", "report"}


@pytest.mark.parametrize(
    "keys",
    [
        "data: {use: tanks, per_class: 3}, features: [hu, contour], methods: svm, noise: {blur: 1}",
        "data: {use: table, path: parts.csv}, methods: {use: bp, reduce: 1}, decision: {reject_cost: 0.2}",
        "task: cluster, data: iris, methods: [genie, kmeans], n_clusters: [2, 3]",
        "task: retrieve, data: iris",
    ],
)
def test_no_stage_runs_code_that_its_key_lacks(in_scratch_folder, monkeypatch, keys):
    Path("parts.csv").write_text(ROWS)
    study = described(f"experiments: {{e: {{{keys}}}}}")
    experiment, task = study.experiment, task_of(study.experiment)
    # Workers would hide their calls.
    monkeypatch.setattr(
        "patrec.tasks.features.run_all", lambda work, *_: enumerate(each() for each in work)
    )

    def train():
        for cell in experiment.cells:
            study.cache.save(experiment.cell_key(cell), task.train(study, cell, 1))

    stages = {
        "data": lambda: load_data(study, 1, forced=True),
        "features": lambda: describe_samples(study, 1, forced=True),
        "train": train,
        "evaluate": lambda: task.evaluate(study),
    }
    parts = [experiment.data, experiment.inspector]
    parts += [each for c in experiment.cells for each in (c.estimator, *c.features.descriptors)]
    covered = [registry.lookup(each.use).__module__ for each in parts if each and each.code]
    for stage, work in stages.items():
        covered += step_modules(experiment.task)[stage]
        assert files_run_by(work) - code_files(*covered)[0] == set(), stage


def files_run_by(work):
    names = set()

    def note(frame, event, argument):
        if frame.f_code.co_name != "<module>":
            names.add(frame.f_code.co_filename)

    sys.setprofile(note)
    threading.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    return {Path(name) for name in names if name.startswith(str(ROOT / "src"))}


PLUGIN = """
import patrec
from lab import POWER
from patrec.features.base import Descriptor

@patrec.register("powers")
class Powers(Descriptor):
    def describe(self, X):
        return X**POWER
"""


def test_a_module_that_a_plug_in_imports_counts_as_its_code(project):
    def accuracy(power):
        project.write("lab/settings.py", f"POWER = {power}")
        project.run(
            "{plugins: mine.py, experiments: {e: {data: iris, features: powers, methods: lms}}}",
            "results/e/scores.csv",
        )
        return project.scores("e").accuracy[0]

    project.write("lab/__init__.py", "from .settings import POWER")
    project.write("mine.py", PLUGIN)

    assert accuracy(1) > 0.7 > accuracy(0.0)
