"""Figures and tables that explain a decision rule."""

from typing import Any

from matplotlib.axes import Axes

from patrec.arrays import Matrix, Vector
from patrec.decisions import Curve
from patrec.report.blocks import Chart, Entry, Table
from patrec.report.scores import condition, entry
from patrec.report.style import GREY, INK, PALETTE, new_figure, percent_axis

_OPTIMUM = {"color": INK, "ls": "--", "lw": 0.9}


def decision_chart(
    curves: dict[str, Any], subject: str, with_costs: bool, reject_cost: float | None
) -> Chart:
    """`curves` as in a classification's findings; `subject` says whose they are."""
    figure, panels = new_figure(9.5 if with_costs else 6.8, 3, 2 + with_costs)
    optimum = curves.get("optimum", {})
    _risk_against_coverage(panels[0], curves["risk_coverage"], optimum.get("risk_coverage"))
    _reliability(panels[-1], curves["reliability"])
    sentences = [f"For {subject}. Left: the mean loss if only the surest samples are accepted."]
    if with_costs:
        _against_cost(panels[1], curves["reject_cost"], optimum.get("reject_cost"), reject_cost)
        sentences.append("Middle: what least risk gives at each cost l₀ of rejecting.")
    sentences.append("Right: points below the diagonal are overconfident; size shows their share.")
    if optimum:
        sentences.append("Dashed lines are the optimum for the true densities.")
    return Chart("decisions", "How far the posteriors can be trusted", " ".join(sentences), figure)


def _risk_against_coverage(axes: Axes, curve: Curve, optimum: Curve | None) -> None:
    # With few distinct posteriors the curve is a few points, or one.
    marker = "o" if len(curve["risk"]) < 10 else None
    axes.plot(curve["coverage"], curve["risk"], marker=marker, clip_on=False, zorder=3)
    if optimum:
        axes.plot(optimum["coverage"], optimum["risk"], **_OPTIMUM)
    axes.set(title="Risk against coverage", xlabel="accepted (%)", ylabel="risk of the accepted")
    axes.set(xlim=(0, 1), xticks=[0, 0.5, 1], ylim=(0, None if curve["risk"].any() else 0.1))
    axes.locator_params(axis="y", nbins=4)
    percent_axis(axes.xaxis)


def _against_cost(axes: Axes, curve: Curve, optimum: Curve | None, cost: float | None) -> None:
    for share, colour, width in (("rejected", PALETTE[1], 3), ("error", PALETTE[0], 1.5)):
        axes.plot(curve["cost"], curve[share], color=colour, lw=width, label=share)
        if optimum:
            axes.plot(optimum["cost"], optimum[share], **_OPTIMUM)
    if cost is not None and cost <= curve["cost"][-1]:
        axes.axvline(cost, color=GREY, ls=":", lw=1, label="reject_cost")
    axes.set(title="Error and rejection", xlabel="cost of rejecting, l₀", ylabel="samples (%)")
    axes.set(xlim=(0, curve["cost"][-1] or 1), ylim=(0, 1), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.locator_params(axis="x", nbins=5)
    axes.legend(loc="upper right")
    percent_axis(axes.yaxis)


def _reliability(axes: Axes, curve: Curve) -> None:
    points = curve["confidence"], curve["accuracy"]
    low = max(min(0.5, *map(min, points)) - 0.03, 0)
    axes.plot([low, 1], [low, 1], color=GREY, lw=0.8)
    axes.plot(*points, color=PALETTE[0], lw=1)
    axes.scatter(*points, s=10 + 60 * curve["share"], color=PALETTE[0], clip_on=False, zorder=3)
    ticks = [tick for tick in (0, 0.25, 0.5, 0.75, 1) if tick >= low]
    axes.set(title="Reliability", xlabel="largest posterior (%)", ylabel="right (%)")
    axes.set(xlim=(low, 1), ylim=(low, 1), xticks=ticks, yticks=ticks)
    percent_axis(axes.xaxis)
    percent_axis(axes.yaxis)


def class_risk_table(
    classes: list[str],
    answers: list[str],
    shares: Matrix,
    priors: Vector,
    risks: Vector,
    subject: str,
) -> Table:
    """`shares` has a row for each class and a column for each of the `answers`."""
    rows: list[list[Entry]] = [
        [name, entry(p), *(entry(share, percent=True) for share in own), entry(r), entry(p * r)]
        for name, own, p, r in zip(classes, shares, priors, risks)
    ]
    header = ["true class", "prior", *(f"{a} (%)" for a in answers), "mean loss", "risk component"]
    caption = f"For {subject}. A component is the prior times the mean loss; they sum to the risk."
    return Table("Where the risk comes from", caption, header, rows, "risk_components")


def optimum_table(scores: dict[str, list[Any]]) -> Table:
    """The selected rows of the scores, beside their `optimal_` columns."""
    names = [name for name in ("risk", "error", "rejected") if f"optimal_{name}" in scores]
    columns = [column for name in names for column in (name, f"optimal_{name}")]
    rows: list[list[Entry]] = [
        [
            condition(scores["noise"][at], scores["level"][at]),
            *(entry(scores[c][at]) for c in columns),
        ]
        for at, method in enumerate(scores["method"])
        if method == "selected" and scores["optimal_risk"][at] is not None
    ]
    caption = (
        "The selected classifier, and the same rule applied to the true densities. "
        "A finite test set can fall a little below the optimum by chance."
    )
    header = ["noise", *(column.replace("_", " ") for column in columns)]
    return Table("Beside the analytic optimum", caption, header, rows, "optimum")
