"""Refit and save an experiment's selected model."""

from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.plan import Experiment
from patrec.experiment.steps import fresh_files
from patrec.experiment.tasks import stage
from patrec.files import write_json
from patrec.report.page import render_section


def run(experiment: Experiment, findings: str, into: str, receipt: str, threads: int) -> None:
    folder = fresh_files(into)
    rules = stage(experiment.task, "model")
    section, failures = rules.refit(Cache(experiment), archive.load(findings), folder, threads)
    archive.save(into, render_section(section, folder / "figures"))
    write_json(receipt, failures)
