"""What the selected row would have scored without the precautions against leaks."""

from dataclasses import replace

import numpy as np

from patrec.config.plan import Cell
from patrec.leakage import Precaution
from patrec.tasks.classify.records import ClassifyStudy, Findings
from patrec.tasks.classify.training import pipeline_of
from patrec.tasks.splits import scored_splits

_MOST_SPLITS = 5
# The splits together train on about so many samples.
_SAMPLE_BUDGET = 10_000
_MUCH = 0.05


def otherwise(study: ClassifyStudy, cell: Cell, findings: Findings) -> list[str]:
    """A remark, if that differs much from its score on clean samples."""
    data, how = study.data, study.experiment.split
    if how is None or not any(isinstance(note, Precaution) for note in data.notes):
        return []
    if study.experiment.conditions[0].level:
        return []
    accuracy = findings.scores["accuracy"][0]
    careless = replace(data, groups=None, columns=[replace(c, used=True) for c in data.columns])
    splits = scored_splits(careless, how, study.experiment.seed)
    described, right = replace(study.described(cell.features), samples=careless), []
    for split in splits[: int(np.clip(_SAMPLE_BUDGET // len(splits[0].train), 1, _MOST_SPLITS))]:
        model = pipeline_of(cell, described).fit(
            replace(described, rows=split.train), calibrate=False
        )
        evidence, _ = model.evidence(replace(described, rows=split.test), novelty=False)
        right.append(evidence.predicted == data.codes[split.test])
    found = np.concatenate(right).mean()
    remark = f"Without these precautions it would have scored {found:.1%}, and not {accuracy:.1%}"
    return [remark] * bool(abs(found - accuracy) > _MUCH)
