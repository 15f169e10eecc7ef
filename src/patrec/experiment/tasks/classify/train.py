"""Fitting one cell on every split, and keeping what it says of the test samples."""

import time
from dataclasses import replace
from typing import Any

import numpy as np

from patrec.arrays import Array, Indices
from patrec.experiment.cache import Cache, save_array
from patrec.experiment.plan import Cell, View
from patrec.experiment.tasks.classify.records import POSTERIORS, CellRecord, Plane
from patrec.experiment.threads import in_threads
from patrec.learning.inputs import Part
from patrec.learning.learner import Learner, Lesson, Trained
from patrec.seeds import derive_seed

_PLANE_STEPS = 160
# In a larger sweep, decision regions are kept on a coarser grid.
_MOST_PLANES = 24


def learner(cache: Cache, cell: Cell) -> Learner:
    method: Any = cell.method
    seed = derive_seed(cache.experiment.seed, method.estimator.use)
    return Learner(method.estimator.build(), method.scale, method.select, list(method.tune), seed)


def origins(views: list[View], samples: Indices) -> Indices:
    """The sample behind each training row."""
    return np.tile(samples, sum(len(view.copies) for view in views))


def lesson(cache: Cache, cell: Cell, samples: Indices) -> Lesson:
    views = cell.method.training_views
    rows, degrees = origins(views, samples), cache.data.degrees
    return Lesson(
        cache.parts(cell.features, views, samples, views, samples),
        cache.labels[rows],
        len(cache.classes),
        cache.groups[rows],
        cache.specimens[rows],
        original=np.arange(len(rows)) < len(samples),
        degrees=None if degrees is None else degrees[rows],
    )


def train(cache: Cache, cell: Cell, threads: int) -> CellRecord:
    experiment, method = cache.experiment, learner(cache, cell)
    training = cell.method.training_views
    tests = [View.under(condition) for condition in experiment.conditions]
    ends = np.cumsum([len(split.test) for split in cache.splits])
    shape = len(tests), ends[-1]
    posteriors = np.empty((*shape, len(cache.classes)), np.float32)
    record = CellRecord(
        np.empty(shape, np.int32),
        np.empty(shape, np.float32),
        np.empty(shape, np.int32),
        [],
        [],
        {},
        None,
    )

    def run(number: int) -> tuple[Any, dict[str, Any]]:
        split = cache.splits[number]
        taught = lesson(cache, cell, split.train)
        started = time.perf_counter()
        trained = replace(method, seed=derive_seed(method.seed, number)).train(taught)
        seconds = time.perf_counter() - started
        samples = origins(training, split.train)
        evidence, nearest = trained.assess(
            cache.parts(cell.features, tests, split.test, training, split.train)
        )
        own = slice(ends[number] - len(split.test), ends[number])
        for whole, found in (
            (record.predicted, evidence.predicted),
            (record.novelty, evidence.novelty),
            (record.nearest, np.where(nearest < 0, -1, samples[nearest])),
            (posteriors, evidence.posteriors),
        ):
            whole[:, own] = found.reshape(whole[:, own].shape)
        if number == 0:
            record.portrait = _portrait(trained, samples)
            record.plane = _plane(cache, trained, taught.parts)
        return trained.rehearsal, _fit_facts(trained, seconds)

    for rehearsal, facts in in_threads(run, range(len(ends)), threads):
        record.rehearsals.append(rehearsal)
        record.fits.append(facts)
    save_array(cache.cell_path(cell, POSTERIORS), posteriors)
    return record


def _fit_facts(trained: Trained, seconds: float) -> dict[str, Any]:
    estimator = trained.fit.estimator
    facts: dict[str, Any] = {"seconds": seconds, "tuned": trained.tuned}
    if hasattr(estimator, "support_"):
        facts["support_vectors"] = len(estimator.support_)
    if hasattr(estimator, "converged_"):
        facts["converged"] = bool(estimator.converged_)
    if len(trace := getattr(estimator, "trace_", [])):
        facts["final_loss"] = float(trace[-1])
    return facts


def _portrait(trained: Trained, samples: Indices) -> dict[str, Array]:
    estimator, steps = trained.fit.estimator, trained.fit.preparation.steps
    portrait = {}
    if hasattr(estimator, "trace_"):
        portrait["trace"] = np.asarray(estimator.trace_)
    if hasattr(estimator, "kernels_"):
        portrait["kernels"] = estimator.kernels_
    if hasattr(estimator, "support_"):
        portrait["support"] = samples[trained.used[estimator.support_]]
    if hasattr(estimator, "coef_") and len(steps) == 1 and (step := steps[0]):
        portrait |= {
            "coef": np.asarray(estimator.coef_),
            "intercept": np.asarray(estimator.intercept_),
        }
        portrait |= {"kept": step.kept, "centre": step.centre, "spread": step.spread}
    return portrait


def _plane(cache: Cache, trained: Trained, parts: list[Part]) -> Plane | None:
    columns = parts[0].columns if len(parts) == 1 else []
    if len(columns) != 2 or any(column.categories is not None for column in columns):
        return None
    low, high = np.nanmin(cache.data.values, axis=0), np.nanmax(cache.data.values, axis=0)
    margin = np.where(high > low, 0.08 * (high - low), 1)
    steps = _PLANE_STEPS if len(cache.experiment.cells) <= _MOST_PLANES else _PLANE_STEPS // 4
    x, y = (np.linspace(low[n] - margin[n], high[n] + margin[n], steps) for n in (0, 1))
    grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return Plane(x, y, trained.assess([replace(parts[0], values=grid)])[0])
