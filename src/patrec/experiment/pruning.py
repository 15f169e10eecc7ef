"""Freeing the cache of what a config no longer needs."""

import shutil
from collections.abc import Iterator
from itertools import starmap
from pathlib import Path

from patrec.experiment.output import Output
from patrec.experiment.plan import Experiment, Plan


def prune(plan: Plan) -> int:
    """The bytes freed. Published results are left alone."""
    output = Output(Path(plan.output))
    output.lock()
    wanted = {plan.key, *(key for experiment in plan.experiments for key in _keys(experiment))}
    freed = 0
    for path in output.cache.glob("*/*"):
        if path.name.partition(".")[0].rpartition("-")[2] not in wanted:
            freed += sum(f.stat().st_size for f in (path, *path.rglob("*")) if f.is_file())
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return freed


def _keys(experiment: Experiment) -> Iterator[str]:
    yield from (experiment.key, experiment.data_key, experiment.features_key, *experiment.jobs)
    yield from map(experiment.cell_key, experiment.cells)
    yield from starmap(experiment.described_key, experiment.descriptions())
    yield from starmap(experiment.distances_key, experiment.matchings())
