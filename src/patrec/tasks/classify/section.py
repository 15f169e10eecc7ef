"""A classification's part of the report."""

import numpy as np

from patrec.leakage import TellingBackground
from patrec.report.blocks import Block, Section
from patrec.report.comparison import comparisons
from patrec.report.curves import advice, learning_chart
from patrec.report.decisions import class_risk_table, decision_chart, optimum_table
from patrec.report.published import beside_published
from patrec.report.results import Results
from patrec.report.results_table import results_table
from patrec.report.scores import condition
from patrec.report.verdict import headline, verdict
from patrec.tasks.classify.decide import Trials
from patrec.tasks.classify.records import ClassifyStudy, Findings
from patrec.tasks.classify.show_fits import Fits
from patrec.tasks.classify.show_mistakes import mistake_blocks
from patrec.tasks.classify.show_occlusions import occlusion_maps

_DRAWN_TANKS = "The tanks are drawn for this project, since the paper's pictures are not available."


def show(study: ClassifyStudy, findings: Findings) -> Section:
    experiment, trials = study.experiment, Trials(study)
    costed = bool(experiment.decision)
    results = Results.of(findings.scores, len(experiment.conditions), costed, experiment.favourite)
    fits = Fits(trials, results)
    blocks: list[Block] = [results_table(results, fits.tuned(), findings.chance)]
    if (best := results.selected) is None or findings.decided is None:
        return Section("No method could be trained.", blocks)
    winner = experiment.cells[findings.winner or 0]
    if published := experiment.published:
        caveats = [_DRAWN_TANKS] * (experiment.data.use == "tanks")
        blocks += beside_published(results, **published, caveats=caveats)
    blocks += comparisons(results, findings.chance, study.data.noise_scale)
    blocks += mistake_blocks(fits, findings.decided, findings.actions)
    blocks += occlusion_maps(study.data, findings.occlusions)
    blocks += [*fits.regions(findings.actions), *fits.weights(), *fits.kernels(), *fits.curves()]
    # With no costs and no mistake, the curves of risk would be empty.
    if costed or (findings.decided[0] != trials.labels).any():
        blocks += _decision_blocks(study, findings)
    blocks += learning_chart(curve := findings.learning_curve)
    warnings = [f"{k.capitalize()} failed: {why}" for k, why in findings.refit_failures.items()]
    if (converged := best.fact("converged")) is not None and converged < 1:
        warnings.append(f"{results.name(best)} converged in only {converged:.0%} of its fits")
    if any(isinstance(note, TellingBackground) for note in study.data.notes):
        if winner.features.sees_background:
            warnings.append("The winner sees that background, so test it on another")
        else:
            warnings.append(
                "The score is the object's alone: no row that sees the background was selected"
            )
    warnings += findings.otherwise
    return Section(
        verdict(results, best, findings.chance, study.data.held_out is not None),
        blocks,
        warnings,
        headline(results, best),
        advice(curve),
        uses_masks=any(
            each.options.get("segment", "none") != "none" for each in winner.features.descriptors
        ),
    )


def _decision_blocks(study: ClassifyStudy, findings: Findings) -> list[Block]:
    if findings.winner is None or not findings.curves:
        return []
    experiment, policy = study.experiment, Trials(study).policy
    winner, first = experiment.cells[findings.winner], experiment.conditions[0]
    subject = str(winner)
    if len(experiment.conditions) > 1 or first.level:
        subject += f", {condition(first.noise, first.level)}"
    has_optimum, decides = "optimal_risk" in findings.scores, bool(experiment.decision)
    blocks: list[Block] = [optimum_table(findings.scores)] if has_optimum else []
    if decides:
        parts = findings.curves["components"]
        names = np.array(study.data.classes)[parts["classes"]].tolist()
        answers = ["right class", "wrong class", *findings.actions[len(study.data.classes) :]]
        # Without the switch, only an unusable sample is `(unknown)`.
        shown = [at for at in range(len(answers)) if at < 2 or parts["shares"][:, at].any()]
        shares, answers = parts["shares"][:, shown], [answers[at] for at in shown]
        blocks.append(
            class_risk_table(names, answers, shares, parts["priors"], parts["risks"], subject)
        )
    chart = decision_chart(findings.curves, subject, decides or has_optimum, policy.reject_cost)
    return [*blocks, chart]
