"""The rules on posteriors that can be checked by hand."""

from itertools import permutations

import numpy as np
import pytest

from patrec.decisions.decider import Decider
from patrec.decisions.evidence import UNUSABLE, Evidence, Validation
from patrec.decisions.policy import Policy
from patrec.errors import InputError
from patrec.options import build

AB = ["a", "b"]


def pairs(*firsts):
    return np.column_stack([firsts, 1 - np.array(firsts)])


def untested(*priors):
    return Validation(np.array(priors), np.empty(0, int), np.empty((0, len(priors))), np.empty(0))


def test_conditional_risks_are_the_posteriors_times_the_losses():
    decider = Decider("abc", loss=[[0, 1, 1], [1, 0, 1], [10, 10, 0]])

    assert np.allclose(decider.risks([[0.5, 0.3, 0.2]])[0, :3], [2.3, 2.5, 0.8])


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_least_risk_ignores_the_order_of_classes_and_the_scale_of_losses(order, scale):
    order = list(order)
    losses = scale * np.array([[0, 1, 1], [1, 0, 1], [10, 10, 0]])[np.ix_(order, order)]
    decider = Decider(np.array(["a", "b", "c"])[order], loss=losses)

    assert decider.predict([np.array([0.5, 0.3, 0.2])[order]]) == ["c"]


def test_many_classes_are_decided_jointly():
    rng = np.random.default_rng(0)
    posteriors, losses = rng.dirichlet(np.ones(300) / 20, 700), rng.integers(0, 50, (300, 300))

    decided = Decider(range(300), loss=losses).predict(posteriors)

    assert decided.tolist() == np.argmin(posteriors @ losses, axis=1).tolist()


def test_an_ambiguous_sample_is_rejected_and_a_clear_one_accepted():
    assert Decider(AB, reject_cost=0.2).predict(pairs(0.7, 0.9)).tolist() == ["(reject)", "a"]


@pytest.mark.parametrize(
    ("cost", "answers", "sets"),
    [
        (0, "----", ["", "", "", ""]),
        (0.2, "a--b", ["a", "", "", "b"]),
        (0.5, "aabb", ["a", "a", "b", "b"]),
        (0.7, "aabb", ["a", "ab", "ab", "b"]),
        (1, "aabb", ["ab", "ab", "ab", "ab"]),
    ],
)
def test_the_reject_zone_closes_at_one_half_and_then_the_classes_overlap(cost, answers, sets):
    decider, posteriors = Decider(AB, reject_cost=cost), pairs(1, 0.6, 0.4, 0.1)

    assert "".join(decider.predict(posteriors)).replace("(reject)", "-") == answers
    assert ["".join(decider.classes[row]) for row in decider.plausible(posteriors)] == sets


def test_margins_are_least_risk_by_another_name():
    loss = {"a": {"a": 0.1, "b": 2, "(reject)": 0.4}, "b": {"a": 3, "(reject)": 0.5}}
    # d = (b − a)/(b + a): a = 0.4 − 0.1, b = 3 − 0.5 for one class; 0.5 and 2 − 0.4 for the other.
    margins = {"a": 2.2 / 2.8, "b": 1.1 / 2.1}
    posteriors = pairs(*np.linspace(0, 1, 200))

    by_risk = Decider(AB, loss=loss).predict(posteriors)

    assert set(by_risk) == {"a", "b", "(reject)"}
    assert by_risk.tolist() == Decider(AB, margins=margins).predict(posteriors).tolist()


def test_a_margin_is_the_lead_over_the_strongest_rival():
    decided = Decider("abc", margins=0.2).predict([[0.5, 0.25, 0.25], [0.5, 0.1, 0.4]])

    assert decided.tolist() == ["a", "(reject)"]


def test_an_extra_action_is_taken_where_it_is_cheapest():
    loss = {"a": {"inspect": 0.3}, "b": {"a": 10, "inspect": 0.3}}

    decided = Decider(AB, loss=loss, extra_actions=["inspect"]).predict(pairs(0.99, 0.9, 0.2))

    assert decided.tolist() == ["a", "inspect", "b"]


def test_priors_in_use_replace_those_of_training():
    decider = Decider(AB, trained_priors=[0.5, 0.5], priors={"b": 0.1})

    assert np.allclose(decider.posteriors(pairs(0.5, 0.1)), pairs(0.9, 0.5))
    assert decider.predict(pairs(0.11, 0.09)).tolist() == ["a", "b"]


def test_unnamed_classes_share_the_remaining_prior_as_in_training():
    trained = [0.5, 0.1, 0.4]

    assert np.allclose(
        Decider("abc", trained, priors={"a": 0.9}).posteriors([trained]), [0.9, 0.02, 0.08]
    )
    assert np.allclose(Decider("abc", trained, priors="equal").posteriors([trained]), 1 / 3)


def test_grades_lie_between_thresholds_on_the_continuous_answer():
    grades = {"class": "a", "thresholds": [-0.5, 0.5], "names": ["no", "perhaps", "yes"]}

    margin, grade = Decider(AB, grades=grades).graded(pairs(0.1, 0.6, 0.8))

    assert np.allclose(margin, [-0.8, 0.2, 0.6])
    assert grade.tolist() == ["no", "perhaps", "yes"]


def test_grades_can_follow_a_loss_table():
    grades = {"class": "a", "loss": {"a": [4, 1, 0], "b": [0, 1, 4]}}

    _, grade = Decider(AB, grades=grades).graded(pairs(0.24, 0.26, 0.74, 0.76))

    assert grade.tolist() == ["1", "2", "2", "3"]


def test_classes_may_be_an_estimators_own_numbers():
    low, high = classes = np.array([3, 7])
    decider = Decider(classes, loss={high: {low: 5}}, grades={"class": high})

    assert decider.predict(pairs(0.9, 0.8)).tolist() == [3, 7]


def test_a_class_that_training_lacked_is_never_the_answer():
    policy = Policy(loss={"a": {"b": 9}, "b": {"a": 9}})
    evidence = Evidence(np.array([0]), np.array([[0.6, 0.4, 0]]), np.zeros(1))

    assert policy.rule(["a", "b", "new"], untested(0.5, 0.5, 0)).decide(evidence) == [0]


def test_a_rule_calls_an_unusable_sample_unknown():
    options = {"reject_cost": 0.2, "priors": {"a": 0.8}, "grades": {"class": "a"}}
    policy = build(Policy, options, "decision")
    evidence = Evidence(np.array([0, 1, UNUSABLE]), np.array([[0.6, 0.4], [0.2, 0.8], [0, 0]]), 0)

    rule = policy.rule(AB, untested(0.5, 0.5))

    assert [policy.actions(AB)[at] for at in rule.decide(evidence)] == [
        "a",
        "(reject)",
        "(unknown)",
    ]
    assert np.allclose(rule.posteriors(evidence), [[6 / 7, 1 / 7], [0.5, 0.5], [0, 0]])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"loss": {"craked": {"sound": 5}}}, "Did you mean 'cracked'"),
        ({"loss": {"cracked": {"suond": 5}, "sound": {"suond": 0}}}, "Did you mean 'sound'"),
        ({"loss": {"cracked": {"reject": 0.1}}}, r"Did you mean '\(reject\)'"),
        ({"loss": {"cracked": {"sound": 2}}, "extra_actions": ["sound"]}, "both a class"),
        ({"margins": {"Sound": 0.1}}, "Did you mean 'sound'"),
        ({"priors": {"sound": 0.5, "cracked": 0.1}, "trained_priors": [0.5, 0.5]}, "0.6, not to 1"),
        ({"grades": {"class": "sound", "loss": {"sound": [0, 1]}}}, "lacks the class 'cracked'"),
    ],
)
def test_a_policy_that_does_not_fit_the_classes_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        Decider(["cracked", "sound"], **options)


@pytest.mark.parametrize("posteriors", [[0.5, 0.5], [[2, -1]], [[0.2, 0.2]], [[np.nan, 1]]])
def test_anything_but_rows_of_probabilities_is_refused(posteriors):
    with pytest.raises(InputError, match=r"columns|probabilities"):
        Decider(AB).predict(posteriors)
