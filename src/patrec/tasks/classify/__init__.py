"""Learn classes from labelled samples, and score the methods on samples they have not seen."""

from patrec.tasks.classify.scoring import evaluate
from patrec.tasks.classify.section import show
from patrec.tasks.classify.training import train
from patrec.tasks.task import Task

__all__ = ["TASK"]

TASK = Task(train, evaluate, show)
