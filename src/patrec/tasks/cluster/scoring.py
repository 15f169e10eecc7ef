"""Scoring each cell's clusters, and choosing among them."""

import numpy as np

from patrec import registry
from patrec.config.plan import SELECTED, Cell
from patrec.evaluation import agreement, class_numbers
from patrec.io.writing import Columns
from patrec.tasks.cluster.choosing import outcomes, select
from patrec.tasks.cluster.records import CellRecord, ClusterStudy, Findings, Outcome
from patrec.tasks.scores import Evaluation, as_columns, prediction_columns, score_row

_COLUMNS = (
    "features method noise level status clusters noise_share purity rand_index adjusted_rand_index "
    "f_measure silhouette calinski_harabasz davies_bouldin gap leak consensus chosen"
)


def evaluate(study: ClusterStudy) -> Evaluation[Findings]:
    experiment, data, cells = study.experiment, study.data, study.experiment.cells
    order = sorted(range(len(cells)), key=lambda at: _precedence(cells[at]))
    records = {at: study.record(cells[at]) for at in order if not study.failure(cells[at])}
    found, count = outcomes(records, experiment.criterion)
    rows = [score_row(cell, study.failure(cell)) for cell in cells]
    findings = Findings({}, found)
    tables: dict[str, Columns] = {}
    named = [(cells[each.cell].name, each) for each in sorted(found, key=lambda each: each.cell)]
    if found:
        offered = experiment.n_clusters
        count = offered[0] if len(offered) == 1 else count
        findings.winner, support = select([each.clustering for each in found], count)
        classes = None if data.labels is None else class_numbers(data.labels)
        for at, each in enumerate(found):
            rows[each.cell] |= each.clustering.scores | {"consensus": support.get(at)}
            if classes is not None:
                labels, alpha = each.clustering.labels.astype(int), experiment.f_alpha
                rows[each.cell] |= agreement(classes, labels, alpha)
        winner = found[findings.winner]
        rows.insert(0, rows[winner.cell] | {"method": SELECTED, "chosen": cells[winner.cell].name})
        named.insert(0, (SELECTED, winner))
        findings.remarks = _remarks(records[winner.cell], winner)
        tables["clusters.csv"] = {"sample": data.names, "cluster": winner.clustering.labels}
    findings.scores = tables["scores.csv"] = as_columns(rows, _COLUMNS.split())
    names = [(cells[each.cell].features.name, name) for name, each in named]
    clusters = np.array([each.clustering.labels for _, each in named], np.int32).ravel()
    tables["predictions.parquet"] = prediction_columns(data, names) | {"predicted": clusters}
    return Evaluation(tables, findings)


def _precedence(cell: Cell) -> tuple[int, str, str]:
    """Ties go to the plainer method, whatever the order in the config."""
    methods, use = registry.names("clusterer"), cell.estimator.use
    return [*methods, use].index(use), cell.features.name, cell.name


def _remarks(record: CellRecord, winner: Outcome) -> list[str]:
    remarks, samples = [], len(winner.clustering.labels)
    if record.usable < samples:
        remarks.append(f"{samples - record.usable:,} samples have no usable object: cluster -1.")
    if record.fitted < record.usable:
        remarks.append(
            f"The methods saw {record.fitted:,} random samples of the {record.usable:,}, and each "
            "other one joined its nearest. `fit_on` sets that number."
        )
    if record.dominant_column:
        remarks.append(
            f"The column '{record.dominant_column}' holds over 90% of the variance, so it all but "
            "decides the distances. If the columns have unlike units, set `scale: standard`."
        )
    if len(winner.counts) > 2 and winner.clustering.scores["clusters"] > 0.75 * winner.counts[-1]:
        remarks.append(
            f"No more than {winner.counts[-1]} clusters were tried, and there may be more. "
            "List higher numbers in `n_clusters`."
        )
    return remarks
