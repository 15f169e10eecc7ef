"""The radial-basis-function network."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt

from patrec.arrays import Indices, Matrix, Vector
from patrec.classifiers._frame import linear
from patrec.classifiers.base import Classifier, in_blocks
from patrec.distances import row_blocks, squared_distances
from patrec.means import subclass_means
from patrec.options import Seed

# Trial widths as shares of the data's root-mean-square radius, and penalties for each sample.
_WIDTHS = 1.4, 0.7, 0.35, 0.175
_PENALTIES = np.logspace(-8, -2, 7)
# The most samples whose leave-one-out errors are worked out.
_JUDGES = 1000


@dataclass(eq=False, repr=False)
class RBFNet(Classifier):
    """Gaussian units on each class's k-means centres, and linear outputs by least squares."""

    state = {"centres_": "units features", "width_": "", "weights_": "classes inputs"}

    hidden_units: Annotated[
        PositiveInt | Literal["auto"],
        Field(
            description="Shared among the classes, at least one each; `auto` grows with the data."
        ),
    ] = "auto"
    width: Annotated[
        PositiveFloat | Literal["auto"],
        Field(description="σ of the units; `auto` goes by the leave-one-out error."),
    ] = "auto"
    alpha: Annotated[
        PositiveFloat | Literal["auto"],
        Field(description="The penalty on squared output weights; `auto` as for `width`."),
    ] = "auto"
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        sizes, rng = np.bincount(y), np.random.default_rng(self.random_state)
        auto = min(max(6 * np.sqrt(len(X)), 5 * len(sizes)), 600)
        total = auto if self.hidden_units == "auto" else self.hidden_units
        ends = np.round(np.cumsum(sizes) * total / len(X))
        counts = np.clip(np.diff(ends, prepend=0), 1, sizes).astype(int)
        self.centres_ = np.vstack([subclass_means(X[y == k], n, rng) for k, n in enumerate(counts)])
        targets = np.eye(len(sizes))[y]
        radius = np.sqrt(X.var(axis=0).sum()) or 1.0
        penalties = len(X) * _PENALTIES if self.alpha == "auto" else np.array([self.alpha])
        least = np.inf
        for width in radius * np.array(_WIDTHS) if self.width == "auto" else [self.width]:
            error, alpha, weights = self._ridge(X, targets, width, penalties)
            if error >= least:
                break
            least, self.width_, self.alpha_, self.weights_ = error, width, alpha, weights

    def _scores(self, X: Matrix) -> Matrix:
        def outputs(rows: Matrix) -> Matrix:
            return linear(self._units(rows, self.width_), self.weights_)

        return in_blocks(outputs, X, len(self.centres_))

    def _units(self, X: Matrix, width: float) -> Matrix:
        exponents = squared_distances(X, self.centres_)
        exponents *= -0.5 / width**2
        return np.exp(np.maximum(exponents, -100, out=exponents), out=exponents)

    def _ridge(
        self, X: Matrix, targets: Matrix, width: float, penalties: Vector
    ) -> tuple[float, float, Matrix]:
        """The least leave-one-out squared error, with its penalty and its output weights."""
        judges, shares = slice(None, None, -(-len(X) // _JUDGES)), targets.mean(axis=0)
        judged, targets = self._units(X[judges], width), targets - shares
        # Sums are taken about a rough mean and then corrected, so that nothing large cancels.
        rough = judged.mean(axis=0)
        scatter, moments = np.zeros((len(rough),) * 2), np.zeros((len(rough), len(shares)))
        drift = np.zeros(len(rough))
        for rows in row_blocks(len(X), len(rough)):
            units = self._units(X[rows], width) - rough
            scatter += units.T @ units
            moments += units.T @ targets[rows]
            drift += units.sum(axis=0) / len(X)
        values, axes = np.linalg.eigh(scatter - len(X) * np.outer(drift, drift))
        along = (judged - rough - drift) @ axes
        gains = 1 / (np.maximum(values, 0) + penalties[:, None])
        solutions = gains[:, :, None] * (axes.T @ moments)
        freedom = np.maximum(1 - 1 / len(X) - gains @ (along**2).T, 1e-12)
        misses = along @ solutions - targets[judges]
        errors = np.sum(np.vecdot(misses, misses) / freedom**2, axis=1)
        best = errors.argmin()
        slopes = (axes @ solutions[best]).T
        weights = np.column_stack([slopes, shares - slopes @ (rough + drift)])
        return errors[best], penalties[best], weights
