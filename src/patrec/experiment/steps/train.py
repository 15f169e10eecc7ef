"""Fit one batch of cells, each in isolation."""

import traceback
import warnings
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path

from patrec import registry
from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.isolation import run_isolated
from patrec.experiment.plan import Cell, Experiment, digest
from patrec.experiment.tasks import stage
from patrec.files import read_json, write_json


def run(
    experiment: Experiment,
    job: str,
    features: str,
    into: str,
    fit_log: str,
    threads: int,
    forced: bool,
) -> None:
    """Writes why each cell failed, by its key."""
    cache, undescribed, failures, cells = Cache(experiment), read_json(features), {}, {}
    for cell in experiment.jobs[job]:
        key = experiment.cell_key(cell)
        for descriptor in (part.descriptor for part in cell.features.parts):
            if undescribed and digest(descriptor) in undescribed:
                failures[key] = f"{descriptor.use} failed: {undescribed[digest(descriptor)]}"
        if key not in failures and (forced or not cache.cell_path(cell).exists()):
            cells[key] = cell

    if cells:
        # Loaded before the workers fork, so that each does not load them again.
        stage(experiment.task, "train")
        for use in {cell.method.estimator.use for cell in cells.values()} & set(registry.names()):
            registry.lookup(use)
        _ = cache.splits if experiment.split else cache.data
        workers, keys = min(threads, len(cells)), list(cells)
        tasks = [
            partial(_train, cache, cell, threads // workers, fit_log) for cell in cells.values()
        ]
        for position, failure in run_isolated(tasks, workers, experiment.time_limit):
            if failure:
                failures[keys[position]] = str(failure)
    write_json(into, failures)


def _train(cache: Cache, cell: Cell, threads: int, log: str) -> None:
    with Path(log).open("a") as stream, redirect_stderr(stream), warnings.catch_warnings():
        print(f"Fitting {cell.name} on {cell.features.name}", file=stream, flush=True)
        try:
            record = stage(cache.experiment.task, "train").train(cache, cell, threads)
            archive.save(cache.cell_path(cell), record)
        except Exception:
            traceback.print_exc()
            raise
