"""What one cell's answers amount to."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from patrec.arrays import Flags, Indices, Matrix, Vector
from patrec.decisions.rule import Rule
from patrec.experiment import archive
from patrec.experiment.plan import Cell
from patrec.experiment.tasks.classify.decide import Ruling, Trials
from patrec.experiment.tasks.classify.records import CellRecord

_FACTS = {"fit_seconds": "seconds", "support_vectors": "support_vectors", "converged": "converged"}


@dataclass
class Scored:
    cell: Cell
    # Shape (conditions, decisions). The losses are weighted by the priors in use.
    decided: Indices
    right: Flags
    losses: Matrix
    # Columns of scores.csv: with a value for each condition, and with one for all.
    shares: dict[str, Vector]
    facts: dict[str, float]
    # Further columns of predictions.parquet: `stranger`, `plausible`, `margin` and `grade`.
    answers: dict[str, Any]


def score(trials: Trials, cell: Cell) -> Scored:
    """Raises `TooFewSamples` if a split's training part cannot set the rule."""
    record: CellRecord = archive.load(trials.cache.cell_path(cell))
    ruling = Ruling(trials, cell, record)
    right, losses, answers = ruling.right(), ruling.losses(), _answers(ruling)
    facts = {
        column: float(np.mean([fit[fact] for fit in record.fits]))
        for column, fact in _FACTS.items()
        if all(fact in fit for fit in record.fits)
    }
    shares = _shares(ruling, right, losses, answers)
    return Scored(cell, ruling.decided, right, losses * trials.weights, shares, facts, answers)


def decision_columns(trials: Trials, has_optimum: bool) -> list[str]:
    """The columns of scores.csv that only some experiments have."""
    policy = trials.policy
    wanted = {
        "error": policy.rejects or policy.unknown or policy.extra_actions or has_optimum,
        "rejected": policy.rejects,
        "overlap": policy.rejects,
        "unknown": policy.unknown,
        "false_alarms": policy.false_alarms,
    }
    return [column for column, is_wanted in wanted.items() if is_wanted]


def _answers(ruling: Ruling) -> dict[str, Any]:
    policy = ruling.trials.policy
    answers: dict[str, Any] = {}
    if policy.unknown:
        answers["stranger"] = ruling.strangers
    if policy.rejects:
        answers["plausible"] = np.concatenate(list(ruling.answers(Rule.plausible)))
    if policy.grades:
        answers["margin"], answers["grade"] = map(np.concatenate, zip(*ruling.answers(Rule.graded)))
    return answers


def _shares(
    ruling: Ruling, right: Flags, losses: Matrix, answers: dict[str, Any]
) -> dict[str, Vector]:
    trials, decided = ruling.trials, ruling.decided
    policy, classes = trials.policy, trials.cache.classes
    named = decided < len(classes)
    outcomes: dict[str, Any] = {"accuracy": right, "coverage": named, "error": named & ~right}
    if policy.unknown:
        outcomes["unknown"] = decided == len(classes)
    if policy.rejects:
        outcomes["rejected"] = decided == len(classes) + 1
        outcomes["overlap"] = answers["plausible"].sum(axis=1).reshape(decided.shape) > 1
    if cap := policy.false_alarms:
        outcomes["false_alarms"] = losses[:, trials.labels == classes.index(cap.target)]
    return {column: each.mean(axis=1) for column, each in outcomes.items() if each.size}
