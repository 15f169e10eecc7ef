"""From posteriors to decisions: losses, priors, rejection and guarantees."""

from patrec.decisions.decider import Decider
from patrec.decisions.evidence import UNUSABLE, Evidence, TooFewSamples, Validation
from patrec.decisions.names import REJECT, UNKNOWN
from patrec.decisions.policy import Policy
from patrec.decisions.rule import Rule

__all__ = [
    "REJECT", "UNKNOWN", "UNUSABLE", "Decider", "Evidence", "Policy", "Rule", "TooFewSamples",
    "Validation",
]  # fmt: skip
