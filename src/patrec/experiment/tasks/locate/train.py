"""Searching all the scenes with one kind of correlation."""

from pathlib import Path

import numpy as np

from patrec.arrays import Image
from patrec.errors import InputError
from patrec.experiment.cache import Cache
from patrec.experiment.plan import Cell
from patrec.experiment.tasks.locate.records import Searched
from patrec.experiment.threads import in_threads
from patrec.imaging.search import Match, Search
from patrec.io.formats import read_image


def train(cache: Cache, cell: Cell, threads: int) -> Searched:
    template, search, data = template_of(cache), search_of(cell), cache.data
    least = np.multiply(sorted(template.shape), min(search.scales))

    def find(row: int) -> list[Match] | None:
        scene = data.values[row]
        if (sorted(scene.shape) < least).any() or np.array_equal(scene, template):
            return None
        return search.matches(scene, template)

    found = list(in_threads(find, range(len(data)), threads))
    skipped = [name for name, each in zip(data.samples.tolist(), found) if each is None]
    if len(skipped) == len(data):
        raise InputError(
            "no image is larger than the template. `data` holds the scenes, and `template` the "
            "small image to look for"
        )
    rows = [(scene, *match) for scene, each in enumerate(found) for match in each or ()]
    return Searched(np.array(rows, float).reshape(-1, 1 + len(Match._fields)), skipped)


def search_of(cell: Cell) -> Search:
    correlation = cell.method.estimator
    return Search(correlation.use == "normalised", **correlation.options)


def template_of(cache: Cache) -> Image:
    if path := cache.experiment.training["template"]:
        return read_image(Path(path))
    return cache.experiment.data.build().template(cache.data.values[0])
