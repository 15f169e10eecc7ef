"""What the feed-forward networks share: their size, target codes and loss."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from sklearn.base import BaseEstimator

from patrec.arrays import Indices, Matrix
from patrec.classifiers._losses import log_loss, one_hot
from patrec.errors import InputError

# Takes the last layer's sums, a column a sample, and gives the loss and its gradient.
OutputLoss = Callable[[Matrix], tuple[float, Matrix]]

Codes = Annotated[
    tuple[tuple[float, ...], ...] | None,
    Field(description="The target outputs of each class, in sorted order; else one output each."),
]
Rate = Annotated[float, Field(gt=0, description="For `momentum`, on the mean loss of a sample.")]
Momentum = Annotated[float, Field(ge=0, lt=1, description="The share of the last step kept.")]
Loss = Annotated[
    Literal["auto", "log", "squared"],
    Field(
        description="`auto` is the log loss for `lbfgs` without `codes`, else the squared error."
    ),
]


def hidden_units(y: Indices) -> int:
    return int(np.clip(max(np.sqrt(len(y)), y.max() + 1), 10, 128))


def target_codes(codes: tuple[tuple[float, ...], ...] | None, classes: int) -> Matrix:
    if codes is None:
        return np.eye(classes)
    distinct, lengths = set(map(tuple, codes)), set(map(len, codes))
    if not len(codes) == len(distinct) == classes or len(lengths) != 1:
        raise InputError(f"`codes` needs {classes} different rows of one length, one a class.")
    return np.array(codes, float)


def uses_log_loss(network: BaseEstimator) -> bool:
    possible = network.codes is None and network.solver != "levenberg_marquardt"
    if network.loss == "log" and not possible:
        raise InputError("`codes` and `levenberg_marquardt` need `loss: squared`.")
    return network.loss == "log" or (
        network.loss == "auto" and possible and network.solver == "lbfgs"
    )


def output_loss(
    network: BaseEstimator, y: Indices, dtype: np.dtype, squared: Callable
) -> OutputLoss:
    if uses_log_loss(network):
        return partial(log_loss, targets=one_hot(y, dtype))
    return partial(squared, targets=np.ascontiguousarray(network.codes_[y].T, dtype))
