import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.metrics import adjusted_rand_score

import patrec
from patrec.clusterers._spanning_tree import spanning_tree
from patrec.evaluation.agreement import agreement

RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    "X",
    [
        RNG.random((1025, 2)),
        RNG.random((700, 4)) ** 5,
        RNG.integers(0, 9, (600, 2)).astype(float),
        np.zeros((200, 2)),
        RNG.random((200, 12)),
        RNG.random((100, 50)),
    ],
    ids=["plane", "skewed", "ties", "equal", "deep", "wide"],
)
def test_the_spanning_tree_is_exact(X):
    edges, lengths = spanning_tree(X)

    assert np.allclose(lengths, linkage(X, "single")[:, 2])
    assert np.allclose(lengths, np.linalg.norm(X[edges[:, 0]] - X[edges[:, 1]], axis=1))
    assert len(np.unique(edges)) == len(X)


def by_the_definition(X, count, threshold):
    gaps, labels = np.linalg.norm(X[:, None] - X, axis=2), np.arange(len(X))
    while len(sizes := np.unique(labels, return_counts=True)[1]) > count:
        gini = np.abs(sizes[:, None] - sizes).sum() / 2 / ((len(sizes) - 1) * len(X))
        allowed = labels[:, None] != labels
        if gini > threshold:
            allowed &= (np.bincount(labels)[labels] == sizes.min())[:, None]
        a, b = np.unravel_index(np.where(allowed, gaps, np.inf).argmin(), gaps.shape)
        labels[labels == labels[b]] = labels[a]
    return labels


@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.7, 1])
def test_genie_follows_its_definition(threshold):
    X = np.random.default_rng(1).standard_normal((151, 2))
    found = patrec.create("genie", n_clusters=5, gini_threshold=threshold).fit_predict(X)

    assert adjusted_rand_score(found, by_the_definition(X, 5, threshold)) == 1


def test_genie_matches_its_published_scores(public_data):
    folder = public_data / "clustering"
    for name, count, published in pd.read_csv(folder / "published.csv")[
        ["set", "k", "genie_ari"]
    ].values:
        table = pd.read_csv(folder / f"{name}.csv", dtype={"cluster": str})
        found = patrec.create("genie", n_clusters=count).fit_predict(table.iloc[:, :-1])
        score = agreement(table.cluster.to_numpy(str), found)["adjusted_rand_index"]

        assert score == pytest.approx(published, abs=0.005), name
