"""Thresholds hold their rates on new samples, through the fitted pipeline."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import patrec
from patrec.decisions import Policy, Validation
from patrec.method_options import ClassifierOptions
from patrec.options import build
from patrec.pipeline.preparation import FeatureBlock, taken
from patrec.pipeline.training import Trainer, TrainingSet
from patrec.samples import Column

CAP = {"false_alarms": {"class": "0", "at_most": 0.05}}


def trained(blocks, groups, calibrate, **options):
    labels = np.arange(len(groups)) // 2 % 2
    trainer = Trainer(patrec.create("nearest_neighbour"), ClassifierOptions(**options))
    data = TrainingSet(blocks, labels, 2, groups, groups, np.ones(len(groups), bool))
    return trainer.train(data, calibrate)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize(
    ("scale", "power", "text"),
    [
        ("auto", 1, False),
        ("auto", 0.5, False),
        ("auto", 1, True),
        ("standard", 0, True),
        ("none", 1, False),
    ],
)
def test_a_training_rows_novelty_is_what_a_fit_without_it_finds(scale, power, text, copies):
    rng = np.random.default_rng(0)
    # Rows 0 and 4 are by far each other's nearest, whatever the scaling.
    X = rng.lognormal(size=(12, 30))
    X[0] = X[4] + rng.normal(0, 0.1, 30)
    X[:, 1], X[:, 2] = np.arange(12) == 0, np.arange(12) % 3
    columns = [Column(str(n), ["a", "b", "c"] if n == 2 else None) for n in range(30)]
    blocks = [FeatureBlock(X, scaling_power=power, columns=columns * text)]
    groups, rest = np.arange(12) // copies, np.arange(copies, 12)

    validation = trained(blocks, groups, True, scale=scale)[1]
    held_out = validation.novelty[validation.groups == 0][0]
    without = trained(taken(blocks, rest, rest), groups[rest], False, scale=scale)[0]

    assert held_out == pytest.approx(without.evidence(blocks, novelty=True)[0].novelty[0], 1e-5)


@pytest.mark.parametrize(
    ("columns", "options"), [(1000, {}), (1000, {"select": 20}), (20, {"reduce": 5})]
)
def test_unknown_gives_up_about_its_share_on_many_columns_and_few_samples(columns, options):
    rates = []
    for seed in range(25):
        X = np.random.default_rng(seed).normal(size=(159, columns))
        model = patrec.Pipeline(
            method={"use": "minimum_distance"} | options, decision={"unknown": 0.05}
        )
        rates.append(np.mean(model.fit(X[:59], np.arange(59) % 2).predict(X[59:]) == "(unknown)"))

    assert 0.025 < np.mean(rates) < 0.07


def test_novelty_adds_up_a_descriptors_own_distances_and_those_of_vectors():
    X, groups = np.random.default_rng(0).normal(size=(12, 4)), np.arange(12)
    blocks = [FeatureBlock(abs(X[:, :1] - X[:, 0]), are_distances=True), FeatureBlock(X[:, 1:])]

    fitted, validation, _ = trained(blocks, groups, True, scale="none")

    distances = fitted.preparation.apply(blocks) + np.diag(np.full(12, np.inf))
    assert validation.novelty == pytest.approx(distances.min(axis=1)[validation.groups])


def test_the_cap_on_false_alarms_holds_for_an_svms_final_fit():
    held = []
    for seed in range(100):
        rng, labels = np.random.default_rng(seed), np.repeat([0, 1], [124, 40])
        X = rng.normal(0.4 * labels[:, None], size=(164, 20))
        model = patrec.Pipeline(method="svm", decision=CAP).fit(X, labels)
        held.append(model.predict(rng.normal(size=(1500, 20))).mean() <= 0.05)

    assert np.mean(held) >= 0.95


def test_the_allowance_for_the_final_fit_fades_as_specimens_grow():
    def allowance(count):
        odds = np.random.default_rng(0).normal(size=count)
        fixed = Validation(
            np.full(2, 0.5), np.zeros(count, int), expit(np.outer(odds, [-1, 1])), odds
        )
        policy = build(Policy, CAP, "decision")
        exact, safe = (policy.rule(["0", "1"], replace(fixed, refitted=r)) for r in (False, True))
        return np.log(safe.losses[0, 1] / exact.losses[0, 1])

    # The 95% and 75% points of N(0, 1) are 0.97 apart.
    assert allowance(20_000) == pytest.approx(0.45 * 1.645 * 0.97 / np.sqrt(1000), rel=0.05)
    assert allowance(200) > 5 * allowance(20_000)
