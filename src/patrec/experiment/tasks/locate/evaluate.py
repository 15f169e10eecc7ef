"""Listing the matches, and summing up each kind of correlation."""

from typing import Any

import numpy as np

from patrec.experiment import archive
from patrec.experiment.cache import Cache
from patrec.experiment.plan import SELECTED
from patrec.experiment.tasks import Evaluation, Failures, as_columns, score_row
from patrec.experiment.tasks.locate.records import Findings, Searched

_COLUMNS = "features method noise level status scenes matches best_score"


def evaluate(cache: Cache, failures: Failures) -> Evaluation:
    rows, searched = [], {}
    for cell in cache.experiment.cells:
        rows.append(score_row(cell, failures(cell)))
        if not failures(cell):
            searched[cell.name] = found = archive.load(cache.cell_path(cell))
            rows[-1] |= {
                "scenes": len(cache.data) - len(found.skipped),
                "matches": len(found.matches),
                "best_score": max(found.matches[:, 1].tolist(), default=None),
            }
    selected = [row | {"method": SELECTED} for row in rows if row["status"] == "ok"][:1]
    scores = as_columns(selected + rows, _COLUMNS.split())
    first = next(iter(searched.values()), Searched(np.empty((0, 6)), []))
    tables = {"scores.csv": scores, "matches.csv": match_columns(cache, first)}
    return Evaluation(tables, Findings(scores, searched))


def match_columns(cache: Cache, searched: Searched) -> dict[str, list[Any]]:
    scene, score, row, column, angle, scale = searched.matches.T
    columns = {
        "sample": cache.data.samples[scene.astype(int)],
        "row": row.astype(int),
        "column": column.astype(int),
        "score": score,
        "angle": angle,
        "scale": scale,
    }
    return {name: values.tolist() for name, values in columns.items()}
