"""Samples that are rows of numbers: tables and signals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from patrec import registry
from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.errors import InputError, suggestion
from patrec.samples._lengths import as_rows, padded, stretched
from patrec.samples.base import Column, Samples, Schema
from patrec.seeds import generator
from patrec.views import Condition

if TYPE_CHECKING:
    from patrec.features.base import Descriptor


@dataclass
class Rows(Samples):
    noise_scale = "the data's σ"
    batch = 20_000

    values: Matrix

    def __post_init__(self) -> None:
        self.values = np.asarray(self.values, float)
        super().__post_init__()

    def noise_unit(self) -> Vector:
        """The deviation of the clean values, apart from a separate test set's."""
        return self._deviation(
            self.values if self.held_out is None else self.values[~self.held_out]
        )

    def disturbed(self, rows: Indices, conditions: Sequence[Condition], *seed: object) -> Self:
        values = self.values[rows]
        for each in conditions:
            noise, rng = registry.create(each.noise), generator(*seed, each.noise, each.level)
            values = noise.apply(values, each.level, self.noise_unit(), rng)
        return self.take(rows, values)

    def stored(self, file: Path, threads: int, splits: bool) -> tuple[Self, Array | None]:
        # A source that gives each row a group of its own vouches that equal rows are not copies.
        vouched = self.groups is not None and np.array_equal(self.groups, self.names)
        return self, self._hashes() if splits and not vouched else None

    def _hashes(self) -> Array | None:
        """None if the columns are so coarse that rows agree by chance."""
        values, chance = self.values.reshape(len(self), -1), len(self) ** 2 / 2
        for column in values.T:
            chance *= np.sum((np.unique(column, return_counts=True)[1] / len(self)) ** 2)
            if chance < 0.02 * len(self):
                # Adding 0 makes −0 equal to it.
                return pd.util.hash_pandas_object(pd.DataFrame(values + 0.0), index=False).values
        return None

    def _followed_by(self, other: Self) -> Matrix:
        if self.values.shape[1:-1] != other.values.shape[1:-1]:
            raise InputError("the test signals have other channels than the training signals.")
        width = max(self.values.shape[-1], other.values.shape[-1])
        return np.concatenate([padded(self.values, width), padded(other.values, width)])

    def _deviation(self, clean: Matrix) -> Vector:
        raise NotImplementedError


@dataclass
class Table(Rows):
    """`values` has a row a sample, with NaN for a missing cell and a code for a text."""

    kind, noun = "table", "row"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.columns = self.columns or [Column(f"x{n + 1}") for n in range(self.values.shape[1])]

    @property
    def plain(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.values, columns=[column.name for column in self.columns])
        for column in self.columns:
            if column.categories is not None:
                frame[column.name] = frame[column.name].map(dict(enumerate(column.categories)))
        return frame

    @classmethod
    def fits(cls, data: Any) -> bool:
        return np.ndim(data[:1]) == 2 and (hasattr(data, "shape") or len(set(map(len, data))) == 1)

    @classmethod
    def of(cls, data: Any, schema: Schema | None = None, **reading: Any) -> Self:
        frame = pd.DataFrame(data)
        unnamed = isinstance(frame.columns, pd.RangeIndex)
        frame.columns = [f"x{n + 1}" if unnamed else str(n) for n in frame.columns]
        columns = schema.columns if schema else [_column(name, frame[name]) for name in frame]
        names = [column.name for column in columns if column.used]
        if unnamed and frame.shape[1] not in (len(names), len(columns)):
            raise InputError(f"the model needs {len(names)} columns: {', '.join(names)}.")
        if unnamed:
            frame.columns = names if frame.shape[1] == len(names) else [c.name for c in columns]
        for name in names:
            if name not in frame:
                raise InputError(f"the data have no column '{name}'. {suggestion(name, frame)}")
        frame = frame.assign(**{column.name: np.nan for column in columns if not column.used})
        if all(column.used and column.categories is None for column in columns):
            return cls(frame[names].to_numpy(float, na_value=np.nan), columns=columns)
        return cls(np.column_stack([_coded(frame[c.name], c) for c in columns]), columns=columns)

    @classmethod
    def example(cls, schema: Schema) -> Self:
        return cls(np.zeros((1, len(schema.columns))), columns=schema.columns)

    def loaded(self, rows: Indices) -> tuple[Self, Array]:
        table, notes = super().loaded(rows)
        for column, values in zip(self.columns, table.values.T):
            if not column.used:
                continue
            notes[np.isnan(values)] += f"; '{column.name}' is missing"
            if column.categories is not None:
                notes[values == -1] += f"; '{column.name}' has a value that training lacked"
        noted = notes.astype(bool)
        notes[noted] = [note.removeprefix("; ") for note in notes[noted]]
        return table, notes

    def described_by(self, descriptors: Sequence["Descriptor"]) -> list[Array]:
        used = [column.used for column in self.columns]
        kept = self.values if all(used) else self.values[:, used]
        return [each.describe(self.values if each.keeps_columns else kept) for each in descriptors]

    def dimensions(self) -> dict[str, list[Array | int]]:
        return {"columns": [sum(column.used for column in self.columns)]}

    def _deviation(self, clean: Matrix) -> Vector:
        numeric = [column.used and column.categories is None for column in self.columns]
        return np.where(numeric, np.ma.masked_invalid(clean).std(axis=0).filled(0), 0)


@dataclass
class Signals(Rows):
    """`values` has the shape (n, length) or (n, channels, length). A short signal ends in NaN."""

    kind, noun = "signals", "signal"

    # Of the longest training signal, which a test signal may exceed. By default, the rows' own.
    length: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.length = self.length or self.values.shape[-1]

    @property
    def schema(self) -> Schema:
        channels = self.values.shape[1] if self.values.ndim == 3 else None
        return Schema(self.kind, length=self.length, channels=channels)

    @classmethod
    def fits(cls, data: Any) -> bool:
        return True

    @classmethod
    def of(cls, data: Any, schema: Schema | None = None, **reading: Any) -> Self:
        found = cls(as_rows(data))
        if schema is None:
            return found
        if found.schema.channels != schema.channels:
            shape = f"(n, {schema.channels}, length)" if schema.channels else "(n, length)"
            raise InputError(f"the model needs signals of shape {shape}, not {found.values.shape}.")
        return replace(found, values=padded(found.values, schema.length), length=schema.length)

    @classmethod
    def example(cls, schema: Schema) -> Self:
        shape = (1, schema.channels, schema.length) if schema.channels else (1, schema.length)
        return cls(np.resize([0.0, 1.0, 3.0], shape))

    def described_by(self, descriptors: Sequence["Descriptor"]) -> list[Array]:
        """Each channel is described on its own."""
        rows, found = self.values.reshape(-1, self.values.shape[-1]), []
        for descriptor in descriptors:
            given = stretched(rows, self.length) if descriptor.equal_lengths else rows
            described = np.array(descriptor.describe(given), float)
            if self.values.ndim == 3:
                described = described.reshape(*self.values.shape[:2], -1)
                # A recording is no use without one of its channels.
                described[np.isnan(described).all(axis=2).any(axis=1)] = np.nan
            found.append(described)
        return found

    def dimensions(self) -> dict[str, list[Array | int]]:
        channels = self.schema.channels
        return {"steps": [self.values.shape[-1]]} | ({"channels": [channels]} if channels else {})

    def _deviation(self, clean: Matrix) -> Vector:
        return np.nanstd(clean, axis=(0, -1), keepdims=True)[0]


def _column(name: str, cells: pd.Series) -> Column:
    if pd.api.types.is_numeric_dtype(cells.infer_objects()):
        return Column(name)
    return Column(name, sorted({str(cell).strip() for cell in cells.dropna()}))


def _coded(cells: pd.Series, column: Column) -> Vector:
    if column.categories is None:
        return cells.to_numpy(float, na_value=np.nan)
    codes = {text: code for code, text in enumerate(column.categories)}
    return np.where(cells.isna(), np.nan, [codes.get(str(cell).strip(), -1) for cell in cells])
