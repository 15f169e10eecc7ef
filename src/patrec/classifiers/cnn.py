"""The convolutional neural network."""

from dataclasses import dataclass
from itertools import pairwise
from math import isqrt, prod
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveInt
from sklearn.utils import check_random_state

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.classifiers._convolution import Design, convolve, forward, layers, pool, train
from patrec.classifiers._descent import Descent, Start, given_start, keep_history
from patrec.classifiers.base import Classifier, in_blocks
from patrec.errors import InputError
from patrec.options import Seed

_BATCH = 32
# `auto` trains for 20 passes, but for at least and at most this many steps.
_STEPS = 200, 10_000


@dataclass(eq=False, repr=False)
class CNN(Classifier):
    """Convolution, activation and pooling, then dense layers; trained by Adam on the log loss.

    Each sample is an image, row by row. `convolution.layers` unpacks `weights_`.
    """

    cost = "slow"
    state = {"weights_": "weights", "shape_": "sides", "level_": "", "spread_": ""}

    filters: Annotated[
        tuple[PositiveInt, ...], Field(min_length=1, description="For each convolution.")
    ] = (16, 32)
    kernel_size: Annotated[PositiveInt, Field(description="The side of a kernel.")] = 3
    stride: Annotated[PositiveInt, Field(description="The step of a kernel.")] = 1
    padding: Annotated[
        Literal["valid", "same", "full"], Field(description="How far kernels overhang the edge.")
    ] = "same"
    activation: Annotated[
        Literal["relu", "tanh", "logistic"], Field(description="Of all hidden units.")
    ] = "relu"
    pooling: Annotated[Literal["max", "mean"], Field(description="After each convolution.")] = "max"
    pool_size: Annotated[
        PositiveInt, Field(description="The side of a pooled block; 1 is none.")
    ] = 2
    dense: Annotated[tuple[PositiveInt, ...], Field(description="Units in each dense layer.")] = (
        64,
    )
    shape: Annotated[
        tuple[PositiveInt, PositiveInt] | None,
        Field(description="Height and width; else a square if the columns make one, or one row."),
    ] = None
    learning_rate: Annotated[float, Field(gt=0, description="At its peak; it falls to 0.")] = 0.01
    alpha: Annotated[float, Field(ge=0, description="The weight decay.")] = 0.1
    max_iter: Annotated[
        PositiveInt | Literal["auto"], Field(description="Passes over the samples; all are made.")
    ] = "auto"
    tol: Annotated[
        float,
        Field(ge=0, description="It has converged if the loss ends this near level, as a share."),
    ] = 0.05
    start: Start = None
    random_state: Seed = None

    def _fit(self, X: Matrix, y: Indices) -> None:
        rng, side = check_random_state(self.random_state), isqrt(X.shape[1])
        self.shape_ = tuple(
            self.shape or ((side, side) if side**2 == X.shape[1] else (1, X.shape[1]))
        )
        if np.prod(self.shape_) != X.shape[1]:
            raise InputError(f"`shape` {list(self.shape_)} does not fit {X.shape[1]} columns.")
        self.level_, self.spread_ = X.mean(), X.std() or 1.0

        per_pass = -(-len(X) // _BATCH)
        auto = -(-int(np.clip(20 * per_pass, *_STEPS)) // per_pass)
        passes = auto if self.max_iter == "auto" else self.max_iter
        # Every batch has one size, so that one compilation serves all splits.
        orders = (np.resize(rng.permutation(len(X)), (per_pass, _BATCH)) for _ in range(passes))
        batches = (rows for order in orders for rows in order)
        progress = (np.arange(passes * per_pass) + 0.5) / (passes * per_pass)
        rates = self.learning_rate * np.minimum(progress / 0.1, (1 - progress) / 0.9)
        images = self._images(X).astype(np.float32)
        self.weights_, losses, self.device_ = train(
            self.design_, self._start(rng), images, y, batches, rates, self.alpha
        )
        if not np.isfinite(losses).all():
            raise InputError("training diverged. Lower `learning_rate`.")
        trace = losses.reshape(passes, per_pass).mean(axis=1)
        # The rate ends at 0, which levels any trace, so the whole last quarter is judged.
        level = passes > 1 and trace[3 * (passes - 1) // 4] - trace[-1] < self.tol * trace[-1]
        keep_history(self, Descent(self.weights_, trace, level))

    @property
    def kernels_(self) -> Array:
        """The first convolution's, with the shape (filters, height, width)."""
        return layers(self.design_, self.weights_)[0][:-1].T.reshape(-1, *self.design_.kernel)

    @property
    def design_(self) -> Design:
        kernel = min(self.kernel_size, self.shape_[0]), min(self.kernel_size, self.shape_[1])
        maps, shapes = np.zeros((1, *self.shape_, 1)), []
        for depth, count in enumerate(self.filters, 1):
            weights = np.zeros((kernel[0] * kernel[1] * maps.shape[3], count))
            maps = convolve(maps, weights, kernel, self.stride, self.padding)
            if not maps.size:
                raise InputError(
                    f"nothing is left of a {self.shape_[0]} × {self.shape_[1]} image after "
                    f"convolution {depth}. Use `padding: same`, or fewer `filters`."
                )
            maps = pool(maps, self.pool_size, self.pooling)
            shapes.append((len(weights) + 1, count))
        units = [maps.size, *self.dense, len(self.classes_)]
        shapes += [(inputs + 1, outputs) for inputs, outputs in pairwise(units)]
        options = self.stride, self.padding, self.activation, self.pooling, self.pool_size
        return Design(kernel, *options, tuple(shapes), len(self.filters))

    def _start(self, rng: np.random.RandomState) -> Vector:
        size = sum(map(prod, self.design_.shapes))
        if self.start is not None:
            return given_start(self.start, (size,))
        weights = rng.standard_normal(size)
        for layer in layers(self.design_, weights):
            layer /= np.sqrt(len(layer) - 1)
            layer[-1] = 0
        return weights

    def _images(self, X: Matrix) -> Array:
        return ((X - self.level_) / self.spread_).reshape(len(X), *self.shape_, 1)

    def _scores(self, X: Matrix) -> Matrix:
        net = self.design_, self.weights_
        return in_blocks(lambda rows: forward(*net, self._images(rows)), X, 32 * X.shape[1])
