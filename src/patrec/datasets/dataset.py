"""What a data source gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from patrec.arrays import Flags, Indices, Matrix, Names, Vector
from patrec.errors import InputError, listing

Kind = Literal["images", "table", "signals"]

_PER_SAMPLE = ("labels", "samples", "groups", "degrees", "held_out")


@dataclass
class Column:
    """A table's column. A text column's values are positions in `categories`, or -1."""

    name: str
    categories: list[str] | None = None


@dataclass
class Note:
    """Something about the data that their owner should know, with the samples concerned."""

    text: str
    items: list[str] = field(default_factory=list)
    warning: bool = True

    def __str__(self) -> str:
        return f"{self.text}: {listing(self.items, 12)}" if self.items else self.text


@dataclass
class Dataset:
    kind: Kind
    # A sequence of images, or a float matrix with a row a sample and NaN for a missing value.
    values: Any
    labels: Names | None = None
    # By default the rows' numbers from 1.
    samples: Names = field(default_factory=lambda: np.empty(0, str))
    # Samples with one group name stay on one side of every split.
    groups: Names | None = None
    # How far each sample belongs to its label, from 0 to 1, where the teacher was unsure.
    degrees: Vector | None = None
    columns: list[Column] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    # Marks the samples of a separate test set.
    held_out: Flags | None = None

    def __post_init__(self) -> None:
        if not len(self.samples):
            self.samples = row_numbers(len(self.values))
        self.samples = np.asarray(self.samples, str)
        self.labels = None if self.labels is None else np.asarray(self.labels, str)
        self.groups = None if self.groups is None else np.asarray(self.groups, str)
        if self.kind == "table" and not self.columns:
            self.columns = [Column(f"x{n}") for n in range(1, np.shape(self.values)[1] + 1)]

    def __len__(self) -> int:
        return len(self.samples)

    def take(self, rows: Indices, values: Any = None) -> Self:
        """These rows alone. Pass their `values` unless the data's are a matrix."""
        columns = {name: getattr(self, name) for name in _PER_SAMPLE}
        taken: dict[str, Any] = {k: None if v is None else v[rows] for k, v in columns.items()}
        return replace(self, values=self.values[rows] if values is None else values, **taken)

    def group_codes(self) -> Indices:
        groups = np.arange(len(self)) if self.groups is None else self.groups
        return np.unique(groups, return_inverse=True)[1]

    def specimen_codes(self) -> Indices:
        """Numbers the independent objects. Images count their specimens within each class."""
        codes = self.group_codes()
        if self.kind != "images" or self.labels is None:
            return codes
        classes, labels = np.unique(self.labels, return_inverse=True)
        return np.unique(codes * len(classes) + labels, return_inverse=True)[1]


@dataclass(frozen=True)
class Request:
    """What an experiment asks of a source, beyond the source's own options."""

    seed: int = 0
    # `guess`: a table's label may go unnamed. `named`: it has one only if named. `none`: new data.
    labels: Literal["guess", "named", "none"] = "guess"
    # The training table's columns, which a test table must match by name.
    columns: Sequence[Column] = ()


class Source:
    """A dataclass of options that loads a `Dataset`.

    An option of type `Path` is relative to the config, and a change under it reloads the data.
    """

    @property
    def kind(self) -> Kind:
        raise NotImplementedError

    def load(self, request: Request | None = None) -> Dataset:
        return self._load(request or Request())

    def _load(self, request: Request) -> Dataset:
        raise NotImplementedError


def as_rows(signals: Any) -> Matrix:
    """From a list of signals, or anything shaped (n, length)."""
    if len(getattr(signals, "shape", ())) == 2:
        return np.asarray(signals, float)
    if not len(signals) or any(np.ndim(signal) != 1 for signal in signals):
        raise InputError("pass a list of signals, or an array of shape (n, length).")
    width = max(map(len, signals))
    return np.vstack([padded(np.asarray(signal, float)[None], width) for signal in signals])


def padded(signals: Matrix, width: int) -> Matrix:
    """At least this wide. A signal that is shorter than its row ends in NaN."""
    missing = width - signals.shape[1]
    return (
        np.pad(signals, ((0, 0), (0, missing)), constant_values=np.nan) if missing > 0 else signals
    )


def row_numbers(count: int) -> Names:
    """As text. Writing the digits directly is several times quicker than NumPy's conversion."""
    width = len(str(count))
    letters = np.zeros((count, width), np.uint32)
    for length in range(1, width + 1):
        first = 10 ** (length - 1)
        numbers = np.arange(first, min(10 * first, count + 1), dtype=np.uint32)
        for place in reversed(range(length)):
            numbers, digits = np.divmod(numbers, np.uint32(10))
            letters[first - 1 : 10 * first - 1, place] = digits + ord("0")
    return letters.view(f"U{width}").ravel()
