import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score

import patrec
from patrec.clusterers._bisection import bisect
from patrec.clusterers._relative_merging import merges
from patrec.errors import InputError


def test_bisection_cuts_the_light_link_of_a_chain_unless_it_is_too_near_an_end():
    chain = np.diag([0.1, 1, 1, 1, 0.5, 1, 1], 1)
    side, weight, edges = bisect(csr_array(chain + chain.T), np.arange(8))

    assert (weight, edges) == (0.5, 1)
    assert list(side == side[0]) == [True] * 5 + [False] * 3


def test_chameleon_merges_by_links_relative_to_the_insides_not_by_the_heaviest():
    # Three pairs, held together by 8, 2 and 2, are linked by 3 and by 1.5.
    graph = block_diag([[0, 8.0], [0, 0]], [[0, 2], [0, 0]], [[0, 2], [0, 0]])
    graph[1, 2], graph[3, 4] = 3, 1.5
    pairs, similarities = merges(csr_array(graph + graph.T), np.arange(6) // 2, alpha=2)

    assert pairs.tolist() == [[1, 2], [0, 3]]
    assert similarities[0] == pytest.approx(0.75 * 0.75**2)


def test_cure_shrinks_the_most_scattered_members_towards_the_mean():
    options = {"n_representatives": 2, "shrink": 0.5, "drop_outliers": False}
    fitted = patrec.create("cure", n_clusters=1, **options).fit([[0], [1], [2], [9]])

    assert fitted.representatives_.ravel() == pytest.approx([6, 1.5])


@pytest.mark.parametrize(("shrink", "method"), [(0, "single"), (1, "centroid")])
def test_cure_lies_between_single_and_centroid_linkage(shrink, method):
    X = np.random.default_rng(0).random((80, 2))
    options = {"n_representatives": 80, "shrink": shrink, "drop_outliers": False}
    fitted = patrec.create("cure", n_clusters=4, **options).fit(X)
    tree = linkage(X, method)
    tree[:, 2] = np.arange(79)
    expected = fcluster(tree, 4, "maxclust")
    means = [X[expected == c].mean(axis=0) for c in range(1, 5)]

    if shrink:
        assert np.allclose(np.sort(fitted.representatives_[:, 0], axis=0), np.sort(means, axis=0))
    else:
        assert adjusted_rand_score(expected, fitted.labels_) == 1


def test_cure_spends_no_cluster_on_an_outlier():
    X = [*np.random.default_rng(0).normal(np.repeat([[0, 0], [9, 0]], 50, axis=0)), [99, 99]]
    fitted = patrec.create("cure").fit(X)

    assert 100 in fitted.outliers_
    assert list(np.bincount(fitted.labels_[:100])) == [50, 50]
    assert np.bincount(patrec.create("cure", drop_outliers=False).fit_predict(X)).min() == 1


def test_cure_labels_every_sample_from_a_sample():
    groups = np.arange(5000) % 2
    X = np.random.default_rng(0).normal(20 * groups[:, None])
    found = patrec.create("cure", sample_size=50, random_state=0).fit_predict(X)

    assert adjusted_rand_score(groups, found) == 1


def test_birch_absorbs_a_sample_while_the_radius_stays_within_the_threshold():
    fitted = patrec.create("birch", threshold=1).fit([[0], [2], [10], [13]])

    assert list(fitted.subcluster_sizes_) == [2, 1, 1]
    assert list(fitted.subcluster_centers_.ravel()) == [1, 10, 13]
    assert list(fitted.cluster_centers_.ravel()) == [1, 11.5]


@pytest.mark.parametrize("branching", [3, 20])
def test_a_full_birch_tree_raises_its_threshold_and_loses_no_sample(branching):
    X = np.sort(np.random.default_rng(0).random((3000, 2)), axis=0)
    fitted = patrec.create("birch", max_subclusters=100, branching_factor=branching).fit(X)

    assert fitted.threshold_ > 0
    assert len(fitted.subcluster_sizes_) <= 100
    assert fitted.subcluster_sizes_.sum() == 3000
    assert fitted.subcluster_sizes_ @ fitted.subcluster_centers_ == pytest.approx(X.sum(axis=0))


def test_birch_refuses_a_threshold_that_swallows_the_clusters():
    with pytest.raises(InputError, match=r"leaves 1 subclusters.*Lower it"):
        patrec.create("birch", threshold=50).fit([[0], [2], [10], [13]])


def test_chameleon_cut_at_another_count_equals_a_fit_for_it():
    X = patrec.create("curves", points=1500).load().values
    fitted = patrec.create("chameleon", n_clusters=20).fit(X)

    for count in (2, 3, 5, 12):
        fresh = patrec.create("chameleon", n_clusters=count).fit_predict(X)
        assert np.array_equal(fitted.cut(count), fresh)
