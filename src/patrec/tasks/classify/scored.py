"""What one cell's answers amount to."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from patrec.arrays import Array, Flags, Indices, Matrix, Vector
from patrec.config.plan import Cell
from patrec.decisions.rule import Rule
from patrec.tasks.classify.decide import Decisions, Trials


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
    answers: dict[str, Array]


def score(trials: Trials, cell: Cell) -> Scored:
    """Raises `TooFewSamples` if a split's training part cannot set the rule."""
    record = trials.study.record(cell)
    decisions = Decisions(trials, cell, record)
    right, losses, answers = decisions.right(), decisions.losses(), _answers(decisions)
    facts = {name: float(np.mean([fit[name] for fit in record.fits])) for name in record.fits[0]}
    shares = _shares(decisions, right, losses, answers)
    return Scored(cell, decisions.decided, right, losses * trials.weights, shares, facts, answers)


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


def _answers(decisions: Decisions) -> dict[str, Any]:
    policy = decisions.trials.policy
    answers: dict[str, Array] = {}
    if policy.unknown:
        answers["stranger"] = decisions.strangers
    if policy.rejects:
        answers["plausible"] = np.concatenate(list(decisions.answers(Rule.plausible)))
    if policy.grades:
        answers["margin"], answers["grade"] = map(
            np.concatenate, zip(*decisions.answers(Rule.graded))
        )
    return answers


def _shares(
    decisions: Decisions, right: Flags, losses: Matrix, answers: dict[str, Array]
) -> dict[str, Vector]:
    trials, decided = decisions.trials, decisions.decided
    policy, classes = trials.policy, trials.study.data.classes
    named = decided < len(classes)
    outcomes: dict[str, Array] = {"accuracy": right, "coverage": named, "error": named & ~right}
    if policy.unknown:
        outcomes["unknown"] = decided == len(classes)
    if policy.rejects:
        outcomes["rejected"] = decided == len(classes) + 1
        outcomes["overlap"] = answers["plausible"].sum(axis=1).reshape(decided.shape) > 1
    if cap := policy.false_alarms:
        outcomes["false_alarms"] = losses[:, trials.labels == classes.index(cap.target)]
    return {column: each.mean(axis=1) for column, each in outcomes.items() if each.size}
