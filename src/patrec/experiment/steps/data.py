"""Load an experiment's samples once, check them, and store them for the other steps."""

import sys
from dataclasses import replace
from hashlib import sha1
from pathlib import Path
from typing import BinaryIO

import numpy as np

from patrec.arrays import Array, Image
from patrec.datasets.dataset import Dataset, Note, Request, padded
from patrec.errors import InputError, listing
from patrec.experiment import archive
from patrec.experiment.image_store import StoredImages, entry, storable
from patrec.experiment.plan import Experiment
from patrec.experiment.threads import in_threads
from patrec.files import replacing
from patrec.samples.checks import (
    class_notes,
    column_notes,
    row_identities,
    with_duplicates_grouped,
)
from patrec.seeds import derive_seed


def run(experiment: Experiment, into: str, threads: int) -> None:
    labels = "guess" if experiment.needs_labels else "named"
    request = Request(derive_seed(experiment.seed, "data"), labels)  # type: ignore[arg-type]
    sets = [experiment.data.build().load(request)]
    if experiment.test_data:
        request = replace(
            request, seed=derive_seed(experiment.seed, "test"), columns=sets[0].columns
        )
        sets.append(experiment.test_data.build().load(request))
    for each in sets:
        if not len(each) or (experiment.needs_labels and each.labels is None):
            raise InputError("the data hold no labelled samples.")

    identities: Array | None
    if experiment.kind == "images":
        data, identities = _stored(sets, Path(into).with_suffix(".pixels"), threads)
    else:
        data = _joined(sets, _stacked(sets))
        # A source that gives each row a group of its own vouches that equal rows are not copies.
        vouched = len(sets) == 1 and np.array_equal(data.groups, data.samples)  # type: ignore[arg-type]
        identities = (
            row_identities(data.values) if experiment.needs_labels and not vouched else None
        )
    if identities is not None:
        data = with_duplicates_grouped(data, identities)
    data = _without_leaks(data)
    data.notes += class_notes(data) + (
        column_notes(data) if data.kind == "table" and experiment.paths else []
    )
    for note in data.notes:
        print(f"{experiment.name}: {note}", file=sys.stderr)
    archive.save(into, data)


def _stacked(sets: list[Dataset]) -> Array:
    matrices = [np.asarray(each.values, float) for each in sets]
    width = max(matrix.shape[1] for matrix in matrices)
    return np.vstack([padded(matrix, width) for matrix in matrices])


def _joined(sets: list[Dataset], values: object) -> Dataset:
    """The data, followed by the separate test set if there is one."""
    if len(sets) == 1:
        return replace(sets[0], values=values)
    train, test = sets
    # Groups that merely repeat the sample names mean nothing from one set to the other.
    groups = [
        np.char.add(f"{n}:", each.samples)
        if each.groups is None or np.array_equal(each.groups, each.samples)
        else each.groups
        for n, each in enumerate(sets)
    ]
    return replace(
        train,
        values=values,
        samples=np.concatenate([train.samples, test.samples]),
        labels=np.concatenate([train.labels, test.labels]),
        groups=np.concatenate(groups),
        degrees=None if train.degrees is None else np.append(train.degrees, np.ones(len(test))),
        held_out=np.arange(len(train) + len(test)) >= len(train),
        notes=train.notes + [replace(note, text=f"Test set: {note.text}") for note in test.notes],
    )


def _without_leaks(data: Dataset) -> Dataset:
    """Drop the training samples that are copies of a separate test set's, or share a specimen."""
    if data.held_out is None:
        return data
    specimens = data.specimen_codes()
    leaking = ~data.held_out & np.isin(specimens, specimens[data.held_out])
    if not leaking.any():
        return data
    if (leaking | data.held_out).all():
        raise InputError("every training specimen is also in `test`, so nothing can be tested.")
    text = "Training samples left out because their specimen is also in the test set"
    data.notes.append(Note(text, data.samples[leaking].tolist()))
    rows = np.flatnonzero(~leaking)
    images = data.kind == "images"
    return data.take(rows, replace(data.values, index=data.values.index[rows]) if images else None)


def _stored(sets: list[Dataset], file: Path, threads: int) -> tuple[Dataset, Array]:
    with replacing(file) as scratch, scratch.open("wb") as stream:
        written = [_write_images(each, stream, threads) for each in sets]
    index = np.concatenate([each.values for each, _ in written])
    data = _joined([each for each, _ in written], StoredImages(str(file), index))
    return data, np.array([identity for _, identities in written for identity in identities])


def _write_images(data: Dataset, stream: BinaryIO, threads: int) -> tuple[Dataset, list[str]]:
    """The readable images with their index entries as values, and a digest of each."""

    def read(row: int) -> tuple[Image, str] | InputError:
        try:
            image = storable(data.values[row])
        except InputError as error:
            return error
        return image, f"{image.shape}{sha1(image.data, usedforsecurity=False).hexdigest()}"

    kept, index, identities, unreadable = [], [], [], []
    for row, result in enumerate(in_threads(read, range(len(data)), threads)):
        if isinstance(result, InputError):
            unreadable.append(f"{data.samples[row]} ({result})")
            continue
        kept.append(row)
        index.append(entry(result[0], stream.tell()))
        identities.append(result[1])
        stream.write(result[0].data)
    if not kept:
        raise InputError(f"no image could be read: {listing(unreadable, 3)}.")
    notes = [Note("Files skipped because they cannot be read", unreadable)] * bool(unreadable)
    readable = data.take(np.array(kept), np.array(index))
    return replace(readable, notes=data.notes + notes), identities
