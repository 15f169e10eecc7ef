"""A search's part of the report."""

from patrec.config.plan import Cell
from patrec.imaging import Match, as_grey
from patrec.report.blocks import Block, Chart, Notes, Section
from patrec.report.locating import correlation_chart, match_table
from patrec.report.scores import number, score_table
from patrec.tasks.locate.scoring import Findings, match_columns
from patrec.tasks.locate.training import LocateStudy, Searched, search_of, template_of

_SKIPPED = "Images skipped because they are the template itself, or too small to hold it"


def show(study: LocateStudy, findings: Findings) -> Section:
    scores = score_table(findings.scores, "The selected kind of correlation is the first listed.")
    if not findings.searched:
        return Section("The search failed.", [scores])
    first = next(iter(findings.searched.values()))
    blocks: list[Block] = [Notes([(_SKIPPED, first.skipped)])] if first.skipped else []
    warnings = [_SKIPPED] if first.skipped else []
    if not len(first.matches):
        return Section("No place reached the least score asked for.", [*blocks, scores], warnings)
    for cell in study.experiment.cells:
        if (searched := findings.searched.get(cell.name)) and len(searched.matches):
            blocks.append(_chart(study, cell, searched))
    scene, (best, *_) = _best_scene(first)
    verdict = (
        f"The best match is in {study.data.names[scene]}, at row {best.row} and column "
        f"{best.column}, and scores {number(best.score)}."
    )
    blocks += [match_table(match_columns(study, first)), scores]
    return Section(verdict, blocks, warnings, (number(best.score), "best correlation"))


def _best_scene(searched: Searched) -> tuple[int, list[Match]]:
    """The position of the scene with the best match, and its matches."""
    scene = searched.matches[searched.matches[:, 1].argmax(), 0]
    own = searched.matches[searched.matches[:, 0] == scene, 1:].tolist()
    return int(scene), [Match(score, int(y), int(x), *pose) for score, y, x, *pose in own]


def _chart(study: LocateStudy, cell: Cell, searched: Searched) -> Chart:
    row, matches = _best_scene(searched)
    scene, template = as_grey(study.data.values[row]), template_of(study)
    scores = search_of(cell).score_map(scene, template, matches[0].angle, matches[0].scale)
    sample = str(study.data.names[row])
    return correlation_chart(cell.name, sample, scene, template, scores, matches)
