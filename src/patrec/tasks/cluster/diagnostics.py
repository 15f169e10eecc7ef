"""What the figures show of a fitted clusterer, in a size that does not grow with the data."""

import numpy as np
from sklearn.base import BaseEstimator

from patrec.arrays import Array, Indices, Matrix
from patrec.tasks.cluster.space import Space

_MOST_LEAVES = 40
_MOST_BARS = 600


def diagnostics(estimator: BaseEstimator, labels: Indices, space: Space) -> dict[str, Array]:
    """`labels` are those of the samples that the estimator saw."""
    found: dict[str, Array] = {}
    if hasattr(estimator, "cluster_centers_") and not space.are_distances:
        found["centres"] = space.projection.apply(np.asarray(estimator.cluster_centers_))
    if len(tree := getattr(estimator, "linkage_", ())) and len(tree) == len(labels) - 1:
        found |= _treetop(np.asarray(tree), labels)
        found["leaf_samples"] = space.used[space.sample(None)[found["leaf_samples"]]]
    if hasattr(estimator, "reachability_"):
        # Each bar stands for a run of samples by its highest, so that no wall is lost.
        starts = np.unique(np.linspace(0, len(labels), _MOST_BARS, endpoint=False).astype(int))
        order = estimator.ordering_
        found["reach"] = np.maximum.reduceat(estimator.reachability_[order], starts)
        found["reach_starts"] = np.append(starts, len(labels))
        found["reach_clusters"] = labels[order][starts]
    if hasattr(estimator, "u_matrix_"):
        clusters = np.full(len(estimator.u_matrix_), -1)
        clusters[estimator.winners_] = labels
        found |= {"u_matrix": estimator.u_matrix_, "node_positions": estimator.positions_}
        found["node_hits"] = np.bincount(estimator.winners_, minlength=len(clusters))
        found["node_clusters"] = clusters
    if hasattr(estimator, "memberships_"):
        some = np.searchsorted(space.sample(None), space.sample(_MOST_BARS))
        shares = estimator.memberships_[some]
        order = np.lexsort((-shares.max(axis=1), labels[some]))
        found["memberships"] = shares[order].astype(np.float32)
    if hasattr(estimator, "subspace_"):
        found["subspace"] = np.array([space.column_name(at) for at in estimator.subspace_], str)
    return found


def _treetop(tree: Matrix, labels: Indices) -> dict[str, Array]:
    """The last merges as a linkage of their own, with each leaf's size, cluster and one sample."""
    n, top = len(labels), tree[1 - _MOST_LEAVES :].copy()
    names, places = np.unique(top[:, :2].astype(int), return_inverse=True)
    # The leaves have the lowest numbers, and the merges follow in order, as SciPy wants.
    top[:, :2], leaves = places.reshape(-1, 2), names[: len(top) + 1]
    sizes = np.where(leaves < n, 1, tree[np.maximum(leaves - n, 0), 3]).astype(int)
    while (leaves >= n).any():
        leaves = np.where(leaves < n, leaves, tree[np.maximum(leaves - n, 0), 0].astype(int))
    return {
        "tree": top,
        "leaf_sizes": sizes,
        "leaf_samples": leaves,
        "leaf_clusters": labels[leaves],
    }
