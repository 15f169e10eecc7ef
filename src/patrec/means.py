"""Means of the clumps in some samples, for the methods that start from them or refine them."""

import warnings

import numpy as np
from scipy.cluster.vq import kmeans2
from sklearn.cluster import kmeans_plusplus

from patrec.arrays import Matrix, Vector
from patrec.distances import squared_errors
from patrec.seeds import draw_seed

# Such a mean stays where it is, which does no harm.
warnings.filterwarnings("ignore", "One of the clusters is empty")


def starting_means(X: Matrix, count: int, rng: np.random.Generator) -> Matrix:
    """Samples far from each other. If there are too few, they repeat."""
    if count >= len(X):
        return X[np.arange(count) % len(X)]
    return X[kmeans_plusplus(X - X.mean(axis=0), count, random_state=draw_seed(rng))[1]]


def refine_means(X: Matrix, means: Matrix, passes: int, tol: float) -> tuple[Matrix, Vector, bool]:
    """The new means, the summed squared error before each pass, and whether that has settled."""
    centre = X.mean(axis=0)
    X, means, trace, converged = X - centre, means - centre, [np.inf], False
    while not converged and len(trace) <= passes:
        moved, labels = kmeans2(X, means, 1, minit="matrix", check_finite=False)
        trace.append(squared_errors(X, means, labels).sum())
        means, converged = moved, trace[-2] - trace[-1] <= tol * trace[-1]
    return means + centre, np.array(trace[1:]), converged


def subclass_means(X: Matrix, count: int, rng: np.random.Generator) -> Matrix:
    """Rough means, good enough to start from."""
    seeds = starting_means(X, count, rng)
    return seeds if count >= len(X) else refine_means(X, seeds, 10, 0.01)[0]
