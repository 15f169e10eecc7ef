"""Scoring each cell's rankings against the labels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from patrec.arrays import Indices, Vector
from patrec.decisions.names import UNKNOWN
from patrec.evaluation.retrieval import NOBODY, SHOWN, bullseyes, precisions
from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.plan import SELECTED
from patrec.experiment.predictions import unsplit_predictions
from patrec.experiment.tasks import Evaluation, Failures, as_columns, score_row
from patrec.io.writing import coded

_COLUMNS = "features method noise level status bullseye accuracy chosen"


@dataclass
class Findings:
    scores: dict[str, list[Any]]
    # For each cell, by its name: the share of classmates at each rank.
    precisions: dict[str, Vector]
    # Of the selected cell; None if every cell failed.
    ranked: Indices | None


def evaluate(cache: Cache, failures: Failures) -> Evaluation:
    data, cells = cache.data, cache.experiment.cells
    done = [cell for cell in cells if not failures(cell)]
    ranked = [archive.load(cache.cell_path(cell)) for cell in done]
    rows = [score_row(cell, failures(cell)) for cell in cells]
    succeeded, curves = [row for row in rows if row["status"] == "ok"], {}
    for row, found in zip(succeeded, ranked) if data.labels is not None else ():
        curves[f"{row['method']} on {row['features']}"] = curve = precisions(found, cache.labels)
        row |= {"bullseye": bullseyes(found, cache.labels).mean(), "accuracy": curve[0]}
    rows[:0] = [row | {"method": SELECTED, "chosen": row["method"]} for row in succeeded[:1]]

    # A sample is taken for its nearest other sample.
    names = [*(data.samples if data.labels is None else data.labels).tolist(), UNKNOWN]
    nearest = coded(names, np.array([found[:, 1] for found in ranked], np.int32).ravel())
    tables = {
        "scores.csv": as_columns(rows, _COLUMNS.split()),
        "predictions.parquet": unsplit_predictions(
            data, [(c.features.name, c.name) for c in done], nearest
        ),
    }
    if ranked:
        sample, rank = np.nonzero(ranked[0][:, 1:SHOWN] != NOBODY)
        neighbour = data.samples[ranked[0][sample, rank + 1]]
        tables["neighbours.csv"] = {
            "sample": data.samples[sample],
            "rank": rank + 1,
            "neighbour": neighbour,
        }
    return Evaluation(tables, Findings(tables["scores.csv"], curves, ranked[0] if ranked else None))
