"""Searching all the scenes with one kind of correlation."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np

from patrec.arrays import Image, Matrix
from patrec.config.plan import Cell, Location
from patrec.errors import InputError
from patrec.imaging import Match, Search, as_grey, on_grey_scale
from patrec.io.formats import read_image
from patrec.tasks.study import Study


@dataclass
class Searched:
    # A row for each match: the scene's position, score, row, column, angle and scale.
    matches: Matrix
    # Images that are the template itself, or too small to hold it.
    skipped: list[str]


LocateStudy: TypeAlias = Study[Location, Searched]


def train(study: LocateStudy, cell: Cell, threads: int) -> Searched:
    template, search, data = template_of(study), search_of(cell), study.data
    least = np.multiply(sorted(template.shape), min(search.scales))

    def find(row: int) -> list[Match] | None:
        scene = as_grey(data.values[row])
        if (sorted(scene.shape) < least).any() or np.array_equal(scene, template):
            return None
        return search.matches(scene, template)

    with ThreadPoolExecutor(threads) as pool:
        found = list(pool.map(find, range(len(data))))
    skipped = [name for name, each in zip(data.names.tolist(), found) if each is None]
    if len(skipped) == len(data):
        raise InputError(
            "no image is larger than the template. `data` holds the scenes, and `template` the "
            "small image to look for"
        )
    rows = [(scene, *match) for scene, each in enumerate(found) for match in each or ()]
    return Searched(np.array(rows, float).reshape(-1, 1 + len(Match._fields)), skipped)


def search_of(cell: Cell) -> Search:
    correlation = cell.estimator
    return Search(correlation.use == "normalised", **correlation.options)


def template_of(study: LocateStudy) -> Image:
    if path := study.experiment.template:
        ranges = study.data.schema.grey_ranges
        return as_grey(on_grey_scale(read_image(Path(path)), ranges))
    return study.experiment.data.build().template(study.data.values[0])
