"""Training one method on one training part: tuning, preparing, fitting and calibrating."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from patrec.arrays import Flags, Indices, Matrix, Vector
from patrec.classifiers.base import Classifier
from patrec.classifiers.calibration import fit_sharpness, posteriors
from patrec.decisions.evidence import UNUSABLE, Evidence, Rehearsal
from patrec.errors import InputError
from patrec.evaluation.splits import Split, groups_per_class, stratified_folds
from patrec.learning.inputs import Part, taken, usable_rows
from patrec.learning.novelty import Landmarks
from patrec.learning.preparation import Preparation
from patrec.learning.vectors import Scale
from patrec.seeds import generator

_INNER_FOLDS = 3
# Once each class has this many samples judged unseen, the other inner folds are skipped.
_ENOUGH_OF_A_CLASS = 600


@dataclass
class Lesson:
    """A training part. Labels are positions among all the experiment's `classes`."""

    parts: list[Part]
    labels: Indices
    classes: int
    groups: Indices
    specimens: Indices
    # False for an augmented copy, which is learned from but never judged.
    original: Flags
    degrees: Vector | None = None

    def take(self, rows: Indices) -> "Lesson":
        degrees = None if self.degrees is None else self.degrees[rows]
        per_row = self.groups[rows], self.specimens[rows], self.original[rows], degrees
        return Lesson(taken(self.parts, rows, rows), self.labels[rows], self.classes, *per_row)


@dataclass
class Fit:
    preparation: Preparation
    estimator: Any
    classes: int

    def judge(self, X: Matrix) -> tuple[Indices, Matrix]:
        """Predictions, and a score for every class: −∞ for one that training lacked."""
        known = self.estimator.classes_
        if isinstance(self.estimator, Classifier):
            own = self.estimator.scores(X)
            predicted = known[own.argmax(axis=1)]
        else:
            predicted = self.estimator.predict(X)
            own = _foreign_scores(self.estimator, X, predicted)
        if len(known) == self.classes:
            return predicted, own
        scores = np.full((len(X), self.classes), -np.inf)
        scores[:, known] = own
        return predicted, scores


@dataclass
class Trained:
    fit: Fit
    # Rows of the training part that held a usable object.
    used: Indices
    sharpness: float
    landmarks: Landmarks
    rehearsal: Rehearsal
    tuned: dict[str, Any]

    def assess(self, parts: list[Part], with_novelty: bool = True) -> tuple[Evidence, Indices]:
        """The evidence, and for each sample the training row that it was taken for, or -1."""
        count = len(parts[0].values)
        evidence = Evidence(
            np.full(count, UNUSABLE, np.int32),
            np.zeros((count, self.fit.classes), np.float32),
            np.full(count, np.inf, np.float32),
        )
        nearest = np.full(count, -1, np.int32)
        if len(rows := np.flatnonzero(usable_rows(parts))):
            X = self.fit.preparation.apply(taken(parts, rows, self.used))
            predicted, scores = self.fit.judge(X)
            evidence.predicted[rows] = predicted
            evidence.posteriors[rows] = posteriors(scores, self.sharpness)
            if with_novelty:
                evidence.novelty[rows], closest = self.landmarks.measure(X, predicted)
                nearest[rows] = self.used[closest]
        return evidence, nearest


@dataclass
class Learner:
    estimator: Any
    scale: Scale = "auto"
    select: int | None = None
    # Settings to choose among by accuracy in inner folds; a tie goes to the first.
    tune: list[dict[str, Any]] = field(default_factory=list)
    seed: int = 0

    def train(self, lesson: Lesson, rehearse: bool = True) -> Trained:
        """Without `rehearse` the predictions are the same, but the posteriors are rough."""
        used = np.flatnonzero(usable_rows(lesson.parts))
        if len(used) < len(lesson.labels):
            lesson = lesson.take(used)
        if len(np.unique(lesson.labels)) < 2:
            raise InputError("fewer than two classes have a usable training sample.")
        tuned = max(self.tune, key=lambda o: self._with(o)._accuracy(lesson)) if self.tune else {}
        learner = self._with(tuned)
        fit, X = learner._fit(lesson)
        landmarks = Landmarks.choose(X, lesson.labels, fit.preparation.gives_distances)
        priors = np.bincount(lesson.labels, minlength=lesson.classes) / len(lesson.labels)
        if not rehearse:
            nothing = Rehearsal(priors, *_nothing_held_out(lesson), np.empty(0))
            return Trained(fit, used, 1.0, landmarks, nothing, tuned)

        rows, scores = learner._held_out(lesson)
        if hasattr(fit.estimator, "predict_proba"):
            sharpness = 1.0
        elif len(rows):
            sharpness = fit_sharpness(scores, lesson.labels[rows])
        else:
            sharpness = fit_sharpness(fit.judge(X)[1], lesson.labels)
        judged = rows if len(rows) else np.flatnonzero(lesson.original)
        rehearsal = Rehearsal(
            priors=priors,
            labels=lesson.labels[rows],
            posteriors=posteriors(scores, sharpness).astype(np.float32),
            novelty=landmarks.rehearse(X, lesson.groups, judged),
            groups=lesson.specimens[judged],
        )
        return Trained(fit, used, sharpness, landmarks, rehearsal, tuned)

    def _with(self, options: dict[str, Any]) -> "Learner":
        own = {name: options[name] for name in ("scale", "select") if name in options}
        others = {name: value for name, value in options.items() if name not in own}
        estimator = clone(self.estimator).set_params(**others) if others else self.estimator
        return replace(self, estimator=estimator, **own)

    def _fit(self, lesson: Lesson) -> tuple[Fit, Matrix]:
        preparation = Preparation.fit(lesson.parts, lesson.labels, self.scale, self.select)
        X = preparation.apply(lesson.parts)
        estimator = configured(self.estimator, self.seed, preparation.gives_distances)
        graded = lesson.degrees is not None and has_fit_parameter(estimator, "degrees")
        estimator.fit(X, lesson.labels, **({"degrees": lesson.degrees} if graded else {}))
        return Fit(preparation, estimator, lesson.classes), X

    def _inner_splits(self, lesson: Lesson) -> list[Split]:
        most = groups_per_class(lesson.labels, lesson.groups).max()
        folds = min(_INNER_FOLDS, most)
        rng = generator(self.seed, "inner folds")
        return stratified_folds(lesson.labels, lesson.groups, folds, rng) if folds > 1 else []

    def _held_out(self, lesson: Lesson) -> tuple[Indices, Matrix]:
        """Training rows, and their scores from fits that never saw their specimens."""
        rows, scores = _nothing_held_out(lesson)
        for split in self._inner_splits(lesson):
            known = np.unique(lesson.labels[split.train])
            judged = split.test[lesson.original[split.test]]
            judged = judged[np.isin(lesson.labels[judged], known)]
            if len(known) < 2 or not len(judged):
                continue
            try:
                fit, _ = self._fit(lesson.take(split.train))
                _, found = fit.judge(
                    fit.preparation.apply(taken(lesson.parts, judged, split.train))
                )
            except ValueError:
                # A method may need more samples, or more classes, than an inner fold has.
                continue
            rows, scores = np.concatenate([rows, judged]), np.concatenate([scores, found])
            if _rarest(lesson.labels[rows]) >= _ENOUGH_OF_A_CLASS:
                break
        return rows, scores

    def _accuracy(self, lesson: Lesson) -> float:
        if not self._inner_splits(lesson):
            raise InputError("`tune` needs at least two training specimens of a class.")
        rows, scores = self._held_out(lesson)
        return float(np.mean(scores.argmax(axis=1) == lesson.labels[rows])) if len(rows) else -1.0


def configured(estimator: Any, seed: int, on_distances: bool) -> Any:
    """A fresh copy, seeded unless it has a seed of its own."""
    fresh = clone(estimator)
    if getattr(fresh, "random_state", 0) is None:
        fresh.random_state = seed
    if on_distances:
        fresh.metric = "precomputed"
    if isinstance(fresh, Classifier) and hasattr(fresh, "probability"):
        # The inner folds calibrate it, so it need not keep its samples.
        fresh.probability = False
    return fresh


def _nothing_held_out(lesson: Lesson) -> tuple[Indices, Matrix]:
    return np.empty(0, int), np.empty((0, lesson.classes))


def _rarest(labels: Indices) -> int:
    return int(np.unique(labels, return_counts=True)[1].min())


def _foreign_scores(estimator: Any, X: Matrix, predicted: Indices) -> Matrix:
    if hasattr(estimator, "predict_proba"):
        return np.log(np.maximum(estimator.predict_proba(X), 1e-30))
    if not hasattr(estimator, "decision_function"):
        return (predicted[:, None] == estimator.classes_).astype(float)
    margins = estimator.decision_function(X)
    return np.column_stack([np.zeros(len(X)), margins]) if margins.ndim == 1 else margins
