"""The rules that set a threshold on held-out samples."""

import numpy as np
import pytest
from scipy.special import expit, ndtr, ndtri

from patrec.decisions.decider import Decider
from patrec.decisions.evidence import TooFewSamples, Validation
from patrec.decisions.policy import Policy
from patrec.errors import InputError
from patrec.options import build

CLASSES = ["null", "signal"]
CAP = {"class": "null", "at_most": 0.05}


def posteriors(x):
    """Of N(−1, 1) against N(1, 1), with equal priors."""
    return expit(np.outer(x, [-2, 2]))


def population(count=20_000):
    normals = ndtri((np.arange(count) + 0.5) / count)
    return posteriors(np.append(normals - 1, normals + 1)), np.repeat(CLASSES, count)


def thresholds(decider):
    x = np.linspace(-4, 4, 80_001)
    decided = decider.rule.choose(posteriors(x))
    return x[np.flatnonzero(np.diff(decided))]


def test_a_reject_cost_of_one_fifth_gives_the_known_thresholds():
    assert thresholds(Decider(CLASSES, reject_cost=0.2)) == pytest.approx(
        [-0.69315, 0.69315], abs=2e-4
    )


def test_false_alarms_held_at_five_per_cent_give_the_known_threshold():
    decider = Decider(CLASSES, false_alarms=CAP | {"confidence": None}).fit(*population())

    (threshold,) = thresholds(decider)

    assert threshold == pytest.approx(0.64485, abs=5e-4)
    assert ndtr(threshold - 1) == pytest.approx(0.36124, abs=2e-4)


def test_equal_components_give_the_known_threshold():
    decider = Decider(CLASSES, equal_risk=True, priors={"null": 0.8}).fit(*population())

    (threshold,) = thresholds(decider)

    assert threshold == pytest.approx(0.45329, abs=5e-4)
    assert [0.8 * ndtr(-1 - threshold), 0.2 * ndtr(threshold - 1)] == pytest.approx(
        [0.05846] * 2, abs=1e-4
    )


def test_constraints_count_the_cost_of_rejection():
    def risks(**options):
        low, high = thresholds(Decider(CLASSES, reject_cost=0.2, **options).fit(*population()))
        return 0.8 * ndtr(-1 - high) + 0.2 * ndtr(-1 - low), 0.8 * ndtr(low - 1) + 0.2 * ndtr(
            high - 1
        )

    capped, _ = risks(false_alarms=CAP | {"confidence": None})
    first, second = risks(equal_risk=True, priors={"null": 0.8})

    assert capped == pytest.approx(0.05, abs=1e-4)
    assert 0.8 * first == pytest.approx(0.2 * second, abs=1e-4)


def test_of_a_hundred_null_scores_the_ninety_ninth_is_the_threshold():
    scores = np.arange(1, 101) / 10
    decider = Decider(CLASSES, false_alarms=CAP).fit(posteriors(scores), ["null"] * 100)

    assert decider.predict(posteriors([9.9, 9.9001])).tolist() == CLASSES


def test_below_fifty_nine_null_scores_it_says_how_many_are_needed():
    decider = Decider(CLASSES, false_alarms=CAP)

    with pytest.raises(TooFewSamples, match=r"needs 59 .* there are 58"):
        decider.fit(posteriors(np.arange(58) / 20), ["null"] * 58)
    decider.fit(posteriors(np.arange(59) / 20), ["null"] * 59)
    assert thresholds(decider) == pytest.approx([2.9], abs=2e-4)


@pytest.mark.parametrize("reject_cost", [None, 0.2])
def test_the_cap_holds_as_often_as_its_confidence_says(reject_cost):
    rng, held = np.random.default_rng(0), []
    decider = Decider(CLASSES, false_alarms=CAP | {"confidence": 0.8}, reject_cost=reject_cost)
    nulls = population(2000)[0][:2000]
    for _ in range(150):
        decider.fit(posteriors(rng.normal(-1, 1, 150)), ["null"] * 150)
        held.append(decider.policy.losses(CLASSES)[0, decider.rule.choose(nulls)].mean() <= 0.05)

    assert np.mean(held) >= 0.8


def test_tied_and_certain_posteriors_do_not_break_the_cap():
    votes = np.repeat([[1.0, 0], [0.5, 0.5], [0, 1]], [80, 19, 1], axis=0)

    decider = Decider(CLASSES, false_alarms=CAP).fit(votes, ["null"] * 100)

    assert decider.predict([[1, 0], [0.5, 0.5], [0, 1]]).tolist() == ["null", "null", "signal"]


def test_copies_of_one_specimen_count_once():
    validation = Validation(
        np.full(2, 0.5),
        np.zeros(80, int),
        posteriors(np.zeros(80)),
        np.ones(80),
        np.arange(80) // 8,
    )

    for options in ({"false_alarms": CAP}, {"unknown": 0.05}):
        with pytest.raises(TooFewSamples, match="there are 10"):
            build(Policy, options, "decision").rule(CLASSES, validation)


def test_unknown_gives_up_at_most_its_share_of_known_objects():
    sure, decider = posteriors(np.full(39, -9)), Decider(CLASSES, unknown=0.05)

    # A fortieth sample is among the two most novel with a chance of 5%.
    decider.fit(sure, ["null"] * 39, novelty=np.arange(1, 40))

    assert decider.predict(sure[:2], novelty=[38, 38.1]).tolist() == ["null", "(unknown)"]
    with pytest.raises(TooFewSamples, match=r"needs 19 .* there are 18"):
        decider.fit(sure[:18], ["null"] * 18, novelty=np.arange(18))


def test_equal_risk_leaves_separable_classes_alone_and_refuses_three():
    decider = Decider(CLASSES, equal_risk=True).fit(posteriors([-1, 3]), CLASSES)

    assert thresholds(decider) == pytest.approx([0], abs=2e-4)
    with pytest.raises(InputError, match="two classes, but there are 3"):
        Decider("abc", equal_risk=True).fit(np.eye(3), list("abc"))


def test_a_threshold_is_not_guessed_without_held_out_samples():
    with pytest.raises(InputError, match="call `fit` first"):
        Decider(CLASSES, false_alarms=CAP).predict([[1, 0]])
