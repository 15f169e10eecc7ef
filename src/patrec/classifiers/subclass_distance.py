"""The nearest-subclass-mean classifier."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt

from patrec.arrays import Indices, Matrix
from patrec.classifiers._descent import Descent, Start, Steps, Tolerance, given_start, keep_history
from patrec.classifiers.base import Classifier, in_blocks
from patrec.distances import squared_distances
from patrec.errors import InputError
from patrec.means import refine_means, starting_means
from patrec.options import Seed


@dataclass(eq=False, repr=False)
class SubclassDistance(Classifier):
    """Choose the class with the nearest of several means, which k-means finds in each class.

    `weights_` holds the means, class by class.
    """

    state = {"weights_": "means features", "firsts_": "classes"}

    n_subclasses: Annotated[
        PositiveInt | tuple[PositiveInt, ...] | Literal["auto"],
        Field(description="For all classes, or for each; `auto` is the root of a class's size."),
    ] = "auto"
    max_iter: Steps = 100
    tol: Tolerance = 1e-3
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        counts, rng = self._counts(np.bincount(y)), np.random.default_rng(self.random_state)
        members, self.firsts_ = [X[y == k] for k in range(len(counts))], np.cumsum(counts) - counts
        if self.start is None:
            seeds = [starting_means(own, count, rng) for own, count in zip(members, counts)]
        else:
            seeds = np.split(given_start(self.start, (counts.sum(), X.shape[1])), self.firsts_[1:])
        runs = [
            Descent(*refine_means(*pair, self.max_iter, self.tol)) for pair in zip(members, seeds)
        ]
        self.weights_ = np.vstack([run.weights for run in runs])
        passes = np.arange(max(len(run.trace) for run in runs))
        trace = np.sum([run.trace.take(passes, mode="clip") for run in runs], axis=0)
        keep_history(self, Descent(self.weights_, trace, all(run.converged for run in runs)))

    def _counts(self, sizes: Indices) -> Indices:
        if isinstance(self.n_subclasses, str):
            return np.minimum(np.ceil(np.sqrt(sizes)), 64).astype(int)
        if np.size(self.n_subclasses) not in (1, len(sizes)):
            raise InputError(f"`n_subclasses` needs one number, or {len(sizes)}: one a class.")
        return np.broadcast_to(self.n_subclasses, len(sizes))

    def _scores(self, X: Matrix) -> Matrix:
        def nearest(rows: Matrix) -> Matrix:
            return np.minimum.reduceat(squared_distances(rows, self.weights_), self.firsts_, axis=1)

        return -0.5 * in_blocks(nearest, X, len(self.weights_))
