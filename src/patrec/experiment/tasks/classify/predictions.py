"""The columns of predictions.parquet."""

from typing import Any

import numpy as np
import pyarrow as pa

from patrec.decisions.names import UNKNOWN
from patrec.experiment.tasks.classify.decide import Trials
from patrec.experiment.tasks.classify.scored import Scored
from patrec.io.writing import coded


def predictions(trials: Trials, scored: list[Scored]) -> dict[str, Any]:
    cache, policy = trials.cache, trials.policy
    conditions, decisions = cache.experiment.conditions, len(trials.samples)
    cell = np.arange(len(scored), dtype=np.int32).repeat(len(conditions) * decisions)
    condition = np.tile(np.arange(len(conditions), dtype=np.int32).repeat(decisions), len(scored))
    blocks = len(scored) * len(conditions)
    decided = np.array([each.decided for each in scored], np.int32).ravel()
    columns: dict[str, Any] = {
        "features": coded([each.cell.features.name for each in scored], cell),
        "method": coded([each.cell.name for each in scored], cell),
        "noise": coded([each.noise for each in conditions], condition),
        "level": np.array([each.level for each in conditions])[condition],
        "split": np.tile(trials.splits.astype(np.int32), blocks),
        "sample": coded(cache.data.samples.tolist(), np.tile(trials.samples, blocks)),
        "label": coded(cache.classes, np.tile(trials.labels, blocks)),
        "predicted": coded(policy.actions(cache.classes), decided),
    }
    if not scored:
        return columns
    answers = {name: [each.answers[name] for each in scored] for name in scored[0].answers}
    if policy.unknown:
        columns["stranger"] = np.concatenate(answers["stranger"], axis=None)
    if policy.rejects:
        members = np.concatenate([marks.nonzero()[1] for marks in answers["plausible"]])
        ends = np.cumsum([marks.sum(axis=1) for marks in answers["plausible"]])
        starts = np.append(0, ends).astype(np.int32)
        columns["plausible"] = pa.ListArray.from_arrays(starts, coded(cache.classes, members))
    if policy.grades:
        columns["margin"] = np.concatenate(answers["margin"])
    if policy.grades and policy.grades.count:
        columns["grade"] = coded(
            [*policy.grades.answers, UNKNOWN], np.concatenate(answers["grade"])
        )
    return columns
