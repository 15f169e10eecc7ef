"""Figures of what a clusterer builds on its way. Each takes diagnostics by the methods' names."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from patrec.arrays import Array, Names
from patrec.report.blocks import Chart
from patrec.report.style import GREY, class_colour, class_marker, new_figure, shortened

Diagnostics = dict[str, dict[str, Array]]


def dendrograms(diagnostics: Diagnostics, samples: Names) -> Chart:
    figure, panels = new_figure(9.5, 2.6 * len(diagnostics), rows=len(diagnostics))
    for plot, (name, own) in zip(panels, diagnostics.items()):
        order = _draw_tree(plot, own["tree"], own["leaf_clusters"].tolist())
        names = [
            shortened(samples[sample], 14) if size == 1 else f"({size})"
            for size, sample in zip(own["leaf_sizes"][order], own["leaf_samples"][order])
        ]
        plot.set_xticks(range(len(order)), names, rotation=90, fontsize=7.5)
        plot.set(title=shortened(name, 70), ylabel="height")
    caption = (
        "The last merges, at their heights; grey ones join different clusters. A leaf is a sample, "
        "or in brackets the size of a branch."
    )
    return Chart("dendrogram", "Dendrogram", caption, figure)


def _draw_tree(plot: Axes, tree: Array, clusters: list[int]) -> list[int]:
    """Returns the leaves from left to right."""
    pairs, leaves = tree[:, :2].astype(int), [[leaf] for leaf in range(len(clusters))]
    for left, right in pairs:
        leaves.append(leaves[left] + leaves[right])
    places = [(x, 0.0) for x in np.argsort(leaves[-1])]
    brackets = []
    for (left, right), height in zip(pairs, tree[:, 2]):
        (x1, y1), (x2, y2) = places[left], places[right]
        brackets.append([(x1, y1), (x1, height), (x2, height), (x2, y2)])
        places.append(((x1 + x2) / 2, height))
        clusters.append(clusters[left] if clusters[left] == clusters[right] else -1)
    colours = [class_colour(cluster) for cluster in clusters]
    plot.add_collection(LineCollection(brackets, colors=colours[len(tree) + 1 :], lw=1.3))
    feet = np.array(places[: len(tree) + 1])
    plot.scatter(*feet.T, s=14, c=colours[: len(feet)], clip_on=False, zorder=3)
    plot.set(xlim=(-1, len(feet)), ylim=(0, 1.05 * tree[:, 2].max() or 1))
    return leaves[-1]


def reachability(diagnostics: Diagnostics) -> Chart:
    figure, panels = new_figure(9.5, 2.3 * len(diagnostics), rows=len(diagnostics))
    for plot, (name, own) in zip(panels, diagnostics.items()):
        reach, starts, clusters = (own[f"reach{key}"] for key in ("", "_starts", "_clusters"))
        top = 1.1 * reach[np.isfinite(reach)].max(initial=0) or 1
        for cluster in np.unique(clusters):
            heights = np.where(clusters == cluster, np.minimum(reach, top), 0)
            plot.stairs(heights, starts, fill=True, color=class_colour(cluster), lw=0)
        plot.set(title=shortened(name, 70), ylabel="reachability", ylim=(0, top))
        plot.set_xlim(0, starts[-1])
    panels[-1].set_xlabel("samples, in the order visited")
    caption = "Each valley is a dense group, coloured by its cluster; grey is noise."
    return Chart("reachability", "Reachability", caption, figure)


def u_matrices(diagnostics: Diagnostics) -> Chart:
    columns = min(len(diagnostics), 2)
    rows = -(-len(diagnostics) // columns)
    figure, panels = new_figure(4.7 * columns, 3.7 * rows, columns, rows)
    for plot, (name, own) in zip(panels, diagnostics.items()):
        places, hits, clusters = (own[f"node_{k}"] for k in ("positions", "hits", "clusters"))
        sides = 6 if (places % 1).any() else 4
        turns = np.pi * (2 * np.arange(sides) + 1) / sides
        corners = np.column_stack([np.cos(turns), np.sin(turns)]) / 2 / np.cos(np.pi / sides)
        tiles = PolyCollection(
            list(places[:, None] + corners),
            array=own["u_matrix"],
            cmap="Greys",
            ec=GREY,
            lw=0.3,
        )
        plot.add_collection(tiles)
        areas = 7000 / len(hits) * (0.12 + 0.88 * hits / hits.max())
        for cluster in np.unique(clusters[clusters >= 0]):
            members = clusters == cluster
            style = {"c": class_colour(cluster), "marker": class_marker(cluster)}
            plot.scatter(*places[members].T, s=areas[members], ec="white", lw=0.6, **style)
        plot.set(title=shortened(name, 45), aspect="equal")
        figure.colorbar(tiles, ax=plot, shrink=0.7, label="distance to neighbouring nodes")
    for plot in panels:
        plot.set_axis_off()
    caption = (
        "Each tile is a node of the map; dark ridges lie between groups. A mark shows the node's "
        "cluster, and grows with its samples."
    )
    return Chart("u_matrix", "U-matrix", caption, figure)


def memberships(diagnostics: Diagnostics) -> Chart:
    figure, panels = new_figure(9.5, 0.4 + 1.4 * len(diagnostics), rows=len(diagnostics))
    for plot, (name, own) in zip(panels, diagnostics.items()):
        tops = own["memberships"].cumsum(axis=1)
        edges = np.linspace(0, 100, len(tops) + 1)
        for cluster in reversed(range(tops.shape[1])):
            style = {"color": class_colour(cluster), "rasterized": tops.size > 3000}
            plot.stairs(tops[:, cluster], edges, fill=True, lw=0, **style)
        plot.set(title=shortened(name, 70), ylabel="membership", xlim=(0, 100), ylim=(0, 1))
        plot.set_yticks([0, 0.5, 1])
    panels[-1].set_xlabel("samples (%), by cluster and then from the surest")
    caption = "Each sample is a column, divided among the clusters by its memberships."
    return Chart("memberships", "Memberships", caption, figure)
