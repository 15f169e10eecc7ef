"""Ranking the samples with one cell."""

from typing import TypeAlias

import numpy as np

from patrec.arrays import Indices
from patrec.config.plan import Cell, Retrieval
from patrec.distances import distances
from patrec.errors import InputError
from patrec.evaluation import NOBODY, depth, rankings, rerank
from patrec.method_options import MethodOptions
from patrec.pipeline import prepared_whole
from patrec.seeds import generator
from patrec.tasks.study import Study

MOST_SAMPLES = 20_000

RetrieveStudy: TypeAlias = Study[Retrieval, Indices]


def train(study: RetrieveStudy, cell: Cell, threads: int) -> Indices:
    """A row of samples for each sample, nearest first."""
    if len(study.data) > MOST_SAMPLES:
        raise InputError(f"retrieval compares all pairs, of at most {MOST_SAMPLES:,} samples.")
    described = study.described(cell.features)
    blocks = described.blocks(described.as_references())
    used, preparation, X = prepared_whole(blocks, MethodOptions())
    if len(used) < 2:
        raise InputError("fewer than two samples are usable.")
    gaps = X if preparation.gives_distances else distances(X, X)
    if cell.estimator.use == "reranked":
        gaps = rerank(gaps, **cell.estimator.options)
    ranked = np.full((len(study.data), depth(study.data.labels)), NOBODY, np.int32)
    found = rankings(gaps, ranked.shape[1], generator(study.experiment.seed, "ties"))
    ranked[used, : found.shape[1]] = used[found]
    return ranked
