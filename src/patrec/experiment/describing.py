"""Describing raw samples in chunks, with noise and segmentation shared between descriptors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from patrec import registry
from patrec.arrays import Array, Flags, Indices, Matrix, Vector
from patrec.datasets.dataset import Dataset
from patrec.experiment.plan import Condition, View
from patrec.experiment.threads import in_threads
from patrec.imaging.grey import as_float
from patrec.imaging.shapes import Shapes, segmented
from patrec.seeds import generator

_CHUNK_PIXELS = 1 << 20


def chunks(data: Dataset) -> list[Indices]:
    """Runs of rows that fit in the processor's cache. Rows of numbers are small enough whole."""
    rows = np.arange(len(data))
    if data.kind != "images":
        return [rows]
    return np.split(
        rows, np.flatnonzero(np.diff(np.cumsum(data.values.pixels) // _CHUNK_PIXELS)) + 1
    )


def disturbed(data: Dataset, rows: Indices, conditions: Sequence[Condition], *seed: object) -> Any:
    """These rows' samples under each of the conditions in turn."""
    samples = [data.values[row] for row in rows] if data.kind == "images" else data.values[rows]
    for condition in conditions:
        noise, level = registry.lookup(condition.noise, "noise")(), condition.level
        names = (*seed, condition.noise, level)
        if data.kind == "images":
            samples = [
                noise.apply(as_float(image)[None], level, 1.0, generator(*names, name))[0]
                for image, name in zip(samples, data.samples[rows].tolist())
            ]
        else:
            samples = noise.apply(samples, level, noise_unit(data), generator(*names))
    return samples


def noise_unit(data: Dataset) -> Vector:
    """The deviation of the clean rows, apart from a separate test set's."""
    clean = data.values if data.held_out is None else data.values[~data.held_out]
    if data.kind == "signals":
        return np.nanstd(clean)
    numeric = [column.categories is None for column in data.columns]
    return np.where(numeric, np.ma.masked_invalid(clean).std(axis=0).filled(0), 0)


def describe_copy(
    descriptors: Sequence[Any], data: Dataset, rows: Indices, view: View, copy: int, seed: int
) -> list[Array]:
    """Each descriptor's descriptions of these rows, in one of the view's copies."""
    purpose = f"copy {copy}" if view.for_training else "test"
    samples = disturbed(data, rows, view.copies[copy], seed, purpose)
    return describe_all(descriptors, samples, len(data.columns) * (data.kind == "signals"))


def describe_all(descriptors: Sequence[Any], samples: Any, length: int = 0) -> list[Array]:
    """For signals, `length` is the longest training signal's."""
    shapes: dict[str, list[Shapes]] = {}
    found, are_images = [], np.ndim(next(iter(samples), 0)) == 2
    for descriptor in descriptors:
        if are_images and hasattr(descriptor, "describe_shapes"):
            if descriptor.segment not in shapes:
                shapes[descriptor.segment] = list(segmented(samples, descriptor.segment))
            described = descriptor.describe_shapes(shapes[descriptor.segment])
        elif length and hasattr(descriptor, "describe_signals"):
            described = descriptor.describe_signals(samples, length)
        else:
            described = np.asarray(descriptor.describe(samples))
        if len(described) != len(samples):
            raise ValueError(f"it gave {len(described)} rows for {len(samples)} samples")
        found.append(described if described.dtype.kind == "f" else described.astype(float))
    return found


def match(matcher: Any, queries: Array, references: Array, needed: Flags, threads: int) -> Matrix:
    """The needed distances, with NaN for the others. Each symmetric pair is computed once."""
    mirrored = queries is references and matcher.symmetric
    wanted = np.triu(needed | needed.T) if mirrored else needed
    found = np.full(needed.shape, np.nan, np.float32)
    rows = np.flatnonzero(wanted.any(axis=1))

    def fill(block: Indices) -> None:
        found[block] = matcher.distances(queries[block], references, wanted[block])

    list(in_threads(fill, [rows[at : at + 64] for at in range(0, len(rows), 64)], threads))
    return np.fmin(found, found.T) if mirrored else found
