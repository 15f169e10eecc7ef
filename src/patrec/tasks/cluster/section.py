"""A clustering's part of the report."""

from collections.abc import Iterator

import numpy as np

from patrec.evaluation import class_numbers
from patrec.report import cluster_structures, clustering
from patrec.report.blocks import Block, Notes, Picture, Pictures, Section
from patrec.report.scores import score_table
from patrec.tasks.cluster.records import ClusterStudy, Findings, Outcome
from patrec.tasks.scores import Scores

_MOST_PANELS = 20
_MOST_STRUCTURES = 4
_MOST_SHEETS, _SHEET = 40, 9
_WITH_LABELS = (
    "The selected row is chosen without the classes. The adjusted Rand index is 1 for a perfect "
    "match and 0 for chance. Purity rises with the number of clusters, so do not rank by it."
)
_WITHOUT_LABELS = (
    "The highest consensus is selected: the agreement with the rows that have as many clusters, "
    "where those that leak least count most. Leak is the share of a cluster's links to near "
    "neighbours that leave it. Lower is better for leak and Davies-Bouldin."
)


def show(study: ClusterStudy, findings: Findings) -> Section:
    scores = findings.scores
    blocks = _tables(scores)
    if findings.winner is None:
        return Section("No method gave a clustering.", blocks)
    winner = findings.outcomes[findings.winner]
    outcomes = sorted(findings.outcomes, key=lambda each: (each is not winner, each.cell))
    names, data = _names(study, outcomes), study.data

    panels = [_panel(name, each) for name, each in zip(names, outcomes[:_MOST_PANELS])]
    reference = None
    if data.labels is not None:
        rows = winner.plane.rows
        reference = clustering.Panel("classes", winner.plane.points, _classes(study)[rows])
    blocks.append(
        clustering.selected_points(panels[0], winner.plane.axes, reference, study.data.classes)
    )
    if data.labels is not None:
        blocks.append(
            clustering.composition(winner.clustering.labels, study.data.codes, study.data.classes)
        )
    if data.pictures is not None:
        blocks.append(_contact_sheet(study, winner))
    if len(panels) > 1:
        blocks.append(clustering.all_points(panels))
    blocks += _criteria(study, names, outcomes)
    blocks += _structures(study, names, outcomes)

    count, agreement = scores["clusters"][0], scores["adjusted_rand_index"][0]
    found = f"{count} cluster{'s' * (count != 1)}"
    verdict = f"{names[0]} was selected: {found} among {len(data):,} samples."
    warnings = findings.remarks + [
        f"{name}: {remark}"
        for name, each in zip(names, outcomes[:_MOST_PANELS])
        for remark in each.clustering.remarks
    ]
    if agreement is None:
        return Section(verdict, blocks, warnings, (str(count), found.partition(" ")[2]))
    return Section(verdict, blocks, warnings, (f"{agreement:.3f}", "adjusted Rand index"))


def _tables(scores: Scores) -> list[Block]:
    """Those with and without the labels stand apart, since together they overflow the page."""

    def columns(names: str) -> Scores:
        several = ["features"] * (len(set(scores["features"])) > 1)
        return {name: scores[name] for name in [*several, *f"method status chosen {names}".split()]}

    count = "clusters noise_share" if any(scores["noise_share"]) else "clusters"
    own = columns(f"{count} consensus leak silhouette calinski_harabasz davies_bouldin gap")
    if all(value is None for value in scores["purity"]):
        return [score_table(own, _WITHOUT_LABELS)]
    compared = columns("adjusted_rand_index rand_index f_measure purity")
    # A failure is listed once, in the first table.
    own = {k: [v for v, s in zip(own[k], scores["status"]) if s == "ok"] for k in own}
    return [
        score_table(compared, _WITH_LABELS, title="Agreement with the classes"),
        score_table(own, _WITHOUT_LABELS, title="Scores without the classes", name="criteria"),
    ]


def _names(study: ClusterStudy, outcomes: list[Outcome]) -> list[str]:
    cells = [study.experiment.cells[each.cell] for each in outcomes]
    if len({cell.features.name for cell in cells}) == 1:
        return [cell.name for cell in cells]
    return list(map(str, cells))


def _classes(study: ClusterStudy) -> np.ndarray:
    return class_numbers(np.array(study.data.classes))[study.data.codes]


def _panel(name: str, outcome: Outcome) -> clustering.Panel:
    found, plane = outcome.clustering, outcome.plane
    centres = found.diagnostics.get("centres")
    return clustering.Panel(name, plane.points, found.labels[plane.rows].astype(int), centres)


def _criteria(study: ClusterStudy, names: list[str], outcomes: list[Outcome]) -> list[Block]:
    criterion = study.experiment.criterion
    curves = [
        clustering.Curve(name, each.counts, each.values, each.errors, each.clustering.asked)
        for name, each in zip(names, outcomes[:_MOST_PANELS])
        if each.counts
    ]
    if criterion == "separation":
        curves = curves[:1]
    return [clustering.criterion_against_count(criterion, curves)] if curves else []


def _structures(study: ClusterStudy, names: list[str], outcomes: list[Outcome]) -> Iterator[Block]:
    def having(key: str) -> dict[str, dict[str, np.ndarray]]:
        diagnostics = zip(names, (each.clustering.diagnostics for each in outcomes))
        return dict([each for each in diagnostics if key in each[1]][:_MOST_STRUCTURES])

    if trees := having("tree"):
        yield cluster_structures.dendrograms(trees, study.data.names)
    for key, figure in (
        ("reach", cluster_structures.reachability),
        ("u_matrix", cluster_structures.u_matrices),
        ("memberships", cluster_structures.memberships),
    ):
        if diagnostics := having(key):
            yield figure(diagnostics)
    if subspaces := having("subspace"):
        remarks = [(name, each["subspace"].tolist()) for name, each in subspaces.items()]
        yield Notes(remarks, "Subspace", "The columns in which the clusters were found.")


def _contact_sheet(study: ClusterStudy, winner: Outcome) -> Pictures:
    data, labels, lines = study.data, winner.clustering.labels, {}
    clusters, sizes = np.unique(labels, return_counts=True)
    for at in np.sort(np.argsort(-sizes, kind="stable")[:_MOST_SHEETS]):
        members = np.flatnonzero(labels == clusters[at])
        some = members[np.linspace(0, len(members) - 1, min(_SHEET, len(members))).astype(int)]
        heading = f"{clustering.cluster_name(clusters[at])} ({sizes[at]:,})"
        lines[heading] = [Picture(data.values[row], data.names[row]) for row in some]
    caption = f"Up to {_SHEET} images from each cluster, evenly spread over its members."
    if len(clusters) > _MOST_SHEETS:
        caption += f" The {_MOST_SHEETS} largest of the {len(clusters)} clusters are shown."
    return Pictures("The selected clusters' images", caption, lines)
