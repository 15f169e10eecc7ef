import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform

import patrec
from patrec.errors import InputError

EIGHT = [(1, 2), (1, 3), (2, 1), (3, 1), (7, 8), (9, 9), (10, 8), (4, 5)]


def test_average_linkage_on_the_eight_points():
    fitted = patrec.create("hierarchical", linkage="average").fit(EIGHT)

    assert fitted.labels_.tolist() == [0, 0, 0, 0, 1, 1, 1, 0]
    assert fitted.linkage_[-1, 2] == pytest.approx(8.88109, abs=1e-5)


def test_a_height_cuts_the_tree_whatever_the_count():
    cut = patrec.create("hierarchical", linkage="single", distance_threshold=3).fit_predict(EIGHT)

    assert cut.tolist() == [0, 0, 0, 0, 1, 1, 1, 2]


def test_tied_heights_still_give_the_count_asked_for():
    evenly = np.arange(6.0)[:, None]

    assert (
        patrec.create("hierarchical", n_clusters=4, linkage="single").fit(evenly).labels_.max() == 3
    )


@pytest.mark.parametrize("method", ["single", "complete", "average", "centroid", "ward"])
@pytest.mark.parametrize(
    "metric", ["euclidean", "seuclidean", "mahalanobis", "cityblock", "minkowski", "chebyshev"]
)
def test_every_linkage_and_metric_gives_scipys_tree(method, metric):
    rng = np.random.default_rng(0)
    X = rng.random((150, 3)) @ rng.random((3, 3))
    expected = linkage(pdist(X, metric, **({"p": 3} if metric == "minkowski" else {})), method)

    fitted = patrec.create("hierarchical", linkage=method, metric=metric, p=3).fit(X)

    assert np.allclose(cophenet(fitted.linkage_), cophenet(expected))


def test_a_constant_or_repeated_column_does_not_upset_mahalanobis():
    padded = np.column_stack([EIGHT, np.full(8, 0.1), np.array(EIGHT)[:, 0]])
    trees = [patrec.create("hierarchical", metric="mahalanobis").fit(X) for X in (EIGHT, padded)]

    assert np.allclose(trees[0].linkage_[:, 2], trees[1].linkage_[:, 2])


@pytest.mark.parametrize("method", ["average", "ward", "centroid"])
def test_too_many_pairs_are_refused_and_another_method_named(method):
    with pytest.raises(InputError, match=r"100,000.*Use birch"):
        patrec.create("hierarchical", linkage=method).fit(np.zeros((100_000, 2)))


@pytest.mark.parametrize("method", ["complete", "average", "centroid", "ward"])
def test_copies_and_ties_in_given_distances_leave_a_sound_tree(method):
    X = np.random.default_rng(0).integers(4, size=(700, 2))
    given = squareform(pdist(X))

    tree = patrec.create("hierarchical", linkage=method, metric="precomputed").fit(given).linkage_

    assert is_valid_linkage(tree)
    assert (np.count_nonzero(tree[:, 2]), tree[-1, 3]) == (15, 700)
    assert np.array_equal(given, squareform(pdist(X)))


@pytest.mark.parametrize("method", ["centroid", "ward"])
def test_copies_and_ties_among_points_leave_a_sound_tree(method):
    X = np.random.default_rng(0).integers(4, size=(700, 2))

    tree = patrec.create("hierarchical", linkage=method).fit(X).linkage_

    assert is_valid_linkage(tree)
    assert (np.count_nonzero(tree[:, 2]), tree[-1, 3]) == (15, 700)


@pytest.mark.parametrize("method", ["single", "average", "centroid", "ward"])
def test_values_whose_squares_overflow_are_refused(method):
    X = np.random.default_rng(0).random((500, 2)) * 1e200

    with pytest.raises(InputError, match="too large"):
        patrec.create("hierarchical", linkage=method).fit(X)


@pytest.mark.parametrize("method", ["single", "average"])
def test_powers_that_overflow_are_refused(method):
    tree = patrec.create("hierarchical", linkage=method, metric="minkowski", p=50)

    with pytest.raises(InputError, match="too large"):
        tree.fit(np.array(EIGHT) * 1e10)
