"""Ranking the samples with one cell."""

import numpy as np

from patrec.arrays import Indices
from patrec.distances import distances
from patrec.errors import InputError
from patrec.evaluation.retrieval import NOBODY, depth, rankings
from patrec.experiment.cache import Cache
from patrec.experiment.plan import Cell
from patrec.experiment.tasks.retrieve.config import RERANKED
from patrec.learning.preparation import prepared_whole
from patrec.learning.reranking import rerank
from patrec.seeds import generator

MOST_SAMPLES = 20_000


def train(cache: Cache, cell: Cell, threads: int) -> Indices:
    """A row of samples for each sample, nearest first."""
    if len(cache.data) > MOST_SAMPLES:
        raise InputError(f"retrieval compares all pairs, of at most {MOST_SAMPLES:,} samples.")
    used, X, are_distances = prepared_whole(cache.whole(cell.features), "auto")
    if len(used) < 2:
        raise InputError("fewer than two samples are usable.")
    gaps = X if are_distances else distances(X, X)
    if cell.method.estimator.use == RERANKED:
        gaps = rerank(gaps, **cell.method.estimator.options)
    ranked = np.full((len(cache.data), depth(cache.data.labels)), NOBODY, np.int32)
    found = rankings(gaps, ranked.shape[1], generator(cache.experiment.seed, "ties"))
    ranked[used, : found.shape[1]] = used[found]
    return ranked
