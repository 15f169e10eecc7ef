"""Accuracy against noise."""

import numpy as np

from patrec.report.blocks import Chart
from patrec.report.results import Result, Results, best_methods, cut_remark
from patrec.report.style import (
    GREY,
    legend_below,
    method_styles,
    panel_grid,
    percent_axis,
    shortened,
)

_MOST_PANELS, _MOST_LINES = 6, 8
_UNITS = {
    "salt and pepper": "share of pixels",
    "blur": "σ in pixels",
    "occlusion": "share hidden",
    "pose": "1 = any turn",
    "jitter": "σ of log speed",
    "gain": "σ of log factor",
}


def noise_chart(results: Results, noise: str, chance: float, scale: str) -> Chart:
    levels, at = map(list, zip(*results.noises[noise]))
    unit = f"σ / {scale}" if noise == "gaussian" else _UNITS.get(noise, "level")
    lines = _lines(results)
    methods = {name: row.method for rows in lines.values() for name, row in rows.items()}
    styles = dict(zip(methods, method_styles(list(methods.values()))))
    width = {1: 4.8, 2: 2.5, 4: 2.15, 5: 1.7}.get(len(lines), 2.85)
    figure, panels = panel_grid(len(lines), width, 2.3, sharex=True, sharey=True)
    for axes, (title, rows) in zip(panels, lines.items()):
        axes.axhline(chance, color=GREY, ls=":", lw=1)
        for name, row in reversed(rows.items()):
            band = row["accuracy_low"][at], row["accuracy_high"][at]
            axes.fill_between(levels, *band, color=styles[name]["color"], alpha=0.13, lw=0)
            axes.plot(levels, row["accuracy"][at], **styles[name])
        # A given height spares the search for one.
        axes.set_title(shortened(title, int(11 * width)), y=1)
        axes.set(ylim=(0, 1.03), yticks=np.linspace(0, 1, 5))
        axes.locator_params("x", nbins=4)
        axes.grid(axis="y")
        # Five panels are too narrow for a label each.
        if axes.get_subplotspec().is_last_row() and (len(lines) != 5 or axes is panels[2]):
            axes.set_xlabel(f"{noise} ({unit})")
        if axes.get_subplotspec().is_first_col():
            axes.set_ylabel("accuracy (%)")
    percent_axis(panels[0].yaxis)
    legend_below(figure, styles)
    caption = (
        "Higher and flatter is better. Bands are 95% intervals, and the dotted line is chance."
        + cut_remark(sum(map(len, lines.values())), len(results.ranked), "rows")
    )
    several = len(results.noises) > 1
    file = "noise" + f"-{list(results.noises).index(noise) + 1}" * several
    return Chart(file, "Accuracy against noise" + f": {noise}" * several, caption, figure)


def _lines(results: Results) -> dict[str, dict[str, Result]]:
    """Rows by their panel's title and their name in the legend."""
    if 1 < len(results.ranked) == len(results.features) <= _MOST_LINES:
        return {"": {results.name(row): row for row in results.ranked}}
    features = results.features[:_MOST_PANELS]
    methods = best_methods(results, features, _MOST_LINES)
    lines: dict[str, dict[str, Result]] = {}
    for row in results.ranked:
        if row.features in features and row.method in methods:
            lines.setdefault(row.features * (features != ["raw"]), {})[row.method] = row
    return lines
