import numpy as np
import pytest
from scipy.special import expit

import patrec
from patrec.decisions.decider import Decider
from patrec.decisions.evidence import Validation
from patrec.decisions.recalibration import recalibration


def drawn(second_prior, count=4000):
    """From N(−1, 1) and N(1, 1), whose log odds are 2x plus those of the priors."""
    rng = np.random.default_rng(0)
    labels = (rng.random(count) < second_prior).astype(int)
    return rng.normal(2 * labels - 1), labels


def from_log_odds(odds):
    return expit(np.outer(odds, [-1, 1]))


@pytest.mark.parametrize("seed", range(5))
def test_an_svm_on_two_samples_a_class_has_posteriors_that_agree_with_its_predictions(seed):
    rng, labels = np.random.default_rng(seed), np.repeat(np.arange(3), 2)
    queries = rng.normal(size=(200, 2))

    model = patrec.Pipeline(method="svm").fit(rng.normal(size=(6, 2)), labels)

    assert np.allclose(model.predict_proba(queries).sum(axis=1), 1)
    assert np.array_equal(model.predict_proba(queries).argmax(axis=1), model.predict(queries))


def test_true_posteriors_are_left_alone():
    x, labels = drawn(0.5)
    validation = Validation(np.full(2, 0.5), labels, from_log_odds(2 * x), np.empty(0))

    assert recalibration(validation, with_offsets=True) is None


def test_overconfidence_is_mended_before_rejecting():
    x, labels = drawn(0.5)
    queries = from_log_odds(10 * np.array([-0.8, -0.6, 0.6, 0.8]))

    mended = Decider([0, 1], reject_cost=0.2).fit(from_log_odds(10 * x), labels)
    as_given = Decider([0, 1], reject_cost=0.2, recalibrate=False).fit(
        from_log_odds(10 * x), labels
    )

    assert mended.predict(queries).tolist() == [0, "(reject)", "(reject)", 1]
    assert as_given.predict(queries).tolist() == [0, 0, 1, 1]


def test_posteriors_that_ignore_the_priors_are_mended_before_losses_apply():
    x, labels = drawn(0.1)

    decider = Decider([0, 1], loss={1: {0: 9}}).fit(from_log_odds(2 * x), labels)

    # Nine times rarer and nine times dearer: the threshold is back at 0, and not at −1.1.
    assert decider.predict(from_log_odds(2 * np.array([-0.15, 0.15]))).tolist() == [0, 1]


def test_rejection_alone_never_changes_the_class_that_is_named():
    x, labels = drawn(0.1)
    posteriors = from_log_odds(10 * x)

    decider = Decider([0, 1], reject_cost=0.1).fit(posteriors, labels)

    assert decider.rule.recalibration
    assert np.array_equal(decider.posteriors(posteriors).argmax(axis=1), x > 0)
