import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import mixture
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import patrec

COVARIANCES = ["full", "tied", "diag", "spherical"]
IRIS = patrec.create("iris").load()
WIDE, GROUPS = make_blobs(500, 50, centers=10, center_box=(-1.5, 1.5), random_state=0)


@pytest.mark.parametrize("exponent", [1.5, 2, 3])
def test_fuzzy_cmeans_satisfies_both_of_its_equations(exponent):
    X = IRIS.values
    fitted = patrec.create("fuzzy_cmeans", n_clusters=3, exponent=exponent, random_state=0).fit(X)
    squares = cdist(X, fitted.cluster_centers_, "sqeuclidean")
    closeness, weights = squares ** (-1 / (exponent - 1)), fitted.memberships_**exponent

    assert np.allclose(fitted.memberships_, closeness / closeness.sum(axis=1, keepdims=True))
    assert np.allclose(fitted.cluster_centers_, (X.T @ weights / weights.sum(axis=0)).T, atol=1e-3)
    assert fitted.objective_ == pytest.approx(np.sum(weights * squares))


def test_the_exponent_is_two_unless_the_centres_run_together():
    assert patrec.create("fuzzy_cmeans", n_clusters=3).fit(IRIS.values).exponent_ == 2

    with pytest.warns(UserWarning, match="ran together, so 1.* was used"):
        fitted = patrec.create("fuzzy_cmeans", n_clusters=10, random_state=0).fit(WIDE)

    assert adjusted_rand_score(GROUPS, fitted.labels_) == 1
    assert fitted.memberships_.max(axis=1).mean() > 0.3


def test_a_collapse_under_the_users_exponent_is_reported():
    with pytest.warns(UserWarning, match="nearly equal. Lower `exponent`"):
        patrec.create("fuzzy_cmeans", n_clusters=10, exponent=2, random_state=0).fit(WIDE)


def test_the_mixture_follows_the_tilt_of_the_irises():
    fitted = patrec.create("gaussian_mixture", n_clusters=3, random_state=0).fit(IRIS.values)

    assert adjusted_rand_score(IRIS.labels, fitted.labels_) > 0.9


@pytest.mark.parametrize("covariance", COVARIANCES)
@pytest.mark.parametrize("columns", [1, 3])
def test_the_mixture_converges_to_scikit_learns(covariance, columns):
    X, _ = make_blobs(600, centers=[[0] * columns, [3] * columns], random_state=0)
    peer = mixture.GaussianMixture(2, covariance_type=covariance, tol=1e-12, max_iter=999).fit(X)

    ours = patrec.create("gaussian_mixture", covariance_type=covariance, tol=1e-12, max_iter=999)

    assert np.allclose(
        ours.fit(X).memberships_.max(axis=1), peer.predict_proba(X).max(axis=1), atol=1e-3
    )


@pytest.mark.parametrize("covariance", COVARIANCES)
def test_the_mixture_takes_fewer_samples_than_columns(covariance):
    X, groups = make_blobs(12, 3000, centers=3, random_state=0)
    method = patrec.create("gaussian_mixture", n_clusters=3, covariance_type=covariance)

    assert adjusted_rand_score(groups, method.fit_predict(X)) == 1


def test_the_mixture_can_be_fitted_in_the_leading_components():
    method = patrec.create("gaussian_mixture", n_clusters=10, dimensions=12, random_state=0)

    assert adjusted_rand_score(GROUPS, method.fit_predict(WIDE)) > 0.98
    assert method.cluster_centers_.shape == (10, 50)


def test_a_column_in_large_units_does_not_hide_the_groups_from_the_mixture():
    X, groups = make_blobs(300, centers=[(0, 0, 0), (0, 9, 9)], random_state=0)
    found = patrec.create("gaussian_mixture", random_state=0).fit_predict(X * [1e6, 1, 1])

    assert adjusted_rand_score(groups, found) == 1
