"""The curves that explain the selected cell's decisions."""

from itertools import islice
from typing import Any

import numpy as np

from patrec.arrays import Array
from patrec.config.plan import Cell
from patrec.decisions import UNUSABLE, Rule, rejection_curves, reliability
from patrec.tasks.classify.decide import Decisions, Trials
from patrec.tasks.classify.optimum import Optimum


def curves(trials: Trials, cell: Cell, optimum: Optimum | None) -> dict[str, Any]:
    """Under the first condition, over the usable samples of known classes."""
    decisions = Decisions(trials, cell, trials.record(cell))
    kept = (decisions.record.predicted[0] != UNUSABLE) & ~trials.strangers & (trials.weights > 0)
    if not kept.any():
        return {}
    first = islice(decisions.answers(Rule.posteriors), len(decisions.rules))
    posteriors, labels = np.concatenate(list(first))[kept], trials.labels[kept]
    losses, weights = trials.losses[:, : len(trials.study.data.classes)], trials.weights[kept]
    found: dict[str, Any] = rejection_curves(posteriors, labels, losses, weights)
    found["reliability"] = reliability(posteriors, labels, weights, int(trials.specimens.max() + 1))
    if trials.study.experiment.decision:
        found["components"] = _components(decisions)
    if optimum:
        found["optimum"] = rejection_curves(
            optimum.posteriors, optimum.labels, losses, optimum.weights
        )
    return found


def _components(decisions: Decisions) -> dict[str, Array]:
    """For each tested class its prior in use, its mean loss, and its `shares` of the outcomes:
    the right class, a wrong class, then each other action.
    """
    trials, decided = decisions.trials, decisions.decided[0]
    known, actions = trials.losses.shape
    classes, labels, sizes = np.unique(trials.labels, return_inverse=True, return_counts=True)
    outcomes = np.where(decided < known, decided != trials.labels, decided - known + 2)
    counts = np.zeros((len(classes), actions - known + 2))
    np.add.at(counts, (labels, outcomes), 1)
    return {
        "classes": classes,
        "shares": counts / sizes[:, None],
        "priors": np.bincount(labels, trials.weights) / len(labels),
        "risks": np.bincount(labels, decisions.losses()[0]) / sizes,
    }
