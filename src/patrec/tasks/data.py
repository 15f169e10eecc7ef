"""Load an experiment's samples once, check them, and store them for the other steps."""

from dataclasses import replace

import numpy as np

from patrec.datasets.dataset import Request
from patrec.errors import InputError
from patrec.samples import Note, Samples
from patrec.seeds import derive_seed
from patrec.tasks.checks import class_notes, column_notes, with_duplicates_grouped
from patrec.tasks.study import Study


def load_data(study: Study, threads: int, forced: bool = False) -> None:
    experiment, cache, key = study.experiment, study.cache, study.experiment.data_key
    if cache.path(key).exists() and not forced:
        return
    splits = experiment.split is not None
    request = Request(derive_seed(experiment.seed, "data"), "guess" if splits else "named")
    data = _labelled(experiment.data.build().load(request), splits)
    if experiment.test_data:
        request = replace(request, seed=derive_seed(experiment.seed, "test"), schema=data.schema)
        data = data.with_test_set(_labelled(experiment.test_data.build().load(request), splits))
    data, identities = data.stored(cache.path(key, ".bulk"), threads, splits)
    data = _without_leaks(data if identities is None else with_duplicates_grouped(data, identities))
    data.notes += class_notes(data) + (column_notes(data) if experiment.paths else [])
    cache.save(key, data)


def _labelled(data: Samples, needs_labels: bool) -> Samples:
    if not len(data) or (needs_labels and data.labels is None):
        raise InputError("the data hold no labelled samples.")
    return data


def _without_leaks(data: Samples) -> Samples:
    """Drop the training samples that are copies of a separate test set's, or share a specimen."""
    if data.held_out is None:
        return data
    leaking = ~data.held_out & np.isin(data.specimen_codes, data.specimen_codes[data.held_out])
    if not leaking.any():
        return data
    if (leaking | data.held_out).all():
        raise InputError("every training specimen is also in `test`, so nothing can be tested.")
    text = "Training samples left out because their specimen is also in the test set"
    data.notes.append(Note(text, data.names[leaking].tolist()))
    return data.take(np.flatnonzero(~leaking))
