"""Some samples of an experiment's data, as its methods meet them at each noise level."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from patrec.arrays import Image, Indices
from patrec.datasets.e13b import glyphs
from patrec.experiment.cache import Cache
from patrec.experiment.describing import disturbed
from patrec.experiment.plan import Condition
from patrec.imaging.grey import as_float
from patrec.imaging.shapes import segmented
from patrec.imaging.slit import waveform
from patrec.learning.vectors import fisher_ratios
from patrec.report.blocks import Block, Picture, Pictures
from patrec.report.samples import Points, scatter, signals, thinned
from patrec.report.scores import condition
from patrec.seeds import generator

_MOST_CLASSES = 78
_PICTURES_A_LINE = 12
# Large images are slow to read, disturb and segment, so fewer of them are shown.
_PIXEL_BUDGET = 20_000_000
_MOST_POINTS = 1000


def previews(cache: Cache) -> list[Block]:
    if cache.experiment.task == "locate":
        return []
    if cache.data.kind == "table":
        return _scatter(cache)
    if cache.data.kind == "signals":
        return _signals(cache)
    return [*(_signals(cache) if _is_e13b(cache) else _gallery(cache)), *_images(cache)]


def as_tested(cache: Cache, rows: Indices, noise: Condition) -> Any:
    """These samples under one noise level. An image gets the very noise that it was tested with."""
    conditions = [noise] if noise.level else []
    return disturbed(cache.data, rows, conditions, cache.experiment.seed, "test")


def axis_names(cache: Cache, columns: Iterable[int]) -> list[str]:
    unit = " (cm)" * (cache.experiment.data.use == "iris")
    return [cache.data.columns[at].name + unit for at in columns]


def _is_e13b(cache: Cache) -> bool:
    return cache.experiment.data.use == "e13b"


def _levels(cache: Cache, most: int) -> dict[str, Condition]:
    named = {"clean": Condition()}
    named |= {condition(each.noise, each.level): each for each in cache.experiment.conditions}
    return dict(list(named.items())[at] for at in thinned(len(named), most))


def _members(cache: Cache, classes: int, each: int) -> list[Indices]:
    """The first samples of evenly spaced classes; without labels, a sample stands for a class."""
    if not cache.classes:
        return list(thinned(len(cache.data), classes)[:, None])
    return [
        np.flatnonzero(cache.labels == at)[:each] for at in thinned(len(cache.classes), classes)
    ]


def _name(cache: Cache, row: int) -> str:
    return str((cache.data.samples if cache.data.labels is None else cache.data.labels)[row])


def _affordable(cache: Cache, most: int, passes: int) -> int:
    return int(np.clip(_PIXEL_BUDGET / passes / cache.data.values.pixels.mean(), 2, most))


def _gallery(cache: Cache) -> list[Block]:
    if len(cache.classes) <= _PICTURES_A_LINE // 2:
        return []
    rows = np.concatenate(_members(cache, max(12, _affordable(cache, _MOST_CLASSES, 1)), 1))
    line = [Picture(cache.data.values[row], _name(cache, row)) for row in rows]
    which = "each class" if len(rows) == len(cache.classes) else f"each of {len(rows)} classes"
    return [Pictures("The classes", f"The first sample of {which}.", {"": line}, 60)]


def _images(cache: Cache) -> list[Block]:
    described = (p.descriptor.options for c in cache.experiment.cells for p in c.features.parts)
    modes = sorted({options.get("segment", "none") for options in described} - {"none"})
    levels = _levels(cache, 8)
    count = _affordable(cache, _PICTURES_A_LINE // (1 + len(modes)), 2 * len(levels))
    rows = np.concatenate(_members(cache, count, max(1, count // (len(cache.classes) or count))))
    lines: dict[str, list[Picture]] = {}
    for title, noise in levels.items():
        images = as_tested(cache, rows, noise)
        line: list[Any] = [None] * len(rows)
        for mode in reversed(modes):
            label = mode if len(modes) > 1 and not lines else ""
            line = [Picture(mask, label, p) for mask, p in zip(_masks(images, mode), line)]
        names = [_name(cache, row) * (not lines) for row in rows]
        lines[title] = list(map(Picture, images, names, line))
    caption = "Samples as the methods meet them." + (
        f" Beside each, in white, is the object found in it (segment: {', '.join(modes)})."
    ) * bool(modes)
    return [Pictures("Images and masks" if modes else "The images", caption, lines, 66)]


def _masks(images: list[Image], mode: Any) -> list[Image]:
    return [fill > 0 for shapes in segmented(images, mode) for fill in shapes.fill]


def _signals(cache: Cache) -> list[Block]:
    e13b = _is_e13b(cache)
    members = _members(cache, 14 if e13b else 8, 1 if e13b else 3)
    names = [_name(cache, rows[0]) for rows in members]
    if cache.data.kind == "images":
        inks = (1 - as_float(cache.data.values[rows[0]]) for rows in members)
        by_noise = {"waveform": [waveform(ink)[None] for ink in inks]}
    else:
        rows, ends = np.concatenate(members), np.cumsum([len(each) for each in members])
        levels = _levels(cache, 6).items()
        by_noise = {name: np.split(as_tested(cache, rows, n), ends[:-1]) for name, n in levels}
    caption = (
        "The head sweeps from right to left. Its signal rises where the ink under it grows, and "
        "falls where it ends."
        if e13b
        else "A column holds the first samples of one class." * bool(cache.classes)
    ) + " All boxes share one scale, and cut off what exceeds it."
    return [signals(names, by_noise, caption.strip(), [glyphs()[n] for n in names if e13b])]


def _scatter(cache: Cache) -> list[Block]:
    data, levels = cache.data, _levels(cache, 4)
    # These tasks draw two columns themselves.
    if len(data.columns) == 2 and len(levels) == 1 and cache.experiment.task != "retrieve":
        return []
    rows = np.sort(generator("preview").permutation(len(data))[:_MOST_POINTS])
    values = np.ma.masked_invalid(data.values[rows])
    varies = values.std(axis=0).filled(0) > 0
    usable = np.flatnonzero(varies & [column.categories is None for column in data.columns])
    if len(usable) < 2:
        return []
    labels = cache.labels[rows] if cache.classes else np.zeros(len(rows), int)
    ratios = fisher_ratios(values[:, usable].anom(axis=0).filled(0), labels)
    pair = np.sort(usable[np.argsort(-ratios.round(9), kind="stable")[:2]])
    names = axis_names(cache, pair)
    by_noise = {
        title: Points(as_tested(cache, rows, noise)[:, pair], labels, cache.classes, names)
        for title, noise in levels.items()
    }
    which = "that best separate the classes" if cache.classes else "that come first"
    caption = (
        f"{'All' if len(rows) == len(data) else 'A random'} {len(rows):,} samples"
        + f", in the two numeric columns {which}" * (len(usable) > 2)
        + "."
    )
    return [scatter(by_noise, caption)]
