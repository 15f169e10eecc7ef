"""Refitting the selected pipeline: on all the data to save it, and on fewer for a curve."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from patrec.arrays import Indices
from patrec.config.plan import Cell
from patrec.evaluation import first_groups, groups_per_class
from patrec.io.new_data import READING
from patrec.pipeline import Pipeline, model_file
from patrec.runtime.isolation import Failure, run_isolated
from patrec.samples import Samples
from patrec.seeds import generator
from patrec.tasks.classify.occlusion import occlusions
from patrec.tasks.classify.otherwise import otherwise
from patrec.tasks.classify.records import ClassifyStudy, Findings
from patrec.tasks.classify.training import pipeline_of
from patrec.views import View

_MOST_DRAWS = 10
# Or a fifth as many as are trained on, if that is more.
_TESTED = 500
# Draws are cut so that all of them together train on about this many samples.
_SAMPLE_BUDGET = 2000
# With more training samples than this, a second draw would tell little and cost much.
_STEADY = 10_000


def refit(study: ClassifyStudy, findings: Findings, model: Path, threads: int) -> Findings:
    if findings.winner is None or (decided := findings.decided) is None:
        return findings
    cell = study.experiment.cells[findings.winner]
    work = {
        "the learning curve": lambda: learning_curve(study, cell),
        "saving the model": lambda: model_file.save(fit_model(study, cell, threads), model),
        "scoring without the precautions": lambda: otherwise(study, cell, findings),
        "mapping the parts that decided": lambda: occlusions(study, cell, decided),
    }
    ended = dict(run_isolated(list(work.values()), threads, study.experiment.time_limit))
    failures = {
        name: str(ended[at]) for at, name in enumerate(work) if isinstance(ended[at], Failure)
    }
    curve = {} if isinstance(ended[0], Failure) else ended[0]
    remarks = [] if isinstance(ended[2], Failure) else ended[2]
    maps = [] if isinstance(ended[3], Failure) else ended[3]
    return replace(
        findings, learning_curve=curve, otherwise=remarks, occlusions=maps, refit_failures=failures
    )


def fit_model(study: ClassifyStudy, cell: Cell, threads: int = 1) -> Pipeline:
    data, source, described = (
        study.data,
        study.experiment.data,
        study.described(cell.features, threads),
    )
    if data.held_out is not None:
        described.rows = np.flatnonzero(~data.held_out)
    # Only the source that reads files of this kind has options that apply to new files.
    reading = {k: v for k, v in source.options.items() if k in READING and source.use == data.kind}
    model = replace(
        pipeline_of(cell, described), decision=study.experiment.decision, reading=reading
    )
    return model.fit(described)


def learning_curve(study: ClassifyStudy, cell: Cell) -> dict[float, list[float]]:
    """At the lowest noise level, with the training part halved up to three times."""
    first = study.splits[0].train
    most = int(_specimens(study.data, first).max())
    sizes = sorted({-(-most // share) for share in (1, 2, 4, 8)})
    fewest = 1 if len(first) > _STEADY else 2
    draws = 1 if cell.slow else int(np.clip(_SAMPLE_BUDGET // len(first), fewest, _MOST_DRAWS))
    curve = {}
    for size in sizes if len(sizes) > 1 else ():
        # A method may need more samples than the smallest sizes have.
        with suppress(ValueError):
            counts, accuracies = zip(*(_trial(study, cell, size, draw) for draw in range(draws)))
            curve[float(np.mean(counts))] = list(accuracies)
    return curve


def _trial(study: ClassifyStudy, cell: Cell, size: int, draw: int) -> tuple[float, float]:
    """The mean number of training specimens a class, and the accuracy."""
    data, experiment, split = study.data, study.experiment, study.splits[draw % len(study.splits)]
    rng = generator(experiment.seed, "learning curve", draw)
    test = rng.permutation(split.test)[: max(_TESTED, len(split.train) // 5)]
    train = _fewer(data, split.train, size, rng)
    view = View.under(min(experiment.conditions, key=lambda condition: condition.level))
    model = pipeline_of(cell, described := study.described(cell.features))
    model.fit(replace(described, rows=train), calibrate=False)
    evidence, _ = model.evidence(replace(described, rows=test, views=[view]), novelty=False)
    specimens = _specimens(data, train)
    return specimens[specimens > 0].mean(), float(np.mean(evidence.predicted == data.codes[test]))


def _specimens(data: Samples, rows: Indices) -> Indices:
    return groups_per_class(data.codes[rows], data.group_codes[rows])


def _fewer(data: Samples, rows: Indices, size: int, rng: np.random.Generator) -> Indices:
    """`size` specimens of the largest class, and of the others in proportion."""
    counts, groups = _specimens(data, rows), data.group_codes[rows]
    wanted = np.ceil(counts * min(size / counts.max(), 1) - 1e-9)
    return rows[first_groups(data.codes[rows], groups, rng.permutation(groups.max() + 1), wanted)]
