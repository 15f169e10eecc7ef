"""Constraints on the classes' risks, met on the validation samples by a Lagrange multiplier."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import asinh, exp, sinh, sqrt

import numpy as np
from pydantic import BaseModel, Field
from scipy.special import ndtri

from patrec.arrays import Indices, Matrix, Vector
from patrec.decisions.evidence import TooFewSamples, Validation, position
from patrec.decisions.guarantees import fewest_samples, mean_is_below
from patrec.decisions.rule import Rule
from patrec.errors import InputError
from patrec.options import STRICT_KEYS

# A strength is the multiplier's logarithm. This much outweighs the smallest posterior.
_REACH = 256.0
STEP = 1e-7
# For each standard deviation of confidence. It is measured: less fell short for `svm` and `bp`.
_ALLOWANCE = 0.45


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
        if validation.refitted and self.confidence:
            strength += max(ndtri(self.confidence), 0) * self._allowance(search, possible)
        return search.rule_at(min(strength, _REACH) + STEP)

    def _allowance(self, search: "Search", possible: Vector) -> float:
        """The strength that covers the difference between the validation fits and the final one.

        That shrinks like the test's own error, with the root of the count of alarms at the cap.
        Its unit is the strength that cuts the alarms to a fifth there.
        """
        share = (self.at_most - possible.min()) / np.ptp(possible)
        looser = possible.min() + np.ptp(possible) * min(5 * share, (1 + share) / 2)
        unit = search.first(lambda mean: mean <= self.at_most)
        unit -= search.first(lambda mean: mean <= looser)
        return _ALLOWANCE * unit / sqrt(share * len(search.labels))


def with_equal_risks(rule: Rule, classes: list[str], validation: Validation) -> Rule:
    """The least risk at which p₁r₁ = p₂r₂, as nearly as the validation samples allow."""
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


@dataclass
class Search:
    """Over held-out samples. The `target` class's own loss can only fall as the strength rises."""

    rule: Rule
    target: int
    posteriors: Matrix
    labels: Indices
    # Shape (classes, actions): what each outcome adds to the constrained total.
    costs: Matrix

    def rule_at(self, strength: float) -> Rule:
        assert self.rule.losses is not None
        losses = self.rule.losses.copy()
        losses[self.target] *= exp(strength)
        return replace(self.rule, losses=losses)

    def total(self, strength: float) -> float:
        return self._sum(self.labels, self.rule_at(strength).choose(self.posteriors))

    def first(self, holds: Callable[[float], bool]) -> float:
        """The least strength from which on the total `holds`, by bisection.

        A sample that is decided alike at both ends is settled, and is not looked at again.
        """
        posteriors, labels, settled = self.posteriors, self.labels, 0.0
        ends = [-_REACH, _REACH]
        chosen = [self.rule_at(end).choose(posteriors) for end in ends]
        while ends[1] - ends[0] > STEP:
            # Most samples turn near zero, so that is where halving pays first.
            middle = sinh((asinh(ends[0]) + asinh(ends[1])) / 2)
            found = self.rule_at(middle).choose(posteriors)
            total = settled + self._sum(labels, found)
            side = int(holds(total))
            ends[side], chosen[side] = middle, found
            (rows,) = (chosen[0] != chosen[1]).nonzero()
            if 2 * len(rows) < len(labels):
                posteriors, labels = posteriors.take(rows, axis=0), labels[rows]
                chosen = [each[rows] for each in chosen]
                settled = total - self._sum(labels, chosen[side])
        return ends[1]

    def _sum(self, labels: Indices, chosen: Indices) -> float:
        return float(self.costs.take(labels * self.costs.shape[1] + chosen).sum())
