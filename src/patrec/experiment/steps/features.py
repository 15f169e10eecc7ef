"""Describe the samples in every view that a cell needs, once for all methods."""

from collections import defaultdict
from functools import partial

import numpy as np

from patrec.arrays import Array, Flags
from patrec.decisions.policy import Policy
from patrec.errors import InputError
from patrec.evaluation.splits import Split
from patrec.experiment.cache import Cache, save_array
from patrec.experiment.config.document import at
from patrec.experiment.describing import chunks, describe_copy, match
from patrec.experiment.isolation import Failure, run_all
from patrec.experiment.plan import CLEAN, Component, Experiment, View, digest
from patrec.files import write_json
from patrec.options import build

MOST_DISTANCES = 500_000_000

# For each view, its descriptors by their digests.
Wanted = dict[View, dict[str, Component]]


def run(experiment: Experiment, into: str, threads: int, forced: bool) -> None:
    """Writes why each descriptor failed, by its digest."""
    cache = Cache(experiment)
    # Splits and classes that the data do not have are refused before the long work.
    splits = cache.splits if experiment.split else None
    if decision := experiment.judging.get("decision"):
        with at("decision"):
            build(Policy, decision, "decision").losses(cache.classes)

    wanted: Wanted = defaultdict(dict)
    for descriptor, view in experiment.descriptions():
        if forced or not cache.is_described(descriptor, view):
            wanted[view][digest(descriptor)] = descriptor
    failures = _describe_or_blame(cache, wanted, threads)

    matchings: dict[str, dict[tuple[View, View], partial[None]]] = defaultdict(dict)
    for descriptor, queries, references in experiment.matchings():
        if forced or not cache.distances_path(descriptor, queries, references).exists():
            task = partial(_match, cache, splits, descriptor, queries, references, threads)
            matchings[digest(descriptor)][queries, references] = task
    for key, tasks in matchings.items():
        if key not in failures:
            try:
                list(run_all(list(tasks.values()), 1, experiment.time_limit))
            except Failure as failure:
                failures[key] = str(failure)
    write_json(into, failures)


def _describe_or_blame(cache: Cache, wanted: Wanted, threads: int) -> dict[str, str]:
    """Descriptors share their work. If that fails, each tries alone to show whose fault it is."""
    try:
        _describe(cache, wanted, threads)
        return {}
    except Failure as failure:
        keys = sorted({key for descriptors in wanted.values() for key in descriptors})
        if len(keys) == 1:
            return {keys[0]: str(failure)}
    failures: dict[str, str] = {}
    for key in keys:
        alone = {view: {key: each[key]} for view, each in wanted.items() if key in each}
        failures |= _describe_or_blame(cache, alone, threads)
    return failures


def _describe(cache: Cache, wanted: Wanted, threads: int) -> None:
    data, runs, experiment = cache.data, chunks(cache.data), cache.experiment
    built = {view: [each.build() for each in wanted[view].values()] for view in wanted}
    work = [(v, copy, rows) for v in wanted for copy in range(len(v.copies)) for rows in runs]
    tasks = [
        partial(describe_copy, built[view], data, rows, view, copy, experiment.seed)
        for view, copy, rows in work
    ]
    finished: dict[View, dict[int, list[Array]]] = defaultdict(dict)
    for position, described in run_all(tasks, threads, experiment.time_limit):
        view = work[position][0]
        finished[view][position] = described
        if len(finished[view]) == len(view.copies) * len(runs):
            in_order = (pieces for _, pieces in sorted(finished.pop(view).items()))
            for descriptor, pieces in zip(wanted[view].values(), zip(*in_order)):
                if len({piece.shape[1:] for piece in pieces}) > 1:
                    raise Failure("its descriptions differ in length")
                save_array(cache.described_path(descriptor, view), np.concatenate(pieces))


def _match(
    cache: Cache,
    splits: list[Split] | None,
    descriptor: Component,
    queries: View,
    references: View,
    threads: int,
) -> None:
    needed = _needed_pairs(cache, splits, queries, references)
    asked, known = cache.described(descriptor, queries), cache.described(descriptor, references)
    found = match(
        descriptor.build(), asked, asked if queries == references else known, needed, threads
    )
    save_array(cache.distances_path(descriptor, queries, references), found)


def _needed_pairs(
    cache: Cache, splits: list[Split] | None, queries: View, references: View
) -> Flags:
    count, copies = len(cache.data), (len(queries.copies), len(references.copies))
    if (pairs := count**2 * copies[0] * copies[1]) > MOST_DISTANCES:
        raise InputError(
            f"it would need {pairs:,} distances, and the limit is {MOST_DISTANCES:,}. "
            "Use fewer samples or copies, or a descriptor that gives vectors"
        )
    needed = np.full((count, count), splits is None)
    for split in splits or ():
        if not queries.for_training:
            needed[np.ix_(split.test, split.train)] = True
        if queries.for_training or queries == CLEAN:
            needed[np.ix_(split.train, split.train)] = True
    return np.tile(needed, copies)
