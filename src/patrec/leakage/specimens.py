"""Judging whether a candidate gathers the samples of one specimen, or is an ordinary category."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc

from patrec.arrays import Indices, Matrix
from patrec.distances import nearest
from patrec.leakage.candidates import Candidate
from patrec.leakage.identifiers import is_count
from patrec.leakage.likeness import centred

# Many candidates are tried, so chance must seldom pass for likeness.
_SIGNIFICANCE = 1e-4
# With fewer values than this, a column is more likely a category than a list of specimens.
_MANY = 10
_FEWEST = 4
# A code that is shared by more rows than this may well be a category.
_FEW_ROWS = 12
# From this purity on, each group is taken to lie within a class.
NESTED = 0.75


@dataclass
class Gathering:
    """How a candidate's groups lie among the classes."""

    count: int
    # The share of the samples that are not alone in their group.
    gathered: float
    # How often two samples of a group have one class: from 0 as by chance, to 1 for always.
    purity: float
    groups_a_class: float
    largest: float

    @classmethod
    def of(cls, codes: Indices, labels: Indices) -> "Gathering":
        """Every sample has a code."""
        sizes, width = np.bincount(codes), labels.max() + 1
        cells, counts = np.unique(codes * width + labels, return_counts=True)
        groups, classes = np.divmod(cells, width)
        gathered = sizes[sizes > 1].sum()
        agreeing = np.sum(counts * (counts - 1) / np.maximum(sizes[groups] - 1, 1)) / max(
            gathered, 1
        )
        chance = np.sum((np.bincount(labels) / len(labels)) ** 2)
        return cls(
            int(np.count_nonzero(sizes)),
            gathered / len(codes),
            (agreeing - chance) / max(1 - chance, 1e-9),
            float(np.median(np.unique(classes, return_counts=True)[1])),
            sizes.max() / len(codes),
        )

    @property
    def can_be_split(self) -> bool:
        return self.count >= _FEWEST and self.groups_a_class >= 2 and self.largest <= 0.4


def likeness_needed(candidate: Candidate, found: Gathering, samples: int) -> float | None:
    """The least likeness that makes it a specimen: 0 for none at all, and None if none will do."""
    if not found.can_be_split or found.gathered < 0.2:
        return None
    many, small = found.count >= _MANY, samples / found.count <= _FEW_ROWS
    if (values := candidate.measurements) is not None:
        # It may as well be a measurement, such as an age.
        if found.gathered < 0.8:
            return None
        if found.purity > 0.95:
            return 0.2 if many or is_count(values) else None
        # Specimens are often numbered anew in each class.
        return None if found.purity >= 0.1 else 0.3 if is_count(values) else 0.8 if many else None
    if found.purity > NESTED:
        # A specimen has one class. So has many a category, but its rows are not otherwise alike.
        if candidate.named or (candidate.numbered and many and small):
            return 0.0
        return 0.05 if many or candidate.numbered else 0.25
    if candidate.named:
        return 0.0 if many and found.purity < 0.1 else 0.2
    # A speaker says every word, so tells nothing of the class. A category that does is a feature.
    if found.purity < 0.1:
        return 0.3 if candidate.numbered else 0.5 if many else None
    return 0.8 if many else None


def likeness(X: Matrix, codes: Indices, labels: Indices) -> float:
    """The share of the variance within the classes that the groups explain; 0 if chance could."""
    # A lone sample, or a group that is its whole class, shows nothing, and may vary otherwise.
    cells = codes * (labels.max() + 1) + labels
    rows = (_company(codes) > 1) & (_company(cells) < _company(labels))
    if not rows.any():
        return 0.0
    X, codes, labels, cells = X[rows], codes[rows], labels[rows], cells[rows]
    within = centred(X, labels)
    total, freedom = np.sum(within**2, axis=0), len(X) - len(np.unique(labels))
    if not (varies := total > 1e-12 * total.max(initial=0)).any():
        return 0.0
    found = [0.0]
    # A group may shift each class in its own way, or all of them alike.
    for groups, left in (
        (cells, len(X) - len(np.unique(cells))),
        (codes, freedom - len(np.unique(codes)) + 1),
    ):
        if 0 < left < freedom:
            rest = np.sum(centred(within, groups) ** 2, axis=0)[varies] + 1e-12 * total[varies]
            ratios = (total[varies] - rest).clip(0) / (freedom - left) / (rest / left)
            chances = fdtrc(freedom - left, left, ratios).clip(1e-300)
            overall = chdtrc(2 * len(chances), -2 * np.log(chances).sum())
            if min(chances.min() * len(chances), overall) < _SIGNIFICANCE:
                found.append(1 - (rest.sum() / left) / (total.sum() / freedom))
    return max(found)


def _company(codes: Indices) -> Indices:
    """For each sample, how many have its code."""
    _, places, counts = np.unique(codes, return_inverse=True, return_counts=True)
    return counts[places]


def with_strays(codes: Indices, X: Matrix, labels: Indices) -> Indices:
    """A sample whose entry is empty, or one of a few mistyped, joins the classmate most like it.

    On its own it would be tested against its specimen's other samples.
    """
    alone = np.bincount(codes + 1)[codes + 1] == 1
    strays = (codes < 0) | (alone & (alone.mean() < 0.2))
    codes = np.where(codes < 0, codes.max() + 1 + np.arange(len(codes)), codes)
    for label in np.unique(labels[strays]) if X.shape[1] else ():
        own, others = (np.flatnonzero((labels == label) & each) for each in (strays, ~strays))
        if len(others):
            codes[own] = codes[others[nearest(X[own], X[others], 1)[1][:, 0]]]
    return codes
