import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

import patrec
from patrec.clusterers import dbscan
from patrec.clusterers._density_tree import DensityTree

CURVES = patrec.create("curves", points=600).load().values


def test_the_density_tree_parts_two_hills_just_above_their_pass():
    density = np.array([8.0, 9, 2, 7, 6, 1])
    tree = DensityTree(density, density, np.array([[i, i + 1] for i in range(5)]))
    level, _ = tree.best_level(2)

    assert level == pytest.approx(2)
    assert list(tree.regions(level)) == [0, 0, -1, 1, 1, -1]


def test_optics_orders_four_points_on_a_line():
    fitted = patrec.create("optics", min_samples=2).fit([[0], [10], [1], [12]])

    assert list(fitted.ordering_) == [0, 2, 1, 3]
    assert list(fitted.reachability_[fitted.ordering_]) == [np.inf, 1, 9, 2]
    assert list(fitted.core_distances_) == [1, 2, 1, 2]


@pytest.mark.parametrize(("columns", "max_eps"), [(2, None), (3, 0.6), (20, None)])
def test_optics_gives_scikit_learns_ordering_and_steep_clusters(columns, max_eps):
    X = np.random.default_rng(0).normal(size=(300, columns))
    ours = patrec.create("optics", min_samples=6, max_eps=max_eps, xi=0.05).fit(X)
    theirs = cluster.OPTICS(min_samples=6, max_eps=max_eps or np.inf).fit(X)

    assert np.array_equal(ours.ordering_, theirs.ordering_)
    assert np.allclose(ours.reachability_, theirs.reachability_)
    assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1


def test_optics_finds_clusters_that_share_no_radius():
    rng = np.random.default_rng(0)
    X = rng.normal([[0, 0], [1, 0], [20, 0]], [[0.05], [0.05], [3]], (100, 3, 2)).reshape(-1, 2)
    found = patrec.create("optics", n_clusters=3).fit_predict(X)

    assert adjusted_rand_score([0, 1, 2] * 100, found) > 0.95


def test_dbscan_at_its_own_radius_is_scikit_learns():
    ours = patrec.create("dbscan", n_clusters=5).fit(CURVES)
    theirs = cluster.DBSCAN(ours.eps_, min_samples=ours.min_samples_).fit(CURVES)
    cores = theirs.core_sample_indices_

    assert np.array_equal(ours.core_sample_indices_, cores)
    assert adjusted_rand_score(ours.labels_[cores], theirs.labels_[cores]) == 1
    assert np.array_equal(ours.labels_ == -1, theirs.labels_ == -1)


@pytest.mark.parametrize(("columns", "eps"), [(2, 0.2), (12, 2.6)])
@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_dbscan_at_a_given_radius_is_scikit_learns_to_the_last_border_point(columns, eps, metric):
    X = np.random.default_rng(0).normal(size=(1500, columns))
    X = cdist(X, X) if metric == "precomputed" else X
    ours = patrec.create("dbscan", eps=eps, min_samples=12, metric=metric).fit(X)
    theirs = cluster.DBSCAN(eps, min_samples=12, metric=metric).fit(X)

    assert 0 < len(theirs.core_sample_indices_) < np.sum(theirs.labels_ >= 0) < len(X)
    assert np.array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)
    assert adjusted_rand_score(ours.labels_, theirs.labels_) == 1


@pytest.mark.parametrize("room", [0, 100])
def test_dbscan_has_cores_borders_and_noise_with_or_without_room_for_lists(room, monkeypatch):
    monkeypatch.setattr(dbscan, "_MOST_NEIGHBOURS", room)
    X = [[0], [1], [2], [3], [6], [10], [11], [12]]
    fitted = patrec.create("dbscan", eps=1, min_samples=3).fit(X)

    assert list(fitted.core_sample_indices_) == [1, 2, 6]
    assert list(fitted.labels_) == [0, 0, 0, 0, -1, 1, 1, 1]


def test_denclue_climbs_to_the_peak_between_two_near_points():
    fitted = patrec.create("denclue", bandwidth=1).fit([[-0.6], [0.6]])

    assert fitted.attractors_ == pytest.approx(np.zeros((1, 1)), abs=0.01)
    assert fitted.attractor_densities_ == pytest.approx([2 * np.exp(-0.18)], abs=0.001)


@pytest.mark.parametrize(("xi", "expected"), [(2, [0, 0, -1]), (4, [0, 1, -1]), (0.5, [0, 0, 1])])
def test_denclue_merges_attractors_if_the_pass_between_them_reaches_xi(xi, expected):
    # The peaks are near 5, 5 and 1, and the pass is 10 exp(-1.5² / 2) = 3.2.
    X = [[0]] * 5 + [[3]] * 5 + [[20]]
    fitted = patrec.create("denclue", bandwidth=1, min_density=xi).fit(X)

    assert len(fitted.attractors_) == 3
    assert list(fitted.labels_[[0, 5, 10]]) == expected
