"""Figures of clusters: the points, their classes, and the choice of their number."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from patrec.arrays import Indices, Matrix
from patrec.report.blocks import Chart, Entry, Table
from patrec.report.scores import entry
from patrec.report.style import (
    FAINT,
    INK,
    MARKERS,
    PALETTE,
    class_colour,
    class_marker,
    method_styles,
    new_figure,
    shortened,
)

_MOST_IN_LEGEND, _MOST_ROWS = 12, 200
_READING = {
    "separation": "Higher is better: the best cuts into one more cluster cross many more links "
    "between near neighbours. The methods choose together.",
    "davies_bouldin": "Lower is better.",
    "gap": "The choice is the fewest clusters within one standard error of the highest gap.",
}


@dataclass
class Panel:
    name: str
    points: Matrix
    labels: Indices
    centres: Matrix | None = None


@dataclass
class Curve:
    name: str
    counts: list[int]
    values: list[float]
    errors: list[float]
    chosen: int | None


def cluster_name(number: int) -> str:
    return "noise" if number < 0 else f"cluster {number}"


def selected_points(
    panel: Panel, axes: list[str], reference: Panel | None, classes: list[str]
) -> Chart:
    """`reference` numbers the same points by their positions in `classes`."""
    shown = [panel, reference] if reference else [panel]
    figure, panels = new_figure(9.5 if reference else 6, 3.8, len(shown), sharex=True, sharey=True)
    size = np.clip(75 / np.sqrt(len(panel.points)), 2.4, 6)
    for plot, each in zip(panels, shown):
        lines = _scatter(plot, each, size)
        plot.set(xlabel=shortened(axes[0]), title=shortened(each.name, 50))
        if each.labels.max() < _MOST_IN_LEGEND:
            names = [
                shortened(classes[n], 16) if each is reference and n >= 0 else cluster_name(n)
                for n in lines
            ]
            plot.legend(lines.values(), names, loc=(1, 0), handletextpad=0, markerscale=6 / size)
    panels[0].set_ylabel(shortened(axes[1]))
    caption = "Each colour and shape is a cluster, and grey is noise. Rings mark any centres."
    if len(panel.points) >= 2000:
        caption += " At most 2,000 random samples are drawn."
    return Chart("clusters", "The selected clusters", caption, figure)


def all_points(shown: list[Panel]) -> Chart:
    columns = min(len(shown), 3 if len(shown) in (5, 6, 9) else 4)
    rows = -(-len(shown) // columns)
    figure, panels = new_figure(min(9.5, 3.2 * columns), 2.1 * rows, columns, rows)
    for plot, each in zip(panels, shown):
        _scatter(plot, each, size=np.clip(50 / np.sqrt(len(each.points)), 1.8, 4))
        plot.set_title(shortened(each.name, 132 // columns), fontsize=8.5, fontweight="normal")
        plot.set(xticks=[], yticks=[])
        plot.spines[:].set(visible=True, color=FAINT)
    for plot in panels[len(shown) :]:
        plot.set_axis_off()
    caption = "The same view for each method, the selected one first. Colours are each panel's own."
    return Chart("methods", "What each method found", caption, figure)


def _scatter(plot: Axes, panel: Panel, size: float) -> dict[int, Line2D]:
    lines, many = {}, len(panel.points) > 300
    # Clusters that look alike are drawn together, or thousands of them would take minutes.
    looks = np.where(panel.labels < 0, -1, panel.labels % (len(PALETTE) * len(MARKERS)))
    for number in np.unique(looks).tolist():
        style = {"color": class_colour(number), "marker": class_marker(number), "ms": size}
        points = panel.points[looks == number].T
        (lines[number],) = plot.plot(*points, ls="", mew=0, rasterized=many, **style)
    if panel.centres is not None:
        plot.plot(*panel.centres.T, "o", ms=size + 4, mfc="white", mec=INK, mew=1.3)
    return lines


def composition(clusters: Indices, labels: Indices, classes: list[str]) -> Table:
    """`labels` are positions in `classes`."""
    rows: list[list[Entry]] = []
    for number in np.unique(clusters)[:_MOST_ROWS]:
        row = np.bincount(labels[clusters == number])
        common = [at for at in np.argsort(-row, kind="stable")[:5] if row[at]]
        held = ", ".join(f"{classes[at]} ({row[at]:,})" for at in common)
        rows.append([cluster_name(number), entry(int(row.sum())), held])
    caption = "Up to five classes in each selected cluster, with their numbers of samples."
    caption += f" Only the first {_MOST_ROWS} are listed." * (len(rows) == _MOST_ROWS)
    return Table("Clusters and classes", caption, ["cluster", "samples", "classes"], rows)


def criterion_against_count(criterion: str, curves: list[Curve]) -> Chart:
    figure, (plot,) = new_figure(8 if len(curves) > 1 else 5.5, 3.2)
    lines = []
    for curve, style in zip(curves, method_styles([each.name for each in curves])):
        lines.append(plot.errorbar(curve.counts, curve.values, curve.errors or None, **style))
        best = curve.values[curve.counts.index(curve.chosen or 0)]
        plot.plot(curve.chosen, best, "o", ms=11, mfc="none", mec=style["color"])
    plot.xaxis.set_major_locator(MaxNLocator(integer=True))
    name = {"calinski_harabasz": "Calinski-Harabasz", "davies_bouldin": "Davies-Bouldin"}
    plot.set(xlabel="number of clusters", ylabel=name.get(criterion, criterion))
    plot.grid(axis="y")
    if len(curves) > 1:
        figure.legend(lines, [shortened(each.name) for each in curves], loc="outside right upper")
    caption = f"{_READING.get(criterion, 'Higher is better.')} A ring marks the choice."
    return Chart("criterion", "How many clusters", caption, figure)
