"""The decision rules on plain arrays, for any library's posteriors."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from patrec.arrays import Array, Flags, Matrix, Vector
from patrec.decisions.evidence import UNKNOWN, Evidence, Validation, position
from patrec.decisions.policy import Policy
from patrec.decisions.rule import Rule
from patrec.errors import InputError
from patrec.options import build


class Decider:
    """Turns posteriors, with a column for each of `classes`, into answers.

    The options are those of an experiment's `decision`; `loss` may also be a matrix with a row for
    each true class and a column for each class and extra action. `trained_priors` are the shares
    that the posteriors assume; without them, `fit` takes its labels' shares.
    """

    def __init__(
        self, classes: Iterable[object], trained_priors: ArrayLike | None = None, **options: Any
    ) -> None:
        self.classes = np.asarray(list(classes))
        self._names = self.classes.astype(str).tolist()
        if options.get("loss") is not None and not isinstance(options["loss"], dict):
            options["loss"] = self._named(options["loss"], options.get("extra_actions", ()))
        self.policy: Policy = build(Policy, _plain(options), "Decider")
        others = self.policy.actions(self._names)[len(self._names) :]
        self.actions = np.array([*self.classes.tolist(), *others], object)
        self._priors = (
            None if trained_priors is None else self._checked(np.atleast_2d(trained_priors))[0]
        )
        self._rule: Rule | None = None
        policy = self.policy
        lacks_priors = policy.priors and self._priors is None
        if not (policy.false_alarms or policy.equal_risk or policy.unknown or lacks_priors):
            even = np.full(len(self._names), 1 / len(self._names))
            self._set(Validation(even, np.empty(0, int), np.empty((0, len(even))), np.empty(0)))

    def fit(
        self, posteriors: ArrayLike, labels: ArrayLike, novelty: ArrayLike | None = None
    ) -> Self:
        """Set the thresholds on samples that the classifier was not trained on."""
        evidence = self._evidence(posteriors, novelty)
        if np.shape(labels) != evidence.predicted.shape:
            raise InputError("`labels` needs one class for each row of the posteriors.")
        found, codes = np.unique(labels, return_inverse=True)
        codes = np.array([position(str(name), self._names, "labels") for name in found])[codes]
        # A class that these samples happen to lack must still be on offer.
        counts = np.bincount(codes, minlength=len(self._names)).clip(min=1)
        self._set(Validation(counts / counts.sum(), codes, evidence.posteriors, evidence.novelty))
        return self

    def predict(self, posteriors: ArrayLike, novelty: ArrayLike | None = None) -> Array:
        """For each row a class, an extra action, `(reject)` or `(unknown)`."""
        return self.actions[self.rule.decide(self._evidence(posteriors, novelty))]

    def posteriors(self, posteriors: ArrayLike) -> Matrix:
        """Under the `priors` in use."""
        return self.rule.posteriors(self._evidence(posteriors, 0))

    def risks(self, posteriors: ArrayLike) -> Matrix:
        """The conditional risk of each of `actions`."""
        return self.posteriors(posteriors) @ self.policy.losses(self._names)

    def plausible(self, posteriors: ArrayLike, novelty: ArrayLike | None = None) -> Flags:
        """The set-valued answer: marks the classes that it is better to name than to reject."""
        if not self.policy.rejects:
            raise InputError("a set-valued answer needs `reject_cost` or `margins`.")
        return self.rule.plausible(self._evidence(posteriors, novelty))

    def graded(
        self, posteriors: ArrayLike, novelty: ArrayLike | None = None
    ) -> tuple[Vector, Array | None]:
        """The continuous answer, and the grade if `grades` defines any."""
        if (grades := self.policy.grades) is None:
            raise InputError("a graded answer needs `grades`.")
        margin, grade = self.rule.graded(self._evidence(posteriors, novelty))
        return margin, np.array([*grades.answers, UNKNOWN])[grade] if grades.count else None

    @property
    def rule(self) -> Rule:
        if self._rule is None:
            raise InputError("these options need held-out samples: call `fit` first.")
        return self._rule

    def _set(self, validation: Validation) -> None:
        validation.priors = validation.priors if self._priors is None else self._priors
        self._rule = self.policy.rule(self._names, validation)

    def _named(
        self, matrix: ArrayLike, extra_actions: Iterable[str]
    ) -> dict[str, dict[str, float]]:
        actions = [*self._names, *extra_actions]
        if np.shape(matrix) != (len(self._names), len(actions)):
            raise InputError(f"`loss` needs {len(self._names)} rows and {len(actions)} columns.")
        rows = np.asarray(matrix, float).tolist()
        return {name: dict(zip(actions, row)) for name, row in zip(self._names, rows)}

    def _checked(self, shares: ArrayLike) -> Matrix:
        shares = np.asarray(shares, float)
        if shares.shape[1:] != self.classes.shape:
            raise InputError(f"expected {len(self.classes)} columns, not shape {shares.shape}.")
        totals = shares @ np.ones(len(self.classes))
        if not (shares.min(initial=0) >= 0 and np.abs(totals - 1).max(initial=0) < 0.02):
            raise InputError("probabilities cannot be negative, and each row must add up to 1.")
        return shares

    def _evidence(self, posteriors: ArrayLike, novelty: ArrayLike | None) -> Evidence:
        posteriors = self._checked(posteriors)
        if novelty is None and self.policy.unknown:
            raise InputError("`unknown` needs `novelty`: a score that is high for strangers.")
        novelty = np.broadcast_to(0.0 if novelty is None else novelty, len(posteriors))
        # Only a plain policy reads the classifier's own choice.
        own = posteriors.argmax(axis=1) if self.policy.is_plain else np.zeros(len(posteriors), int)
        return Evidence(own, posteriors, novelty)


def _plain(value: Any) -> Any:
    """Without NumPy's types, in which an estimator's `classes_` come."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
