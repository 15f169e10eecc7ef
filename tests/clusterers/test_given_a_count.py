"""What the methods that partition all the samples do with only `n_clusters`."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import patrec
from patrec.pipeline import configured

ON_DISTANCES = ["kmedoids", "clarans", "hierarchical", "genie"]
NAMES = [*ON_DISTANCES, "kmeans", "gaussian_mixture", "fuzzy_cmeans", "som"]
X, GROUPS = make_blobs(120, centers=12 * np.eye(4), random_state=0)


def labels(name, count, values, on_distances=False):
    return configured(patrec.create(name, n_clusters=count), 0, on_distances).fit_predict(values)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e9)])
def test_blobs_are_found_in_any_unit_and_place(name, unit, origin):
    assert adjusted_rand_score(GROUPS, labels(name, 4, unit * X + origin)) == 1


@pytest.mark.parametrize("name", ON_DISTANCES)
def test_blobs_are_found_from_their_distances(name):
    assert adjusted_rand_score(GROUPS, labels(name, 4, cdist(X, X), on_distances=True)) == 1


@pytest.mark.parametrize("name", NAMES)
def test_one_cluster_holds_everything(name):
    assert set(labels(name, 1, X)) == {0}


@pytest.mark.parametrize("name", NAMES)
def test_each_sample_can_be_its_own_cluster(name):
    assert sorted(labels(name, 5, X[:5])) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("name", NAMES)
def test_copies_of_two_points_make_two_clusters(name):
    copies = np.repeat([(0.0, 0.0), (9.0, 9.0)], 5, axis=0)

    assert adjusted_rand_score(copies[:, 0], labels(name, 2, copies)) == 1
    assert set(labels(name, 3, copies[:5])) <= {0, 1, 2}
