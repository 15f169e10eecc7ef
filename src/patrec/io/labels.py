"""The column that holds the classes."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import median

import numpy as np

from patrec.arrays import Names
from patrec.datasets.dataset import Request
from patrec.errors import InputError, at, listing
from patrec.io.naming import check_names
from patrec.samples import Note, Samples
from patrec.samples.cells import Cells
from patrec.samples.columns import Reader
from patrec.samples.numbers import is_failure, is_missing, is_number
from patrec.samples.spelling import as_integer, folded, spelt_alike

_LABEL = re.compile(r"(?i)[\s_]*(labels?|class(es)?|targets?)[\s_.]*")
_FRACTION = re.compile(r"[.,]\d*[1-9]")
# Among classes that are words, these could be one more.
_WORDS = ("none", "missing", "-", "--")


def names_the_label(heading: str) -> bool:
    return bool(_LABEL.fullmatch(heading))


def likely_label(columns: Mapping[str, Cells], taken: Collection[str | None]) -> str | None:
    """The column that is named so, or else the last; None if its cells are no classes."""
    free = [name for name in columns if name not in taken]
    label = next((name for name in free if names_the_label(name)), free[-1] if free else None)
    if label is None:
        return None
    classes = set(map(folded, columns[label].different[0]))
    return (
        None
        if any(map(_is_fraction, classes)) or 2 * len(classes) > max(len(columns[label]), 4)
        else label
    )


def read_labels(name: str, cells: Cells, reader: Reader, request: Request) -> Names:
    """Empty where a row has none. A test set's are spelt as the training set's."""
    known = request.schema.classes
    remark = f"Spellings taken as one in the column '{name}'"
    texts, places = spelt_alike(cells, remark, reader.notes, known)
    if not any(_is_fraction(as_integer(text)) for text in texts):
        texts = [text if text in known else as_integer(text) for text in texts]
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(places).tolist()):
        counts[text] += count
    gaps = _gaps(counts, known)
    reader.note("Labels taken to mean that a row has none", sorted(gaps - {""}))
    labels = np.array(["" if text in gaps else text for text in texts]).take(places)
    with at(f"{reader.place}, the column '{name}'"):
        if gaps:
            _check_runs(labels)
        if request.labels == "guess":
            check_classes({text: counts[text] for text in counts if text not in gaps}, bool(known))
    return labels


def labelled_rows(data: Samples) -> Samples:
    if data.labels is None or not (gaps := data.labels == "").any():
        return data
    data.notes.append(Note("Rows left out because they have no label", data.names[gaps].tolist()))
    return data.take(np.flatnonzero(~gaps))


def check_classes(counts: Mapping[str, int], is_test: bool = False) -> None:
    """Refuse names that are patrec's own answers, and numbers that are a measurement."""
    check_names(counts)
    if is_test or len(counts) < 5 or not all(map(is_number, counts)):
        return
    lone = sum(count == 1 for count in counts.values()) / len(counts)
    if any(_is_fraction(as_integer(name)) for name in counts):
        measured = len(counts) > 30 or lone > 0.25
    else:
        # Classes that are numbered leave few numbers out, even with one sample each.
        numbers = [float(name) for name in counts if name.lstrip("-").isdecimal()] or [0]
        spread = max(numbers) - min(numbers) + 1 > 1.1 * len(counts)
        uneven = min(counts.values()) == 1 and max(counts.values()) > 3
        measured = len(counts) > 10 and spread and (lone > 0.25 or (uneven and len(counts) > 30))
    if measured:
        raise InputError(
            f"its {len(counts):,} different numbers ({listing(counts, 3)}) are a continuous "
            "measurement, not classes. Name another `label`, or cut the values into a few ranges. "
            "If each number really is a class, put a letter before it."
        )


def _is_fraction(text: str) -> bool:
    return bool(_FRACTION.search(text)) and is_number(text)


def _gaps(counts: Mapping[str, int], known: Sequence[str]) -> set[str]:
    """The labels that mean "not known". One that is as common as a class is a class."""
    marks = {text for text in counts if is_missing(text) and text not in known}
    real = {text: count for text, count in counts.items() if text not in marks}
    numbered, signs = all(map(is_number, real)), any(not re.search(r"\w", text) for text in real)

    def is_gap(text: str) -> bool:
        if not text or is_failure(text) or (text == "?" and not signs):
            return True
        rare = 10 * counts[text] <= sum(counts.values()) and 2 * counts[text] < median(
            real.values()
        )
        return rare and (numbered or text.lower() not in _WORDS)

    return set(filter(is_gap, marks)) if len(real) + len(known) > 1 and real else marks & {"", "?"}


def _check_runs(labels: Names) -> None:
    """Merged cells that were saved as text leave a label at the head of each run."""
    filled = np.flatnonzero(labels != "")
    if len(filled) > 1 and filled[0] == 0 and np.diff([*filled, len(labels)]).min() > 1:
        raise InputError(
            f"only {len(filled):,} of {len(labels):,} rows have a label, each followed by empty "
            "cells, as merged cells are exported. Fill the labels down, or use the .xlsx file."
        )
