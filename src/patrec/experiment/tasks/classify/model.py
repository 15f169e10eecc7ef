"""Refitting the selected classifier on all the data, and saving it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from patrec import registry
from patrec.arrays import Array
from patrec.datasets.dataset import Column
from patrec.experiment.cache import Cache
from patrec.experiment.describing import match
from patrec.experiment.isolation import Failure, Task, run_isolated
from patrec.experiment.model import Model
from patrec.experiment.new_data import READING
from patrec.experiment.plan import Cell
from patrec.experiment.tasks.classify.decide import Trials
from patrec.experiment.tasks.classify.learning_curve import learning_curve
from patrec.experiment.tasks.classify.records import Findings
from patrec.experiment.tasks.classify.train import learner, lesson
from patrec.report.blocks import Section
from patrec.report.learning_curve import learning_section

_CURVE = "the learning curve"
_FILE = "model.patrec"


def refit(
    cache: Cache, findings: Findings, folder: Path, threads: int
) -> tuple[Section, dict[str, str]]:
    if findings.winner is None:
        return Section("", []), {}
    cell = cache.experiment.cells[findings.winner]
    used = [cell.method.estimator.use, *(part.descriptor.use for part in cell.features.parts)]
    outside = [use for use in used if not registry.is_built_in(use)]
    tasks: dict[str, Task] = {_CURVE: lambda: learning_curve(cache, cell)}
    if not outside:
        tasks["saving the model"] = lambda: fit_model(cache, cell, threads).save(folder / _FILE)
    ended = dict(run_isolated(list(tasks.values()), threads, cache.experiment.time_limit))
    outcomes = {task: ended[position] for position, task in enumerate(tasks)}
    failures = {task: str(each) for task, each in outcomes.items() if isinstance(each, Failure)}
    section = Section("", []) if _CURVE in failures else learning_section(outcomes[_CURVE])
    section.warnings += [f"{task.capitalize()} failed: {why}" for task, why in failures.items()]
    if outside:
        section.warnings.append(
            f"No model was saved: it would need {outside[0]}, which is not part of patrec"
        )
    return section, failures


def fit_model(cache: Cache, cell: Cell, threads: int) -> Model:
    data, source = cache.data, cache.experiment.data
    samples = np.arange(len(data)) if data.held_out is None else np.flatnonzero(~data.held_out)
    taught = lesson(cache, cell, samples)
    references: list[Array | None] = [None] * len(taught.parts)
    for place, (described, part) in enumerate(zip(cell.features.parts, taught.parts)):
        if described.gives_distances:
            known = cache.descriptions(described.descriptor, cell.method.training_views, samples)
            references[place] = known
            # The splits needed only some of the pairs.
            missing = np.isnan(part.values)
            found = match(described.descriptor.build(), known, known, missing, threads)
            taught.parts[place] = replace(part, values=np.where(missing, found, part.values))
    trained, policy = learner(cache, cell).train(taught), Trials(cache).policy
    steps = range(data.values.shape[1]) if data.kind == "signals" else ()
    return Model(
        f"{cell.name} on {cell.features.name}",
        data.kind,
        {
            key: source.options[key]
            for key in READING
            if source.use == data.kind and key in source.options
        },
        data.columns or [Column(str(step + 1)) for step in steps],
        list(cell.features.parts),
        references,
        trained,
        policy.rule(cache.classes, trained.rehearsal),
        policy.actions(cache.classes),
    )
