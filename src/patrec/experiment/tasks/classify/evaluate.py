"""Scoring every cell, and choosing among them."""

from typing import Any

import numpy as np

from patrec import registry
from patrec.arrays import Array, Matrix
from patrec.decisions.evidence import TooFewSamples
from patrec.errors import InputError
from patrec.evaluation.intervals import clopper_pearson, effective_count, paired_p_value
from patrec.evaluation.selection import select
from patrec.experiment.cache import Cache
from patrec.experiment.plan import SELECTED, Cell
from patrec.experiment.tasks import Evaluation, Failures, as_columns, score_row
from patrec.experiment.tasks.classify.decide import Trials
from patrec.experiment.tasks.classify.explain import curves
from patrec.experiment.tasks.classify.optimum import optima, optimal_columns
from patrec.experiment.tasks.classify.predictions import predictions
from patrec.experiment.tasks.classify.records import Findings
from patrec.experiment.tasks.classify.scored import Scored, decision_columns, score
from patrec.seeds import generator

_COLUMNS = (
    "features method noise level status accuracy accuracy_low accuracy_high risk coverage "
    "accepted_accuracy ties_with_best chosen support_vectors converged"
)

Row = dict[str, Any]


def evaluate(cache: Cache, failures: Failures) -> Evaluation:
    experiment, trials = cache.experiment, Trials(cache)
    findings = Findings({}, trials.policy.actions(cache.classes))
    count = effective_count(trials.specimens)
    outcomes = [failures(cell) or _attempt(trials, cell) for cell in experiment.cells]
    scored = [each for each in outcomes if isinstance(each, Scored)]
    rows: list[Row] = []
    if scored:
        winner, rows = _selected(trials, sorted(scored, key=_strength), count)
        findings.winner, findings.decided = experiment.cells.index(winner.cell), winner.decided
    for cell, each in zip(experiment.cells, outcomes):
        if isinstance(each, Scored):
            rows += _rows(trials, each, count, _ties(trials, each, winner))
        else:
            rows += [score_row(cell, each, condition) for condition in experiment.conditions]
    best = optima(trials) if scored else []
    table = as_columns(rows, [*_COLUMNS.split(), *decision_columns(trials, any(best))])
    if scored:
        findings.curves = curves(trials, winner.cell, best[0])
        table |= optimal_columns(trials, best, len(rows))
    findings.scores = table | as_columns(rows, ["fit_seconds"])
    findings.chance = float(np.bincount(trials.labels).max() / len(trials.labels))
    findings.specimens = int(trials.specimens.max() + 1)
    tables = {"scores.csv": table, "predictions.parquet": predictions(trials, scored)}
    return Evaluation(tables, findings)


def _attempt(trials: Trials, cell: Cell) -> Scored | str:
    """A shortage of samples is the row's status; any other fault in `decision` is every row's."""
    try:
        return score(trials, cell)
    except TooFewSamples as shortage:
        return str(shortage)
    except InputError as error:
        raise InputError(f"decision: {error}") from None


def _strength(scored: Scored) -> tuple[Any, ...]:
    """Generally stronger cells sort first, whatever their order in the config."""
    cell, order = scored.cell, registry.names("descriptor", "classifier")

    def rank(use: str) -> int:
        return order.index(use) if use in order else len(order)

    described = min(rank(part.descriptor.use) for part in cell.features.parts)
    method = rank(cell.method.estimator.use)
    return described, -len(cell.features.parts), method, cell.features.name, cell.name


def _completed(row: Row, count: float) -> Row:
    low, high = clopper_pearson(row["accuracy"], count)
    accepted = 1 - row["error"] / row["coverage"] if row["coverage"] else None
    return row | {"accuracy_low": low, "accuracy_high": high, "accepted_accuracy": accepted}


def _rows(trials: Trials, scored: Scored, count: float, ties: bool) -> list[Row]:
    shares = scored.shares | {"risk": scored.losses.mean(axis=1)}
    rows = [
        score_row(scored.cell, None, condition)
        | {"ties_with_best": ties, **scored.facts, **dict(zip(shares, own))}
        for condition, *own in zip(trials.cache.experiment.conditions, *shares.values())
    ]
    return [_completed(row, count) for row in rows]


def _selected(trials: Trials, candidates: list[Scored], count: float) -> tuple[Scored, list[Row]]:
    def by_specimen(values: Array) -> Matrix:
        return np.array([np.bincount(trials.specimens, row) for row in values])

    choice = select(
        np.array([by_specimen(each.losses) for each in candidates]),
        np.array([by_specimen(each.right) for each in candidates]),
        np.bincount(trials.specimens),
        generator(trials.cache.experiment.seed, SELECTED),
    )
    winner = candidates[choice.winner]
    rows = _rows(trials, winner, count, ties=True)
    for row, accuracy, risk in zip(rows, choice.accuracy, choice.risk):
        # The right answers that were only luck count as errors.
        error = min(row["error"] + row["accuracy"] - accuracy, row["coverage"])
        row |= {"method": SELECTED, "chosen": winner.cell.name}
        row |= {"accuracy": accuracy, "error": error, "risk": risk}
    return winner, [_completed(row, count) for row in rows]


def _ties(trials: Trials, scored: Scored, winner: Scored) -> bool:
    differences = (scored.losses - winner.losses).mean(axis=0)
    ratio = len(trials.samples) / sum(len(split.train) for split in trials.cache.splits)
    return paired_p_value(differences, trials.specimens, trials.splits, ratio) >= 0.05
