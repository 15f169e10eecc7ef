import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import patrec
from patrec.clusterers._grid import Cells
from patrec.errors import InputError

CURVES = patrec.create("curves").load().values


def test_cells_count_their_samples_and_know_their_neighbours():
    cells = Cells.of(np.array([[0.1, 0.2], [0.9, 0.9], [1.5, 0.5], [2.5, 1.5], [-7, 1e30]]))

    assert list(cells.counts[cells.of_sample]) == [2, 2, 1, 1, 1]
    assert (len(cells.adjacent(corners=False)), len(cells.adjacent(corners=True))) == (1, 2)


def test_stings_root_holds_the_statistics_of_all_samples():
    fitted = patrec.create("sting").fit(CURVES)
    root, X = fitted.layers_[0], CURVES - fitted.origin_

    assert all(layer.count.sum() == len(X) for layer in fitted.layers_)
    assert np.allclose([root.mean[0], root.variance[0]], [X.mean(axis=0), X.var(axis=0)])
    assert np.allclose([root.low[0], root.high[0]], [X.min(axis=0), X.max(axis=0)])


def test_sting_answers_a_new_density_as_a_new_fit_would():
    fitted = patrec.create("sting", cell_size=0.2, min_density=0.5).fit(CURVES)
    denser = patrec.create("sting", cell_size=0.2, min_density=2).fit_predict(CURVES)

    assert np.array_equal(fitted.query(2), denser)
    assert (denser == -1).sum() > (fitted.labels_ == -1).sum()


def test_clique_names_the_two_of_twenty_columns_that_hold_the_groups():
    rng, groups = np.random.default_rng(0), np.arange(200) % 2
    X = rng.random((200, 20))
    X[:, :2] = rng.normal(0.25 + 0.5 * groups[:, None], 0.04, (200, 2))
    fitted = patrec.create("clique").fit(X)

    assert fitted.subspace_ == (0, 1)
    assert adjusted_rand_score(groups, fitted.labels_) > 0.95


def test_clique_joins_units_by_their_faces_and_gives_their_bounds():
    X = [[0, 0], [1.5, 0], [4, 4], [2.5, 1.5]] * 9
    fitted = patrec.create("clique", intervals=4, min_density=2).fit(X)

    assert list(fitted.labels_[:4]) == [0, 0, 2, 1]
    assert np.allclose(
        fitted.units_[fitted.unit_labels_ == 0], [[[0, 1], [0, 1]], [[1, 2], [0, 1]]]
    )


def test_haar_wavecluster_adds_up_blocks_of_the_fine_grid():
    X = [[0], [0], [0], [0], [1], [2], [3]]
    fitted = patrec.create("wavecluster", wavelet="haar", cell_size=2, min_density=1).fit(X)

    assert fitted.approximation_ == pytest.approx([5, 2])


@pytest.mark.parametrize("levels", [1, 2])
@pytest.mark.parametrize("wavelet", ["haar", "bior2.2", "db4", "sym8"])
def test_wavecluster_finds_each_sample_again_in_the_transformed_grid(wavelet, levels):
    X = np.random.default_rng(0).random((2000, 2)) + np.repeat([[0, 0], [2, 0]], 1000, axis=0)
    options = {"wavelet": wavelet, "levels": levels, "cell_size": 0.15, "min_density": 10}
    found = patrec.create("wavecluster", **options).fit_predict(X)

    assert adjusted_rand_score(np.repeat([0, 1], 1000), found) > 0.99


@pytest.mark.parametrize("name", ["sting", "clique", "wavecluster"])
def test_a_wild_value_does_not_crush_the_grid(name):
    X = np.random.default_rng(0).normal(np.repeat([[0, 0], [12, 12]], 100, axis=0))
    found = patrec.create(name, n_clusters=2).fit_predict([*X, [1e7, -1e7]])

    assert found[-1] == -1
    assert adjusted_rand_score(np.repeat([0, 1], 100), found[:-1]) > 0.9


@pytest.mark.parametrize(
    ("name", "options", "columns", "message"),
    [
        ("sting", {}, 30, "at most 4 axes.*Use clique"),
        ("wavecluster", {}, 30, "at most 4 axes.*Use clique"),
        ("wavecluster", {"cell_size": 1e-3}, 4, "Raise cell_size"),
        ("wavecluster", {"wavelet": "har"}, 2, "Did you mean 'haar'"),
        ("clique", {}, 401, "at most 400"),
    ],
)
def test_a_grid_that_cannot_work_says_what_will(name, options, columns, message):
    with pytest.raises(InputError, match=message):
        patrec.create(name, **options).fit(np.random.default_rng(0).random((200, columns)))
