"""Score an experiment's cells and write its tables."""

from collections.abc import Iterable

from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.plan import Experiment
from patrec.experiment.steps import fresh_files
from patrec.experiment.tasks import Failures, stage
from patrec.files import read_json
from patrec.io.writing import write_table


def failures_in(experiment: Experiment, jobs: Iterable[str]) -> Failures:
    reasons = {key: text for job in jobs for key, text in read_json(job).items()}
    return lambda cell: reasons.get(experiment.cell_key(cell)) if reasons else None


def run(experiment: Experiment, jobs: Iterable[str], into: str) -> None:
    rules = stage(experiment.task, "evaluate")
    evaluation = rules.evaluate(Cache(experiment), failures_in(experiment, jobs))
    folder = fresh_files(into)
    for name, columns in evaluation.tables.items():
        write_table(folder / name, columns)
    archive.save(into, evaluation.findings)
