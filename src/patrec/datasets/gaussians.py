"""Classes with known Gaussian densities, so that the best possible decision is known too."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, PositiveFloat

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.datasets.dataset import Request, Source
from patrec.datasets.mixture import Mixture, apportion, even_normals, true_posteriors
from patrec.errors import InputError, suggestion
from patrec.samples import Table
from patrec.seeds import generator

_MOST_VALUES = 50_000_000
_MEANS = {"a": (-1.0, 0.0), "b": (1.0, 0.0)}

Rows = tuple[tuple[float, ...], ...]
Covariance = PositiveFloat | Rows


@dataclass
class Gaussians(Source):
    """Samples of Gaussian classes, each with one peak or several."""

    kind = "table"

    means: Annotated[
        Annotated[dict[str, float | tuple[float, ...] | Rows], Field(min_length=1)] | None,
        Field(
            description="Class → its mean, or a list of its peaks' means. "
            "By default {a: [-1, 0], b: [1, 0]}."
        ),
    ] = None
    covariances: Annotated[
        Covariance | dict[str, Covariance | tuple[Rows, ...]],
        Field(
            description="A variance or a matrix for all; or class → a variance, a matrix, "
            "or a list with a matrix for each peak."
        ),
    ] = 1.0
    priors: Annotated[
        dict[str, PositiveFloat] | None,
        Field(description="Class → its share of the samples; else equal shares."),
    ] = None
    weights: Annotated[
        dict[str, tuple[PositiveFloat, ...]] | None,
        Field(description="Class → the relative sizes of its peaks; else equal sizes."),
    ] = None
    samples: Annotated[int, Field(ge=2, le=5_000_000, description="Samples in all.")] = 600

    def __post_init__(self) -> None:
        for option in ("covariances", "priors", "weights"):
            if isinstance(given := getattr(self, option), dict):
                self._check_names(option, given)
        if self.priors and abs(sum(self.priors.values()) - 1) > 0.011:
            raise InputError(f"`priors` add up to {sum(self.priors.values()):g}, not to 1.")
        widths = {mixture.means.shape[1] for mixture in self.mixtures()}
        if len(widths) > 1:
            raise InputError("`means` must all have the same number of columns.")
        if self.samples * max(widths) > _MOST_VALUES:
            raise InputError(f"`samples` × columns is at most {_MOST_VALUES:,}.")
        if (counts := apportion(self.samples, self.shares())).min() == 0:
            rarest = self.classes[counts.argmin()]
            raise InputError(f"{self.samples} samples leave none for '{rarest}'. Raise `samples`.")

    @property
    def classes(self) -> list[str]:
        """Sorted, as an experiment's classes are."""
        return sorted(self.means or _MEANS)

    def shares(self) -> Vector:
        given = np.array([self.priors[name] if self.priors else 1 for name in self.classes])
        return given / given.sum()

    def mixtures(self) -> list[Mixture]:
        return [self._mixture(name) for name in self.classes]

    def posteriors(self, X: ArrayLike) -> Matrix:
        """The true P(class | x), with a column for each of `classes`."""
        return true_posteriors(self.mixtures(), self.shares(), np.asarray(X, float))

    def population(self, count: int, noise: Vector) -> tuple[Matrix, Indices]:
        """True posteriors and classes at `count` evenly spread points of each class.

        A mean over a class's points is an integral over its density. `noise` is the standard
        deviation of Gaussian noise on each column.
        """
        mixtures = [mixture.with_noise(noise) for mixture in self.mixtures()]
        normals = even_normals(count, len(noise))
        points = np.vstack([mixture.place(normals.copy()) for mixture in mixtures])
        labels = np.arange(len(mixtures)).repeat(count)
        return true_posteriors(mixtures, self.shares(), points), labels

    def _load(self, request: Request) -> Table:
        counts, mixtures = apportion(self.samples, self.shares()), self.mixtures()
        values = np.empty((self.samples, mixtures[0].means.shape[1]))
        for name, mixture, own in zip(self.classes, mixtures, np.split(values, counts.cumsum())):
            mixture.place(generator(request.seed, name).standard_normal(out=own))
        order = generator(request.seed).permutation(self.samples)
        return Table(values.take(order, 0), np.repeat(self.classes, counts).take(order))

    def _check_names(self, option: str, given: Iterable[str]) -> None:
        for name in given:
            if name not in self.classes:
                advice = suggestion(name, self.classes)
                raise InputError(f"`{option}` names '{name}', which has no mean. {advice}")
        if option != "weights" and (missing := set(self.classes) - set(given)):
            raise InputError(f"`{option}` lacks the class '{min(missing)}'.")

    def _mixture(self, name: str) -> Mixture:
        means = np.atleast_2d(_numbers((self.means or _MEANS)[name], f"the means of '{name}'"))
        weights = np.array((self.weights or {}).get(name, np.ones(len(means))), float)
        if len(weights) != len(means):
            raise InputError(f"'{name}' has {len(means)} peaks but {len(weights)} `weights`.")
        return Mixture(means, self._covariances(name, *means.shape), weights / weights.sum())

    def _covariances(self, name: str, peaks: int, columns: int) -> Array:
        owner = f"the covariance of '{name}'"
        by_class = self.covariances
        given = _numbers(by_class[name] if isinstance(by_class, dict) else by_class, owner)
        given = given * np.eye(columns) if given.ndim == 0 else given
        if given.shape not in ((columns, columns), (peaks, columns, columns)):
            raise InputError(
                f"{owner} should be a variance, a {columns} × {columns} matrix, "
                f"or a list of {peaks} such matrices."
            )
        if not np.allclose(given, given.mT, atol=0) or np.linalg.eigvalsh(given).min() <= 0:
            raise InputError(f"{owner} must be symmetric and positive definite.")
        return np.broadcast_to(given, (peaks, columns, columns))


def _numbers(values: object, owner: str) -> Array:
    try:
        array = np.array(values, float)
    except ValueError:
        raise InputError(f"the lists in {owner} differ in length.") from None
    if not array.size:
        raise InputError(f"there are no numbers in {owner}.")
    return array
