"""Gathering related samples into groups, one kind of evidence after another."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from patrec.arrays import Array, Indices, Matrix
from patrec.distances import connected
from patrec.leakage.candidates import Candidate, candidates
from patrec.leakage.copies import near_copies
from patrec.leakage.identifiers import is_clock, is_count, is_identifier
from patrec.leakage.likeness import aspects, beside, means
from patrec.leakage.order import blocks
from patrec.leakage.specimens import NESTED, Gathering, likeness, likeness_needed, with_strays
from patrec.samples import Column, Note, Samples

_MOST_JUDGED = 5000
# Columns that are tried as a clock or a device.
_MOST_KEYS = 100


class Precaution(Note):
    """Something that was done unasked, to keep a score honest."""


def joined(*groupings: Indices) -> Indices:
    """Numbers the groups that a chain through any of the groupings links."""
    pairs = []
    for codes in groupings:
        _, first, places = np.unique(codes, return_index=True, return_inverse=True)
        pairs.append(np.column_stack([np.arange(len(codes)), first[places]]))
    return connected(len(groupings[0]), np.concatenate(pairs))


class Relations:
    """Each step sees what is already grouped as one sample, so no evidence counts twice."""

    def __init__(self, data: Samples) -> None:
        self.data, self.groups, self._aspects = data, data.group_codes, aspects(data)
        self._first = representatives(data, self.groups)
        self._has_specimens = False
        self.notes: list[Note] = []

    def find_specimens(self) -> None:
        by_hint = sorted(candidates(self.data), key=lambda each: (each.named, each.numbered))
        left = list({each.codes.tobytes(): each for each in by_hint}.values())
        while found := [(merit, at) for at, c in enumerate(left) if (merit := self._merit(c))]:
            (*_, share), at = max(found)
            best, self._has_specimens = left.pop(at), True
            dropped = best.column and (best.measurements is None or is_count(best.measurements))
            if dropped:
                self.data = without_columns(self.data, [best.column])
                self._aspects = aspects(self.data)
            self._join(with_strays(best.codes, self._aspects[-1], self.data.codes))
            remedy = ". If it is a category, `keep` it" * bool(dropped and not best.named)
            why = f"they explain {share:.0%} of the variance within the classes"
            self._note(
                f"Samples were kept together by {best.source}, as {len(self._first):,} "
                f"specimens: {why if share > 0 else 'that is what the names suggest'}{remedy}"
            )

    def find_returning(self) -> None:
        """Specimens with one row in the training file, and another in the test file."""
        data = self.data
        if data.held_out is None:
            return
        unused = {column.name for column in data.columns if not column.used}
        for each in (c for c in candidates(data) if c.column in unused):
            shared = np.intersect1d(each.codes[data.held_out], each.codes[~data.held_out])
            rows = np.flatnonzero(known := np.isin(each.codes, shared[shared >= 0]))
            codes = np.where(known, each.codes, -1 - self.groups)
            if joined(self.groups, codes).max() == self.groups.max():
                continue
            if max(likeness(X[rows], codes[rows], data.codes[rows]) for X in self._aspects) > 0.2:
                self._join(codes)
                self._note(f"Test samples were matched to training samples by {each.source}")

    def find_copies(self) -> None:
        codes = near_copies(self._aspects[0], self.data.codes, loose=not self._has_specimens)
        if codes is None or (groups := joined(self.groups, codes)).max() == self.groups.max():
            return
        if Gathering.of(groups, self.data.codes).can_be_split:
            order = np.argsort(codes, kind="stable")
            sets = np.split(self.data.names[order], np.flatnonzero(np.diff(codes[order])) + 1)
            self._join(codes)
            listed = sorted(" ≈ ".join(each) for each in sets if len(each) > 1)
            self._note("Near-copies were kept together", listed)

    def find_blocks(self) -> None:
        # Groups that span classes are no stretches of time.
        if self._has_specimens and Gathering.of(self.groups, self.data.codes).purity < NESTED:
            return
        first, usual = self._first, np.hstack([self._of_groups(each) for each in self._aspects])
        for source, times, column in _orders(self.data):
            X = self._of_groups(aspects(self.data, column)[0]) if column else usual
            order = np.argsort(times[first], kind="stable")
            labels, some = self.data.codes[first[order]], slice(4 * _MOST_JUDGED)
            if blocks(X[order[some]], labels[some]) and (found := blocks(X[order], labels)):
                self.data = without_columns(self.data, [column])
                codes = -1 - np.arange(len(self.data))
                codes[first[order]] = found.codes
                self._join(codes)
                self._note(
                    f"Neighbours in {source} are alike (correlation {found.correlation:.2f}), so "
                    f"they were kept together in {len(self._first):,} blocks"
                )
                if len(found.confounded):
                    self._note(
                        "The values drift, and these classes were each recorded in one stretch, so "
                        "the score may come from the drift alone. Record them again at other times",
                        [self.data.classes[label] for label in found.confounded],
                    )
                return

    def _merit(self, candidate: Candidate) -> tuple[bool, bool, bool, float] | None:
        """None for no specimen. What is surely one ranks above what may be a measurement."""
        known = np.flatnonzero(candidate.codes[self._first] >= 0)
        if len(known) < 0.5 * len(self._first):
            return None
        rows = self._first[known]
        gathering = Gathering.of(candidate.codes[rows], self.data.codes[rows])
        needed = likeness_needed(candidate, gathering, len(known))
        if needed is None or (needed == 0 and self._has_specimens):
            return None
        if (share := self._likeness(candidate, known)) < needed:
            return None
        codes = np.where(candidate.codes < 0, -1 - self.groups, candidate.codes)
        if not Gathering.of(joined(self.groups, codes), self.data.codes).can_be_split:
            return None
        return gathering.purity > NESTED, candidate.named, candidate.measurements is None, share

    def _likeness(self, candidate: Candidate, known: Indices) -> float:
        """Among these of the groups so far; in large data, among some of its own groups."""
        codes = candidate.codes[self._first[known]]
        known = known[codes <= max(30, codes.max() * _MOST_JUDGED / len(known))]
        rows = self._first[known := known[:: 1 + len(known) // (2 * _MOST_JUDGED)]]
        if (values := candidate.measurements) is None:
            whole = aspects(self.data, candidate.column) if candidate.column else self._aspects
            own = [self._of_groups(X)[known] for X in whole]
        else:
            # Rows with one value of a measurement are alike, but so are those with the next.
            own = [beside(X[rows], values[rows]) for X in self._aspects]
        return max(likeness(X, candidate.codes[rows], self.data.codes[rows]) for X in own)

    def _of_groups(self, X: Matrix) -> Matrix:
        """A row for each of `_first`."""
        return X if len(self._first) == len(X) else means(X, self.groups)[self.groups[self._first]]

    def _join(self, codes: Indices) -> None:
        self.groups = joined(self.groups, codes)
        self._first = representatives(self.data, self.groups)

    def _note(self, text: str, items: list[str] | None = None) -> None:
        self.notes.append(Precaution(text, items or []))


def representatives(data: Samples, groups: Indices) -> Indices:
    """A sample of each group, apart from a separate test set's, which are no evidence."""
    first = np.sort(np.unique(groups, return_index=True)[1])
    return first if data.held_out is None else first[~data.held_out[first]]


def with_groups(data: Samples, codes: Indices) -> Samples:
    """Named so that they keep their order, and with it the deal of the folds."""
    return replace(data, groups=np.char.zfill(codes.astype(str), len(str(len(codes)))))


def without_columns(data: Samples, names: list[str]) -> Samples:
    columns = [replace(c, used=False) if c.name in names else c for c in data.columns]
    return replace(data, columns=columns)


def _orders(data: Samples) -> Iterator[tuple[str, Array, str]]:
    """What may put the samples in the order of time, the likeliest first.

    Each comes with the feature that then only tells the time, if there is one.
    """
    for name, cells in sorted(data.context.items(), key=lambda item: item[1].dtype.kind != "M"):
        kind = cells.dtype.kind
        if kind == "M" or (kind == "f" and is_identifier(Column(name), cells)):
            yield f"the order of '{name}'", cells, ""
    free = [(c, data.values[:, at]) for at, c in enumerate(data.columns) if not c.kept]
    for column, values in free[:_MOST_KEYS]:
        if column.used and column.categories is None and is_clock(values):
            yield f"the order of '{column.name}'", values, column.name
    if np.char.isdigit(data.names[:100]).all():
        yield "the order of the rows", np.arange(len(data)), ""
    else:
        padded = [re.sub(r"\d+", lambda number: number[0].zfill(20), name) for name in data.names]
        for names in ([name.rpartition("/")[2] for name in padded], padded):
            yield "the order of the file names", np.array(names), ""
    for column, values in free[:_MOST_KEYS]:
        if _takes_turns(values[:200]):
            yield f"the rows of each '{column.name}'", values, ""


def _takes_turns(values: Array) -> bool:
    """As a logger's devices do, which each write a row in turn."""
    if not 1 < (count := len(np.unique(values))) <= len(values) / 10:
        return False
    changes, returns = values[1:] != values[:-1], values[count:] == values[:-count]
    return bool(changes.mean() > 0.9 and returns.mean() > 0.5)
