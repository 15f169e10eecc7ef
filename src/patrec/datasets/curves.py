"""Clusters that no straight line separates."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from patrec.arrays import Matrix, Vector
from patrec.datasets.dataset import Request, Source
from patrec.samples import Column, Table
from patrec.seeds import generator

_SIZE = (10.0, 7.5)


@dataclass
class Curves(Source):
    """A ring round a disc, two interlocked moons and a wave, on a background labelled `noise`."""

    kind = "table"

    points: Annotated[int, Field(ge=50, description="How many points in all.")] = 1500
    background: Annotated[
        float, Field(ge=0, le=0.9, description="The share of points strewn over the whole plane.")
    ] = 0.05
    width: Annotated[
        float, Field(gt=0, description="The points' deviation from their curve; the plane is 10.")
    ] = 0.1

    def _load(self, request: Request) -> Table:
        rng = generator(request.seed, "curves")
        strewn = round(self.background * self.points)
        shares = {"ring": 0.3, "disc": 0.1, "upper_moon": 0.15, "lower_moon": 0.15, "wave": 0.3}
        ends = np.rint(np.cumsum([0, *shares.values()]) * (self.points - strewn)).astype(int)
        counts = np.diff(ends)
        traced = [_trace(name, rng.random(count)) for name, count in zip(shares, counts)]
        on_curves = rng.normal(np.concatenate(traced), self.width)
        values = np.concatenate([on_curves, rng.random((strewn, 2)) * _SIZE])
        labels = np.repeat([*shares, "noise"], [*counts, strewn])
        return Table(values, labels, columns=[Column("x"), Column("y")])


def _trace(name: str, along: Vector) -> Matrix:
    """The points at these fractions of a curve's length."""
    points = {
        "ring": lambda: 2.3 + 5j + 1.8 * np.exp(2j * np.pi * along),
        # A tight spiral fills the disc evenly.
        "disc": lambda: 2.3 + 5j + 0.5 * np.sqrt(along) * np.exp(200j * along),
        "upper_moon": lambda: 6.7 + 4.9j + 1.4 * np.exp(1j * np.pi * along),
        "lower_moon": lambda: 8.1 + 5.2j + 1.4 * np.exp(-1j * np.pi * along),
        "wave": lambda: 0.5 + 9 * along + 1j * (1.3 + 0.6 * np.sin(4 * np.pi * along)),
    }[name]()
    return np.column_stack([points.real, points.imag])
