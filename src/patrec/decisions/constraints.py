"""Constraints on the classes' risks, met on the validation."""

import numpy as np
from pydantic import BaseModel, Field

from patrec.arrays import Vector
from patrec.decisions.evidence import TooFewSamples, Validation
from patrec.decisions.guarantees import fewest_samples, mean_is_below
from patrec.decisions.multiplier import STEP, Search
from patrec.decisions.names import position
from patrec.decisions.rule import Rule
from patrec.errors import InputError
from patrec.options import STRICT_KEYS


class FalseAlarms(BaseModel):
    model_config = STRICT_KEYS

    target: str = Field(alias="class", description="The class that should raise no alarm.")
    at_most: float = Field(gt=0, description="The cap on its mean loss: by default its error rate.")
    confidence: float | None = Field(
        0.95, gt=0, lt=1, description="How sure the cap is to hold; null only aims at it."
    )

    def met(self, rule: Rule, classes: list[str], validation: Validation) -> Rule:
        """The least risk for the other classes under the cap (Neyman & Pearson 1933)."""
        assert rule.losses is not None
        target = position(self.target, classes, "false_alarms")
        possible = rule.losses[target, rule.offered]
        if not possible.min() < self.at_most < possible.max():
            raise InputError(
                f"`at_most` of `false_alarms` must lie between the least and the greatest loss "
                f"of '{self.target}': {possible.min():g} and {possible.max():g}."
            )
        rows = validation.independent(np.flatnonzero(validation.labels == target))
        if len(rows) < (needed := fewest_samples(possible, self.at_most, self.confidence)):
            raise TooFewSamples(
                f"`false_alarms` needs {needed} held-out training specimens of '{self.target}', "
                f"but there are {len(rows)}. Add some, raise `at_most` or lower `confidence`."
            )
        posteriors, labels = validation.posteriors.take(rows, axis=0), validation.labels[rows]
        search = Search(rule, target, posteriors, labels, rule.losses / len(rows))
        strength = search.first(
            lambda mean: mean_is_below(mean, len(rows), possible, self.at_most, self.confidence)
        )
        return search.rule_at(strength + STEP)


def with_equal_risks(rule: Rule, classes: list[str], validation: Validation) -> Rule:
    """The least risk at which p₁r₁ = p₂r₂, as nearly as the validation allows."""
    assert rule.losses is not None
    pair = np.flatnonzero(validation.priors)
    if len(pair) != 2:
        raise InputError(f"`equal_risk` balances two classes, but there are {len(pair)}.")
    counts = np.bincount(validation.labels, minlength=len(classes))[pair]
    if counts.min() == 0:
        raise TooFewSamples(
            f"`equal_risk` needs 2 training specimens of '{classes[pair[counts.argmin()]]}', "
            "so that one can be held out."
        )
    signed: Vector = np.zeros(len(classes))
    signed[pair] = (validation.priors * rule.shift)[pair] / counts * [1, -1]
    gap = Search(
        rule, pair[0], validation.posteriors, validation.labels, signed[:, None] * rule.losses
    )
    # The gap falls in steps: it may jump over zero, or rest on it for a while.
    zero = 1e-12 * rule.losses.max()
    start = gap.first(lambda total: total <= zero)
    before, after = gap.total(start - 2 * STEP), gap.total(start + STEP)
    if abs(after) > zero:
        return gap.rule_at(start - 2 * STEP if before < -after else start + STEP)
    end = gap.first(lambda total: total < -zero)
    return gap.rule_at(0 if start <= 0 < end else (start + end) / 2)
