"""Scoring each cell's rankings against the labels."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Indices, Vector
from patrec.config.plan import SELECTED
from patrec.decisions import UNKNOWN
from patrec.evaluation import NOBODY, SHOWN, bullseyes, precisions
from patrec.io.writing import Columns, coded
from patrec.tasks.retrieve.training import RetrieveStudy
from patrec.tasks.scores import Evaluation, Scores, as_columns, prediction_columns, score_row

_COLUMNS = "features method noise level status bullseye accuracy chosen"


@dataclass
class Findings:
    scores: Scores
    # For each cell, by its name: the share of classmates at each rank.
    precisions: dict[str, Vector]
    # Of the selected cell; None if every cell failed.
    ranked: Indices | None


def evaluate(study: RetrieveStudy) -> Evaluation[Findings]:
    data, cells = study.data, study.experiment.cells
    done = [cell for cell in cells if not study.failure(cell)]
    ranked = [study.record(cell) for cell in done]
    rows = [score_row(cell, study.failure(cell)) for cell in cells]
    succeeded, curves = [row for row in rows if row["status"] == "ok"], {}
    for row, found in zip(succeeded, ranked) if data.labels is not None else ():
        curves[f"{row['method']} on {row['features']}"] = curve = precisions(
            found, study.data.codes
        )
        row |= {"bullseye": bullseyes(found, study.data.codes).mean(), "accuracy": curve[0]}
    rows[:0] = [row | {"method": SELECTED, "chosen": row["method"]} for row in succeeded[:1]]

    # A sample is taken for its nearest other sample.
    names = [*(data.names if data.labels is None else data.labels).tolist(), UNKNOWN]
    nearest = coded(names, np.array([found[:, 1] for found in ranked], np.int32).ravel())
    scores = as_columns(rows, _COLUMNS.split())
    answers = prediction_columns(data, [(cell.features.name, cell.name) for cell in done])
    tables: dict[str, Columns] = {"scores.csv": scores}
    tables["predictions.parquet"] = answers | {"predicted": nearest}
    if ranked:
        sample, rank = np.nonzero(ranked[0][:, 1:SHOWN] != NOBODY)
        neighbour = data.names[ranked[0][sample, rank + 1]]
        tables["neighbours.csv"] = {
            "sample": data.names[sample],
            "rank": rank + 1,
            "neighbour": neighbour,
        }
    return Evaluation(tables, Findings(scores, curves, ranked[0] if ranked else None))
