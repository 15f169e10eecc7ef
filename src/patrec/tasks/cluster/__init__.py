"""Find groups without the labels, and compare them with the labels if there are any."""

from patrec.tasks.cluster.scoring import evaluate
from patrec.tasks.cluster.section import show
from patrec.tasks.cluster.training import train
from patrec.tasks.task import Task

__all__ = ["TASK"]

TASK = Task(train, evaluate, show)
