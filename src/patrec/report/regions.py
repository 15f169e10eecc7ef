"""Decision regions over two measurements."""

from dataclasses import dataclass

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb

from patrec.arrays import Indices, Matrix, Vector
from patrec.evaluation import Split
from patrec.report.blocks import Chart
from patrec.report.samples import MOST_NAMED, Points
from patrec.report.style import INK, class_colour, class_style, legend_below, panel_grid, shortened
from patrec.seeds import generator

_MOST_POINTS = 400
_RING = {"marker": "o", "ms": 8.5, "mfc": "none", "mec": INK, "mew": 0.6, "ls": ""}
_STAR = {"marker": "*", "ms": 10, "color": INK, "mec": "white", "mew": 0.4, "ls": ""}
# For the answers that are not classes.
_GREYS = ("#e9ecef", "#bcc4cd", "#8b97a4", "#616e7c")


@dataclass
class Regions:
    title: str
    x: Vector
    y: Vector
    # Positions in the actions; rows go along `y`.
    decided: Indices
    # The samples that are support vectors.
    support: Indices


def decision_regions(
    maps: list[Regions],
    points: Points,
    split: Split,
    actions: list[str],
    unlabelled: Matrix,
    remark: str,
) -> Chart:
    width = {1: 4.2, 2: 3.6, 4: 3.2}.get(len(maps), 2.85)
    figure, panels = panel_grid(len(maps), width, 0.8 * width, sharex=True, sharey=True)
    classes, shown = (
        len(points.classes),
        generator("regions").permutation(split.train)[:_MOST_POINTS],
    )
    tested = split.test if len(points.values) <= _MOST_POINTS else split.test[:0]
    size = 4.5 if len(shown) < 150 else 3
    legend = {
        name: class_style(at, 6)
        for at, name in enumerate(points.classes if classes <= MOST_NAMED else ())
    }
    for axes, regions in zip(panels, maps):
        for action in np.unique(regions.decided):
            if action < classes:
                colour = to_hex(tuple(0.78 + 0.22 * np.array(to_rgb(class_colour(action)))))
            else:
                colour = _GREYS[(action - classes) % len(_GREYS)]
                legend[actions[action]] = {"marker": "s", "ms": 9, "color": colour, "ls": ""}
            _fill(axes, regions, action, colour)
        points.plot(axes, tested, size - 0.5, hollow=True)
        points.plot(axes, shown, size)
        if len(regions.support):
            ringed = points.values[np.intersect1d(regions.support, shown)]
            axes.plot(*ringed.T, **_RING | {"ms": size + 3.5})
            legend["support vector"] = _RING
        if len(unlabelled):
            axes.plot(*unlabelled.T, **_STAR)
            legend["unlabelled"] = _STAR
        axes.set_title(shortened(regions.title, int(11 * width)), y=1)
        axes.set(xlim=regions.x[[0, -1]], ylim=regions.y[[0, -1]])
        points.name_axes(axes)
    if legend:
        legend_below(figure, legend)
    count = f"{len(shown)} of the" if len(shown) < len(split.train) else "the"
    hollow = " Hollow ones are its test samples." * bool(len(tested))
    grey = " In a grey zone it names no class." * any(m.decided.max() >= classes for m in maps)
    caption = (
        f"Each tint shows where a method answers with that class, with {count} training samples "
        f"of the first split.{hollow}{grey}{remark}"
    )
    return Chart("regions", "Decision regions", caption, figure)


def _fill(axes: Axes, regions: Regions, action: int, colour: str) -> None:
    # A slight blur lets the outline pass between the grid's points instead of along its steps.
    inside = cv2.GaussianBlur((regions.decided == action).astype(np.float32), (0, 0), 0.8)
    if inside.max() > 0.5:
        area = axes.contourf(regions.x, regions.y, inside, [0.5, 2], colors=[colour])
        area.set(edgecolor="#52606d", linewidth=0.5, antialiased=True)
