"""Splitting classes into subclasses by k-means."""

import numpy as np

from patrec.arrays import Matrix
from patrec.centres.lloyd import lloyd_steps, squared_errors
from patrec.centres.seeding import spread_seeds, squared_costs
from patrec.classifiers.iterative import Descent


def starting_means(X: Matrix, count: int, rng: np.random.Generator) -> Matrix:
    """Samples far from each other. If there are too few, they repeat."""
    if count >= len(X):
        return X[np.arange(count) % len(X)]
    return X[spread_seeds(squared_costs(X - X.mean(axis=0)), len(X), count, rng)]


def refine_means(X: Matrix, means: Matrix, passes: int, tol: float) -> Descent:
    """The trace is the summed squared distance to the nearest mean, before each pass."""
    centre = X.mean(axis=0)
    X, means, trace, converged = X - centre, means - centre, [np.inf], False
    for labels, _ in lloyd_steps(X, means):
        if converged or len(trace) > passes:
            break
        trace.append(squared_errors(X, means, labels).sum())
        converged = trace[-2] - trace[-1] <= tol * trace[-1]
    return Descent(means + centre, np.array(trace[1:]), converged)


def subclass_means(X: Matrix, count: int, rng: np.random.Generator) -> Matrix:
    """Rough means, good enough to start from."""
    seeds = starting_means(X, count, rng)
    return seeds if count >= len(X) else refine_means(X, seeds, 10, 0.01).weights
