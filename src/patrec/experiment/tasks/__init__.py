"""What differs between the tasks. Each is a package with a module for each stage:

- `config`: `Settings`, and `complete(experiment, settings, scope)`, which fills in the cells.
- `train`: `train(cache, cell, threads)`, which returns the record to cache for a cell.
- `evaluate`: `evaluate(cache, failures)`, which returns an `Evaluation`.
- `show`: `show(cache, findings)`, which returns the report's `Section`.
- `model`, if the task leaves one: `refit(cache, findings, folder, threads)`, which returns a
  `Section` and why each part of its work failed.

A stage is imported only by the job that runs it, since imports are most of a small job's time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from patrec.experiment.plan import Cell, Condition

TASKS = ("classify", "cluster", "retrieve", "locate")

# Why a cell failed, or None.
Failures = Callable[[Cell], str | None]


@dataclass
class Evaluation:
    # Columns by file name, written as CSV or Parquet. `scores.csv` is always among them.
    tables: dict[str, Any]
    # What the report and the saved model need: anything that `archive` can store.
    findings: Any


def score_row(
    cell: Cell, failure: str | None, condition: Condition | None = None
) -> dict[str, Any]:
    """The columns that every task's scores.csv starts with."""
    under = condition or Condition()
    names = {"features": cell.features.name, "method": cell.name}
    return names | {"noise": under.noise, "level": under.level, "status": failure or "ok"}


def as_columns(rows: list[dict[str, Any]], names: list[str]) -> dict[str, list[Any]]:
    return {name: [row.get(name) for row in rows] for name in names}


def stage(task: str, name: str) -> Any:
    return import_module(f"{__name__}.{task}.{name}")
