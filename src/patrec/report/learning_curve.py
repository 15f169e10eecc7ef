"""Whether more specimens would help."""

import numpy as np

from patrec.report.blocks import Chart
from patrec.report.style import FAINT, INK, new_figure, percent_axis

# The mean number of training specimens a class, rising, with each draw's accuracy there.
Curve = dict[float, list[float]]


def learning_chart(curve: Curve) -> list[Chart]:
    if len(curve) < 2 or (draws := np.array(list(curve.values()))).min() == 1:
        return []
    figure, (axes,) = new_figure(4.5, 2.8)
    axes.fill_between(list(curve), draws.min(axis=1), draws.max(axis=1), color=FAINT)
    axes.plot(list(curve), draws.mean(axis=1), marker="o", color=INK, clip_on=False)
    axes.set(xlabel="training specimens a class", ylabel="accuracy (%)")
    axes.set_ylim(top=min(axes.get_ylim()[1], 1))
    axes.locator_params(nbins=5)
    axes.locator_params(axis="x", integer=True)
    percent_axis(axes.yaxis)
    caption = (
        "The selected method, trained on fewer specimens, at the lowest noise level. The band "
        "spans the draws. A line that still rises at the right end asks for more specimens."
    )
    return [Chart("learning_curve", "Learning curve", caption, figure)]


def advice(curve: Curve) -> str:
    if len(curve) < 2:
        return ""
    before, after = 100 * np.mean(list(curve.values())[-2:], axis=1)
    step = "going from {:,g} to {:,g} a class".format(*np.round(list(curve)[-2:], 1))
    if after >= 99.5:
        return "With so few errors, more specimens would mainly narrow the interval."
    if after - before >= 1:
        return f"More specimens would probably help: {step} gained {after - before:.1f} points."
    return f"More specimens may not help: {step} gained under one point."
