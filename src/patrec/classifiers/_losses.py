"""Losses and their gradients. A sample is a column, so that sums over classes are quick."""

import numpy as np

from patrec.arrays import Array, Indices, Matrix

# Smaller exponentials would be subnormal in single precision, which is very slow.
_LEAST_EXPONENT = -40


def one_hot(y: Indices, dtype: np.dtype) -> Matrix:
    return (np.arange(y.max() + 1)[:, None] == y).astype(dtype)


def soft_max(values: Array, axis: int) -> tuple[Array, Array]:
    """ln Σ exp along an axis, which is kept, and its gradient."""
    top = np.maximum.reduce(values, axis, keepdims=True)
    shares = values - top
    np.exp(np.maximum(shares, _LEAST_EXPONENT, out=shares), out=shares)
    total = np.add.reduce(shares, axis, keepdims=True)
    shares /= total
    return top + np.log(total), shares


def log_loss(scores: Matrix, targets: Matrix) -> tuple[float, Matrix]:
    """−Σ ln softmax(scores) of the true classes."""
    level, shares = soft_max(scores, 0)
    shares -= targets
    return float(np.vdot(level - scores, targets)), shares


def squared_loss(outputs: Matrix, targets: Matrix) -> tuple[float, Matrix]:
    errors = outputs - targets
    return 0.5 * float(np.vdot(errors, errors)), errors
