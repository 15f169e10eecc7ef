import numpy as np
import pytest
from sklearn.datasets import make_blobs

import patrec
from patrec.evaluation.agreement import agreement


def test_kmeans_finds_the_known_optimum_on_iris():
    iris = patrec.create("iris").load()
    fitted = patrec.create("kmeans", n_clusters=3, random_state=0).fit(iris.values)
    scores = agreement(iris.labels, fitted.labels_)

    assert fitted.inertia_ == pytest.approx(78.8514, abs=1e-4)
    assert sorted(fitted.sums_) == pytest.approx([15.151, 23.8795, 39.821], abs=1e-3)
    assert (scores["purity"], scores["rand_index"]) == pytest.approx((0.89333, 0.87973), abs=1e-5)
    assert np.array_equal(fitted.predict(iris.values), fitted.labels_)


def test_the_city_block_centre_is_the_median():
    fitted = patrec.create("kmeans", n_clusters=1, metric="cityblock").fit([[0], [1], [10]])

    assert (fitted.cluster_centers_.item(), fitted.inertia_) == (1, 10)
    assert fitted.transform([[4]]).item() == 3


def test_the_minkowski_centre_has_the_least_sum_of_powers():
    fitted = patrec.create("kmeans", n_clusters=1, metric="minkowski", p=3).fit([[0], [0], [1]])

    # The slope of 2c³ + (1 − c)³ is 0 where √2 c = 1 − c.
    assert fitted.cluster_centers_.item() == pytest.approx(np.sqrt(2) - 1)


def test_city_block_kmeans_finds_the_two_clouds():
    X, _ = make_blobs(200, centers=[(1, 1), (-1, -1)], random_state=0)
    fitted = patrec.create("kmeans", metric="cityblock", n_init=5, random_state=0).fit(X)

    assert np.allclose(np.sort(fitted.cluster_centers_, axis=0), [(-1, -1), (1, 1)], atol=0.3)
