"""What a task is. Each is a package whose `TASK` joins its `training`, `scoring` and `section`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic

from patrec.config.plan import Cell, Experiment
from patrec.tasks.scores import Evaluation, Findings
from patrec.tasks.study import Planned, Record, Study

if TYPE_CHECKING:
    from patrec.report.blocks import Section


@dataclass(frozen=True)
class Task(Generic[Planned, Record, Findings]):
    # Fits one cell on so many threads. The cache keeps the record.
    train: Callable[[Study[Planned, Record], Cell, int], Record]
    # Scores all the records, and chooses among them.
    evaluate: Callable[[Study[Planned, Record]], Evaluation[Findings]]
    # The experiment's section of the report.
    show: Callable[[Study[Planned, Record], Findings], "Section"]


def task_of(experiment: Experiment) -> Task[Any, Any, Any]:
    return import_module(f"patrec.tasks.{experiment.task}").TASK
