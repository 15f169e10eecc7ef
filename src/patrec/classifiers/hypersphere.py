"""The hypersphere discriminant."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat

from patrec.arrays import Flags, Indices, Matrix, Vector
from patrec.classifiers._covariance import contested_levels
from patrec.classifiers.base import Classifier
from patrec.classifiers.gaussian_bayes import GaussianBayes, Shrinkage
from patrec.errors import InputError

_ROUNDS = 3


@dataclass(eq=False, repr=False)
class Hypersphere(Classifier):
    """g_i = k_i² − (x − μ_i)ᵀΣ_i⁻¹(x − μ_i) for a compact class, and 0 for a scattered one."""

    state = {"shapes_": GaussianBayes, "compact_": "classes", "radii_": "classes"}

    compact: Annotated[
        Literal["auto", "all", "first", "second"],
        Field(
            description="Of two classes in sorted order, one may be compact against a scattered "
            "rest. `auto` takes the form with the fewest training errors."
        ),
    ] = "auto"
    radii: Annotated[
        tuple[NonNegativeFloat, ...] | None,
        Field(description="k for each compact class; else chosen by the training error."),
    ] = None
    covariance: Annotated[
        Literal["full", "diagonal", "spherical"], Field(description="The form of each Σ.")
    ] = "full"
    shrinkage: Shrinkage = "auto"

    def _fit(self, X: Matrix, y: Indices) -> None:
        self.shapes_ = GaussianBayes(self.covariance, self.shrinkage).fit(X, y)
        squares = self.shapes_.squared_lengths(X)
        forms = [(compact, self._levels(squares, y, compact)) for compact in self._forms()]
        errors = [np.sum(np.where(c, k2 - squares, 0).argmax(axis=1) != y) for c, k2 in forms]
        self.compact_, levels = forms[np.argmin(errors)]
        self.radii_ = np.where(self.compact_, np.sqrt(np.maximum(levels, 0)), 0)

    def _forms(self) -> list[Flags]:
        forms = {"all": np.ones(len(self.classes_), bool)}
        if len(self.classes_) == 2:
            forms |= {"first": np.array([True, False]), "second": np.array([False, True])}
        if self.compact not in ("auto", *forms):
            raise InputError(f"`compact: {self.compact}` needs two classes; use `all`.")
        allowed = list(forms.values()) if self.compact == "auto" else [forms[self.compact]]
        fitting = [form for form in allowed if self.radii is None or len(self.radii) == form.sum()]
        if not fitting:
            raise InputError(f"`radii` needs one number a compact class: {allowed[0].sum()} here.")
        return fitting

    def _levels(self, squares: Matrix, y: Indices, compact: Flags) -> Vector:
        """Each k², in turn set to make the fewest errors, starting from the Bayes rule's."""
        if self.radii is not None:
            return np.where(compact, np.square(self.radii), 0)
        bayes = 2 * self.shapes_.offsets_
        levels = np.where(compact, bayes - bayes.min() if compact.all() else 0, 0.0)
        for _ in range(_ROUNDS):
            before = levels.copy()
            for k in np.flatnonzero(compact):
                gained, lost = contested_levels(squares, y, compact, levels, k)
                levels[k] = _best_level(gained, lost, levels[k])
            if np.array_equal(levels, before):
                break
        if compact.all():
            # Only differences decide, so the spheres are sized to hold most of their own samples.
            own = squares[np.arange(len(y)), y]
            levels += max(np.quantile(own - levels[y], 0.95), -levels.min())
        return levels

    def _scores(self, X: Matrix) -> Matrix:
        return np.where(self.compact_, self.radii_**2 - self.shapes_.squared_lengths(X), 0)


def _best_level(gained: Vector, lost: Vector, level: float) -> float:
    """The level with most of `gained` and fewest of `lost` below it; of equals, the nearest."""
    gained, lost = np.sort(gained), np.sort(lost)
    # The count is highest between a gain and the next loss.
    ceilings = np.append(lost, 2 * abs(gained[-1]) + abs(lost.max(initial=0)) + 1)
    below = np.searchsorted(gained, ceilings)
    totals = below - np.arange(len(ceilings))
    if totals.max() <= np.searchsorted(gained, level) - np.searchsorted(lost, level):
        return level
    middles = ((np.append(gained, ceilings[0] - 1)[below - 1] + ceilings) / 2)[
        totals == totals.max()
    ]
    return middles[np.abs(middles - level).argmin()]
