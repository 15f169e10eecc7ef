"""A search for a template: the scene, the template, and the map of scores."""

from typing import Any

import numpy as np

from patrec.arrays import Array, Image
from patrec.imaging import Match, as_float, resized
from patrec.report.blocks import Chart, Number, Table
from patrec.report.scores import entry
from patrec.report.style import INK, PALETTE, new_figure, shortened

_SHOWN_SIDE = 480
_MOST_BOXES = 50
_MOST_ROWS = 200


def correlation_chart(
    method: str, sample: str, scene: Image, template: Image, scores: Image, matches: list[Match]
) -> Chart:
    figure, (small, left, right) = new_figure(9.2, 3.9, 3, width_ratios=[1, 3, 3])
    extent = -0.5, scene.shape[1] - 0.5, scene.shape[0] - 0.5, -0.5
    small.imshow(_thumbnail(template), cmap="gray")
    small.set(title="Template", xticks=[], yticks=[], frame_on=False)
    small.set_xlabel("{} × {}".format(*template.shape))
    left.imshow(_thumbnail(scene), cmap="gray", extent=extent)
    left.set(title=shortened(sample), xlabel="column", ylabel="row")
    if method == "normalised":
        shown = right.imshow(_highest(scores), cmap="RdBu_r", vmin=-1, vmax=1, extent=extent)
    else:
        shown = right.imshow(_highest(scores), extent=extent)
    right.set(title=f"{method.capitalize()} correlation", xlabel="column")
    figure.colorbar(shown, ax=right, shrink=0.8, label="γ" if method == "normalised" else "score")
    for axes, colour in (
        (left, PALETTE[1]),
        (right, INK if method == "normalised" else PALETTE[1]),
    ):
        axes.autoscale(False)
        for match in matches[:_MOST_BOXES]:
            box = _window(match, template.shape)
            axes.plot(box.real, box.imag, color=colour, linewidth=1.2)
    caption = "The image with the best match. Boxes are the matches, and the map is the score of "
    caption += "the template centred on each pixel, at the best match's angle and scale."
    if method == "plain":
        caption += " Plain correlation favours whatever is bright."
    return Chart(f"correlation_{method}", f"Matches by {method} correlation", caption, figure)


def match_table(matches: dict[str, list[Any]]) -> Table:
    rows = [
        [sample, entry(row), entry(column), entry(score), *(Number(v, f"{v:g}") for v in pose)]
        for sample, row, column, score, *pose in list(zip(*matches.values()))[:_MOST_ROWS]
    ]
    caption = "Row and column are of the match's centre, from 0. Angles are anticlockwise degrees."
    if len(rows) < len(matches["sample"]):
        caption += f" These are the first {_MOST_ROWS}; matches.csv holds them all."
    return Table("Matches", caption, list(matches), rows)


def _thumbnail(image: Image) -> Image:
    return resized(as_float(image), min(1, _SHOWN_SIDE / max(image.shape)))


def _highest(scores: Image) -> Image:
    """Reduced by maxima, since a mean would flatten the narrow peaks that matter."""
    step = -(-max(scores.shape) // _SHOWN_SIDE)
    for axis in (0, 1):
        scores = np.maximum.reduceat(scores, np.arange(0, scores.shape[axis], step), axis)
    return scores


def _window(match: Match, shape: tuple[int, ...]) -> Array:
    """The corners of the template where it matched, as column + j · row."""
    corners = np.array([1, 1, -1, -1, 1]) * shape[1] + 1j * np.array([1, -1, -1, 1, 1]) * shape[0]
    turn = match.scale * np.exp(-1j * np.radians(match.angle))
    return complex(match.column, match.row) + turn * corners / 2
