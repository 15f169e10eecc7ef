"""Listing the matches, and summing up each kind of correlation."""

from dataclasses import dataclass

import numpy as np

from patrec.config.plan import SELECTED
from patrec.tasks.locate.training import LocateStudy, Searched
from patrec.tasks.scores import Evaluation, Scores, as_columns, score_row

_COLUMNS = "features method noise level status scenes matches best_score"


@dataclass
class Findings:
    scores: Scores
    # By the method's name, for those that did not fail. The first is the selected one.
    searched: dict[str, Searched]


def evaluate(study: LocateStudy) -> Evaluation[Findings]:
    rows, searched = [], {}
    for cell in study.experiment.cells:
        rows.append(score_row(cell, study.failure(cell)))
        if not study.failure(cell):
            searched[cell.name] = found = study.record(cell)
            rows[-1] |= {
                "scenes": len(study.data) - len(found.skipped),
                "matches": len(found.matches),
                "best_score": max(found.matches[:, 1].tolist(), default=None),
            }
    selected = [row | {"method": SELECTED} for row in rows if row["status"] == "ok"][:1]
    scores = as_columns(selected + rows, _COLUMNS.split())
    first = next(iter(searched.values()), Searched(np.empty((0, 6)), []))
    matches = match_columns(study, first)
    return Evaluation({"scores.csv": scores, "matches.csv": matches}, Findings(scores, searched))


def match_columns(study: LocateStudy, searched: Searched) -> Scores:
    scene, score, row, column, angle, scale = searched.matches.T
    columns = {
        "sample": study.data.names[scene.astype(int)],
        "row": row.astype(int),
        "column": column.astype(int),
        "score": score,
        "angle": angle,
        "scale": scale,
    }
    return {name: values.tolist() for name, values in columns.items()}
