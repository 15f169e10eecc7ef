"""The tree of nested regions and holes (Gonzalez & Woods, chapter 11)."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field
from scipy.optimize import linear_sum_assignment

from patrec.arrays import Array, Flags, Image, Matrix
from patrec.features.base import ImageDescriptor, Matcher
from patrec.imaging import Shapes, as_masks

MOST_NODES = 64

# A node is the sorted tuple of its children, so equal trees are equal tuples.
Tree = tuple["Tree", ...]


@dataclass(eq=False, repr=False)
class RegionTree(ImageDescriptor, Matcher):
    """Parts, their holes, the parts in those, and so on. The distance counts added and lost ones.

    A description lists the nodes' depths in preorder, and ends in zeros: 1, 2, 2 is an 8.
    """

    smallest: Annotated[
        float,
        Field(ge=0, le=1, description="Ignore parts and holes below this share of the largest."),
    ] = 0.01

    def _describe(self, shapes: Shapes) -> Matrix:
        found = np.zeros((len(shapes.fill), MOST_NODES), np.float32)
        for row, mask in zip(found, as_masks(shapes.fill)):
            depths = _depths(_tree(mask, self.smallest))
            row[: len(depths) or None] = depths or np.nan
        return found

    def _distances(self, A: Array, B: Array, needed: Flags) -> Matrix:
        # Most shapes share a few trees.
        (ours, rows), (theirs, columns) = _different_trees(A), _different_trees(B)
        table = np.array([[tree_distance(a, b) for b in theirs] for a in ours], np.float32)
        return table[rows][:, columns]


@lru_cache(1 << 16)
def tree_distance(one: Tree, other: Tree) -> int:
    """The fewest leaves to add and remove, one at a time (Selkow 1977, for unordered children)."""
    ours, theirs = Counter(one), Counter(other)
    left, right = list((ours - theirs).elements()), list((theirs - ours).elements())
    sizes = [1 + len(_depths(child)) for child in left + right]
    if not left or not right:
        return sum(sizes)
    apart = np.add.outer(sizes[: len(left)], sizes[len(left) :])
    savings = apart - [[tree_distance(a, b) for b in right] for a in left]
    return int(sum(sizes) - savings[linear_sum_assignment(savings, maximize=True)].sum())


def _tree(mask: Image, smallest: float) -> Tree:
    borders, links = cv2.findContours(mask, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    if len(borders) < 2:
        return ((),) * len(borders)
    areas = np.array([cv2.contourArea(border) for border in borders])
    kept = np.argsort(-areas, kind="stable")[:MOST_NODES]
    children = defaultdict(list)
    for node in kept[areas[kept] >= smallest * areas.max()].tolist():
        children[int(links[0, node, 3])].append(node)

    def grown(node: int) -> Tree:
        return tuple(sorted(map(grown, children[node])))

    return grown(-1)


def _depths(tree: Tree, depth: int = 1) -> list[int]:
    return [each for child in tree for each in (depth, *_depths(child, depth + 1))]


def _different_trees(descriptions: Array) -> tuple[list[Tree], list[int]]:
    """The trees, and each description's position among them."""
    positions: dict[bytes, int] = {}
    rows = np.nan_to_num(descriptions).astype(np.uint8)
    codes = [positions.setdefault(row.tobytes().rstrip(b"\0"), len(positions)) for row in rows]
    return [_parsed(depths) for depths in positions], codes


def _parsed(depths: bytes, depth: int = 1) -> Tree:
    return tuple(_parsed(below, depth + 1) for below in depths.split(bytes([depth]))[1:])
