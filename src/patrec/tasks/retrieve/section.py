"""A retrieval's part of the report."""

import numpy as np

from patrec.arrays import Indices
from patrec.evaluation import NOBODY, SHOWN, bullseyes
from patrec.report.blocks import Block, Picture, Pictures, Section
from patrec.report.retrieval import precision_chart
from patrec.report.scores import score_table
from patrec.tasks.retrieve.scoring import Findings
from patrec.tasks.retrieve.training import RetrieveStudy

_QUERIES = 6
_CAPTION = (
    "Bullseye is the share of a sample's class, itself included, among twice as many nearest "
    "samples. Accuracy is how often the nearest other sample is a classmate."
)


def show(study: RetrieveStudy, findings: Findings) -> Section:
    scores = findings.scores
    blocks: list[Block] = [score_table(scores, _CAPTION * (study.data.labels is not None))]
    if findings.ranked is None:
        return Section("No ranking could be made.", blocks)
    if findings.precisions:
        blocks.append(precision_chart(findings.precisions))
    if study.data.pictures is not None:
        blocks.append(_queries(study, findings.ranked))
    if (bullseye := scores["bullseye"][0]) is None:
        return Section("The nearest samples to each one are in neighbours.csv.", blocks)
    how = "with" if scores["chosen"][0] == "reranked" else "without"
    verdict = (
        f"{scores['features'][0]}, {how} re-ranking, brings up {bullseye:.1%} of a sample's class."
    )
    return Section(verdict, blocks, headline=(f"{bullseye:.1%}", "bullseye"))


def _queries(study: RetrieveStudy, ranked: Indices) -> Pictures:
    data, order = study.data, np.flatnonzero(ranked[:, 0] != NOBODY)
    caption = "Each line starts with a query, followed by its nearest samples."
    if data.labels is not None:
        order = order[np.argsort(-bullseyes(ranked, study.data.codes)[order], kind="stable")]
        caption += " The lines run from the best query to the worst; other classes are outlined."
    # Denser toward the worst, where there is more to learn.
    queries = order[np.unique((np.linspace(0, 1, _QUERIES) ** 0.15 * (len(order) - 1)).astype(int))]

    def picture(query: int, sample: int) -> Picture:
        stranger = data.labels is not None and data.labels[sample] != data.labels[query]
        return Picture(data.values[sample], data.names[sample], outline=bool(stranger))

    lines = {
        str(data.names[query]): [
            picture(query, each) for each in ranked[query, :SHOWN] if each != NOBODY
        ]
        for query in queries
    }
    return Pictures("Queries", caption, lines, size=64)
