"""Each decision rule beside its closed form, and German credit, through the real pipeline.

`python -m benchmarks.studies.decisions [gaussians | guarantees | credit | recalibration]`
"""

import sys

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtr

from benchmarks.harness import public_data
from benchmarks.running import run

LINE = {"use": "gaussians", "means": {"a": -1, "b": 1}}
CAP = {"class": "a", "at_most": 0.05}


def outcomes(low, high):
    """Rows a and b: the shares wrongly named and rejected, if x is rejected between these."""
    return np.array(
        [
            [ndtr(-1 - high), ndtr(high + 1) - ndtr(low + 1)],
            [ndtr(low - 1), ndtr(high - 1) - ndtr(low - 1)],
        ]
    )


def analytic(weight=1.0, l0=None, priors=(0.5, 0.5), miss=1):
    """Error, rejection, risk and each class's risk, with this multiplier on a's losses."""
    centre = np.log(weight * priors[0] / priors[1] / miss) / 2
    reach = np.log((1 - l0) / l0) / 2 if l0 else 0
    shares = outcomes(centre - reach, centre + reach)
    risks = shares[:, 0] * [1, miss] + shares[:, 1] * (l0 or 0)
    return *shares.mean(axis=0), risks @ priors, risks


def constrained(gap, **rule):
    return analytic(brentq(lambda weight: gap(*analytic(weight, **rule)[3]), 1e-3, 1e3), **rule)


def rules():
    rare, aimed = {"priors": {"a": 0.8, "b": 0.2}}, {"false_alarms": CAP | {"confidence": None}}
    rejecting, uneven = {"reject_cost": 0.2}, (0.8, 0.2)

    def capped(first, _):
        return first - 0.05

    def equal(first, second):
        return 0.8 * first - 0.2 * second

    return {
        "least error": ({}, analytic()),
        "losses 5 to 1": ({"loss": {"b": {"a": 5}}}, analytic(miss=5)),
        "priors": (rare, analytic(priors=uneven)),
        "rejection": (rejecting, analytic(l0=0.2)),
        "margins": ({"margins": 0.6}, analytic(l0=0.2)),
        "overlap": ({"reject_cost": 0.8}, analytic()),
        "equal risk": (rare | {"equal_risk": True}, constrained(equal, priors=uneven)),
        "equal risk with rejection": (
            rare | rejecting | {"equal_risk": True},
            constrained(equal, priors=uneven, l0=0.2),
        ),
        "false alarms": (aimed, constrained(capped)),
        "false alarms with rejection": (aimed | rejecting, constrained(capped, l0=0.2)),
        "false alarms with confidence": ({"false_alarms": CAP}, constrained(capped)),
        "false alarms with both": ({"false_alarms": CAP} | rejecting, constrained(capped, l0=0.2)),
    }


def gaussians():
    common = {"data": LINE | {"samples": 200_000}, "methods": ["gaussian_bayes"]}
    experiments = {name: common | {"decision": rule} for name, (rule, _) in rules().items()}
    grades = {"class": "b", "thresholds": [-0.6, 0, 0.6]}
    experiments["grades"] = common | {"decision": {"grades": grades}}
    experiments["unknown"] = common | {"decision": {"unknown": 0.05}}
    scores, predictions = run(experiments)
    print("| Rule | Error | Rejected | Risk |\n|---|---|---|---|")
    for name, (_, exact) in rules().items():
        row = scores[name].iloc[0]
        measured = row.error, row.get("rejected", 0), row.risk
        pairs = (f"{found:.4f} ({wanted:.4f})" for found, wanted in zip(measured, exact))
        print(f"| {name} | {' | '.join(pairs)} |")
    zone = outcomes(-np.log(2), np.log(2))[0, 1]
    print(f"overlap zone {scores['overlap'].overlap[0]:.4f} ({zone:.4f})")
    print(f"unknown {scores['unknown'].unknown[0]:.4f} (0.05)")
    graded = predictions["grades"].query("label == 'a'").grade.value_counts(normalize=True)
    edges = np.array([-np.inf, *np.arctanh(grades["thresholds"]), np.inf])
    print("grades of a", graded.sort_index().round(4).tolist(), np.diff(ndtr(edges + 1)).round(4))


def guarantees():
    """How often the promises hold on new samples, over many small training sets."""
    data = {"use": "gaussians", "means": {"a": [-0.5] * 5, "b": [0.5] * 5}, "samples": 20_200}
    common = {
        "data": data,
        "methods": ["gaussian_bayes", "svm", "minimum_distance"],
        "split": {"train_per_class": 100, "test_per_class": 2000, "repeats": 200},
    }
    decisions = {"cap": {"false_alarms": CAP}, "unknown": {"unknown": 0.05}}
    scores, predictions = run({name: common | {"decision": d} for name, d in decisions.items()})
    nulls = predictions["cap"].query("label == 'a'")
    rates = (nulls.predicted != "a").groupby([nulls.method, nulls.split]).mean()
    print("share of training sets under the cap", (rates <= 0.05).groupby("method").mean())
    print(scores["unknown"][["method", "unknown"]])


def german():
    path = public_data() / "tables/german.data"
    return {"use": "table", "path": str(path), "header": False, "label": 21}


def credit():
    experiment = {
        "data": german(),
        "split": {"folds": 10},
        "decision": {"loss": {"2": {"1": 5}}},
    }
    risks = []
    for seed in range(5):
        scores = run({"credit": experiment}, seed)[0]["credit"]
        risks.append(scores.set_index("method").risk.rename(f"seed {seed}"))
    risks = pd.concat(risks, axis=1)
    print(risks.assign(mean=risks.mean(axis=1)).round(3))


def recalibration():
    uneven = {
        "means": {"a": [0] * 4, "b": [1] * 4},
        "priors": {"a": 0.9, "b": 0.1},
        "samples": 5000,
    }
    cases = {
        "distance": ({"use": "gaussians"} | uneven, "minimum_distance", {"loss": {"b": {"a": 5}}}),
        "overconfident": (german(), "gaussian_bayes", {"reject_cost": 0.15}),
    }
    experiments = {
        f"{name} {on}": {"data": data, "methods": [method], "decision": rule | {"recalibrate": on}}
        for name, (data, method, rule) in cases.items()
        for on in (False, True)
    }
    for name, scores in run(experiments)[0].items():
        print(name, scores.filter(like="risk").iloc[0].round(3).to_dict())


STUDIES = {study.__name__: study for study in (gaussians, guarantees, credit, recalibration)}

if __name__ == "__main__":
    for study in sys.argv[1:] or STUDIES:
        STUDIES[study]()
