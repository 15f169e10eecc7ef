import numpy as np
import pytest
from scipy.spatial.distance import cdist

from patrec.evaluation.retrieval import rerank


def chains():
    """Two parallel chains of 20 points, nearer to each other than to their own far ends."""
    points = [(x, y) for y in (0, 5) for x in range(20)]
    return cdist(points, points)


def test_the_ends_of_a_chain_come_together():
    before, after = (set(np.argsort(gaps[0])[:10]) for gaps in (chains(), rerank(chains(), 4)))

    assert max(before) >= 20
    assert after == set(range(10))


def test_neither_the_unit_nor_the_order_matters():
    gaps = cdist(*[np.random.default_rng(0).normal(size=(40, 3))] * 2)

    assert rerank(1e-4 * gaps[::-1, ::-1])[::-1, ::-1] == pytest.approx(rerank(gaps))


def test_an_unusable_sample_harms_no_other():
    found = rerank(np.pad(chains(), (0, 1), constant_values=np.nan))

    assert np.isnan(found[-1]).all()
    assert found[:-1, :-1] == pytest.approx(rerank(chains()))


@pytest.mark.parametrize("places", [[0], [0, 1], [0, 0, 0], [0] * 20 + [1], [0, 1, 2, 1e6]])
def test_few_samples_copies_and_outliers_give_finite_distances(places):
    gaps = abs(np.subtract.outer(places, places)).astype(float)

    found = rerank(gaps)

    assert np.isfinite(found).all()
    assert found[0].argmax() == gaps[0].argmax()
