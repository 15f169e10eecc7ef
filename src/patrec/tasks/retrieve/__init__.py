"""Rank all the samples by their likeness to each one, without looking at the labels."""

from patrec.tasks.retrieve.scoring import evaluate
from patrec.tasks.retrieve.section import show
from patrec.tasks.retrieve.training import train
from patrec.tasks.task import Task

__all__ = ["TASK"]

TASK = Task(train, evaluate, show)
