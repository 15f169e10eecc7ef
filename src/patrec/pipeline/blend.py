"""Training several methods on one training set, and the weighted mean of their posteriors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from patrec.arrays import Array, Indices, Matrix, Vector
from patrec.decisions import UNUSABLE, Evidence, Validation
from patrec.errors import InputError
from patrec.pipeline.described import Features
from patrec.pipeline.preparation import FeatureBlock, usable_rows
from patrec.pipeline.training import Fitted, Trainer, TrainingSet

# The prior weights count for as much as this many specimens of each class.
_PRIOR_SPECIMENS = 5
_EM_STEPS = 200


@dataclass
class Member:
    """A method's place in an ensemble."""

    name: str
    # Its descriptors' positions among the pipeline's, and the say of each in their combination.
    positions: list[int]
    says: list[float]
    prior: float
    # Its general options, such as `reduce`, as they were written.
    general: dict[str, Any]

    def own(self, blocks: list[FeatureBlock]) -> list[FeatureBlock]:
        return [replace(blocks[at], weight=say) for at, say in zip(self.positions, self.says)]

    def entry(self, estimator: object, pool: Features) -> dict[str, Any]:
        """As an ensemble's `of` lists it."""
        features = Features([pool.descriptors[at] for at in self.positions], self.says)
        return {"use": estimator, "name": self.name, "features": features} | self.general


@dataclass
class Blend:
    """From descriptions to evidence, as `Fitted` is for one method."""

    members: list[Member]
    fits: list[Fitted]
    weights: Vector

    @property
    def lead(self) -> int:
        """The heaviest member, which measures novelty: distances of unlike kinds do not add."""
        return int(np.argmax(self.weights))

    def evidence(self, blocks: list[FeatureBlock], novelty: bool) -> tuple[Evidence, Indices]:
        own = [member.own(blocks) for member in self.members]
        shares = self.mean([fit.evidence(b, False)[0].posteriors for fit, b in zip(self.fits, own)])
        predicted = np.where(shares.any(axis=1), shares.argmax(axis=1), UNUSABLE).astype(np.int32)
        evidence = Evidence(predicted, shares, np.full(len(shares), np.inf, np.float32))
        nearest, lead = np.full(len(shares), -1, np.int32), self.fits[self.lead]
        if novelty and len(rows := usable_rows(own[self.lead])):
            X = lead.prepared(own[self.lead], rows)
            evidence.novelty[rows], nearest[rows] = lead.measure(X, predicted[rows])
        return evidence, nearest

    def mean(self, posteriors: list[Matrix]) -> Matrix:
        """A member has zeros for a sample that it cannot use, and leaves that to the others."""
        sums = np.sum([weight * each for weight, each in zip(self.weights, posteriors)], axis=0)
        return (sums / np.maximum(sums.sum(axis=1, keepdims=True), 1e-30)).astype(np.float32)


@dataclass
class Blender:
    """Trains a `Blend`, as a `Trainer` does one method."""

    members: list[Member]
    trainers: list[Trainer]

    def train(self, data: TrainingSet, calibrate: bool) -> tuple[Blend, Validation, dict[str, Any]]:
        """With the members' weights by name. It always calibrates, since its answers need that."""
        fits, validations, held_out = [], [], []
        for member, trainer in zip(self.members, self.trainers):
            try:
                fit, validation, _ = trainer.train(replace(data, blocks=member.own(data.blocks)))
            except InputError as error:
                raise InputError(f"the member {member.name}: {error}") from None
            fits.append(fit)
            validations.append(validation)
            held_out.append(np.zeros((len(data.labels), data.classes), np.float32))
            held_out[-1][fit.judged] = validation.posteriors
        rows = np.flatnonzero(np.all([each.any(axis=1) for each in held_out], axis=0))
        weights = mixture_weights(
            np.column_stack([each[rows, data.labels[rows]] for each in held_out]),
            data.groups[rows] * data.classes + data.labels[rows],
            np.array([member.prior for member in self.members]),
            _PRIOR_SPECIMENS * len(np.unique(data.labels)),
        )
        blend = Blend(self.members, fits, weights)
        shares = blend.mean(held_out)[fits[blend.lead].judged]
        named = {member.name: float(weight) for member, weight in zip(self.members, weights)}
        return blend, replace(validations[blend.lead], posteriors=shares), {"weights": named}


def mixture_weights(truths: Matrix, groups: Array, priors: Vector, strength: float) -> Vector:
    """The likeliest weights under a Dirichlet prior that is worth `strength` groups, by EM.

    `truths` has a row a sample and a column a member: the posterior of the sample's own class.
    The samples of a group together count once.
    """
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    truths, counts = truths.astype(float) + 1e-12, 1 / sizes[codes]
    weights = priors = priors / priors.sum()
    for _ in range(_EM_STEPS):
        credit = weights * (counts / (truths @ weights) @ truths)
        weights = (credit + strength * priors) / (len(sizes) + strength)
    return weights
