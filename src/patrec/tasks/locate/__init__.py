"""Find a template in each image by correlation."""

from patrec.tasks.locate.scoring import evaluate
from patrec.tasks.locate.section import show
from patrec.tasks.locate.training import train
from patrec.tasks.task import Task

__all__ = ["TASK"]

TASK = Task(train, evaluate, show)
