"""From posteriors to decisions: losses, priors, rejection and guarantees."""

from patrec.decisions.curves import Curve, rejection_curves, reliability
from patrec.decisions.decider import Decider
from patrec.decisions.evidence import REJECT, UNKNOWN, UNUSABLE, Evidence, TooFewSamples, Validation
from patrec.decisions.policy import Policy
from patrec.decisions.priors import prior_ratios
from patrec.decisions.rule import Rule

__all__ = [
    "REJECT", "UNKNOWN", "UNUSABLE", "Curve", "Decider", "Evidence", "Policy", "Rule",
    "TooFewSamples", "Validation", "prior_ratios", "rejection_curves", "reliability",
]  # fmt: skip
