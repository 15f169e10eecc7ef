"""What a trained classifier says about samples, and the answers that are not classes."""

from dataclasses import dataclass

import numpy as np

from patrec.arrays import Indices, Matrix, Vector
from patrec.errors import InputError, suggestion

# In `predicted`, a sample with no usable object.
UNUSABLE = -1
UNKNOWN = "(unknown)"
REJECT = "(reject)"


class TooFewSamples(InputError):
    """The validation samples cannot set a threshold as surely as was asked."""


@dataclass
class Evidence:
    """A row for each sample. Classes are positions in the experiment's sorted class names."""

    # The estimator's own prediction.
    predicted: Indices
    # Shape (samples, classes); all zero for an unusable sample.
    posteriors: Matrix
    # The distance to the nearest training sample.
    novelty: Vector


@dataclass
class Validation:
    """What validation folds inside the training part show, for setting thresholds."""

    # Each class's share of the training samples.
    priors: Vector
    # Classes and posteriors of training samples, each judged by a fit that left its specimen out.
    labels: Indices
    posteriors: Matrix
    # The novelty that those samples would have if their specimens were new.
    novelty: Vector
    # The specimen of each of those samples; None if each is its own.
    groups: Indices | None = None
    # Whether the classifier in use is another fit than those which gave the posteriors.
    refitted: bool = False

    def independent(self, rows: Indices) -> Indices:
        """One of these rows for each specimen, since a guarantee counts no copies."""
        if self.groups is None:
            return rows
        return rows[np.unique(self.groups[rows], return_index=True)[1]]


def position(name: str, classes: list[str], option: str) -> int:
    if name not in classes:
        advice = suggestion(name, classes)
        raise InputError(f"`{option}` names '{name}', but there is no such class. {advice}")
    return classes.index(name)
