import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.preprocessing import scale

import patrec


@pytest.mark.parametrize("columns", [5, 200])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("name", "options", "library"),
    [("logistic", {"C": 0.1}, LogisticRegression), ("ridge", {"alpha": 30}, RidgeClassifier)],
)
def test_in_any_unit_the_answers_are_the_librarys_on_z_scores(
    name, options, library, classes, columns
):
    y = np.arange(30) % classes
    X, new = np.random.default_rng(0).standard_normal((2, 30, columns)) + y[:, None]
    X = scale(X)

    found = patrec.create(name, **options).fit(X / 1000 + 7, y).decision_function(new / 1000 + 7)

    assert found == pytest.approx(library(**options).fit(X, y).decision_function(new), abs=0.01)


def test_ridge_raises_its_penalty_when_the_columns_are_noise():
    y = np.arange(60) % 2
    noise = np.random.default_rng(0).standard_normal((60, 10))

    assert patrec.create("ridge").fit(noise, y).alpha_ >= 100
    assert patrec.create("ridge").fit(np.c_[y, noise], y).alpha_ < 1
