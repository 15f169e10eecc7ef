"""Preparing vectors: filling gaps, encoding text, selecting and scaling."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.learning.inputs import Part

Scale = Literal["auto", "standard", "none"]

_MOST_CATEGORIES = 200


@dataclass
class Encoding:
    """Makes a table numeric: the median for a gap, and a 0/1 column for each common category."""

    numeric: Indices
    medians: Vector
    # The text column and the category code behind each 0/1 column.
    text: Indices
    categories: Vector

    @classmethod
    def fit(cls, part: Part) -> Self:
        is_text = np.array([column.categories is not None for column in part.columns])
        text, categories = [], []
        for column in np.flatnonzero(is_text):
            values = part.values[:, column]
            codes, counts = np.unique(values[values >= 0], return_counts=True)
            common = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
            # A column that never repeats a value names its rows, and says nothing of new ones.
            if len(codes) < len(values) or len(values) < 8:
                categories += sorted(codes[common])
                text += [column] * len(common)
        numeric = np.flatnonzero(~is_text)
        medians = np.array([_median(part.values[:, column].copy()) for column in numeric])
        return cls(numeric, medians, np.array(text, int), np.array(categories))

    def apply(self, values: Matrix) -> Matrix:
        numbers = values if len(self.numeric) == values.shape[1] else values[:, self.numeric]
        if (gaps := np.isnan(numbers)).any():
            numbers = np.where(gaps, self.medians, numbers)
        if not len(self.text):
            return numbers
        return np.hstack([numbers, values[:, self.text] == self.categories])


@dataclass
class VectorPreparation:
    encoding: Encoding | None
    kept: Indices
    centre: Vector
    spread: Vector

    @classmethod
    def fit(cls, part: Part, labels: Indices | None, scale: Scale, select: int | None) -> Self:
        encoding = Encoding.fit(part) if part.columns else None
        X = encoding.apply(part.values) if encoding else np.asarray(part.values, float)
        kept = np.arange(X.shape[1])
        if select is not None and labels is not None:
            kept = np.sort(np.argsort(-fisher_ratios(X, labels), kind="stable")[:select])
            X = X[:, kept]
        if scale == "none":
            return cls(encoding, kept, np.zeros(len(kept)), np.ones(len(kept)))
        means, deviations = _moments(X)
        spread = _spreads(deviations, len(X), 1.0 if scale == "standard" else part.evening)
        if scale == "auto" and encoding:
            # A rare category would be blown up by its tiny deviation.
            spread[kept >= len(encoding.numeric)] = 1.0
        return cls(encoding, kept, means, spread)

    def apply(self, values: Matrix) -> Matrix:
        X = self.encoding.apply(values) if self.encoding else values
        X = (X if len(self.kept) == X.shape[1] else X[:, self.kept]) - self.centre
        X /= self.spread
        return X


def fisher_ratios(X: Matrix, labels: Indices) -> Vector:
    """Each column's variance between the classes over its variance within them."""
    members = np.unique(labels)[:, None] == labels
    means = members @ X / members.sum(axis=1, keepdims=True)
    within = np.mean((X - members.T @ means) ** 2, axis=0)
    total = _moments(X)[1] ** 2
    return np.where(total > 0, (total - within) / (within + 1e-12 * total + 1e-300), 0)


def _median(column: Vector) -> float:
    """Of the known values, or 0. One partition is several times quicker than `np.median`'s two."""
    if not len(known := column[~np.isnan(column)]):
        return 0.0
    known.partition(half := len(known) // 2)
    return float(known[half] + known[: len(known) - half].max()) / 2


def _moments(X: Matrix) -> tuple[Vector, Vector]:
    """The means and the deviations. A deviation that is only rounding error is 0."""
    means = np.einsum("ij->j", X) / len(X)
    # A second look at the mean keeps the rounding of a long sum from passing for spread.
    offsets = X - means
    drift = np.einsum("ij->j", offsets) / len(X)
    variances = np.einsum("ij,ij->j", offsets, offsets) / len(X) - drift**2
    deviations = np.sqrt(np.maximum(variances, 0))
    return means + drift, deviations * (deviations > 1e-12 * abs(means))


def _spreads(deviations: Vector, samples: int, evening: float) -> Vector:
    """Divisors that leave a mean variance of 1: the deviations to the power `evening`."""
    varies = deviations > 0
    if not varies.any():
        return np.ones(len(deviations))
    if evening == 1:
        return np.where(varies, deviations, 1.0)
    # Few samples make some deviations small by chance; the floor keeps those from blowing up.
    floor = np.mean(deviations**2) / samples
    spread = (deviations**2 + floor) ** (evening / 2)
    return spread * np.sqrt(np.mean((deviations / spread) ** 2))
