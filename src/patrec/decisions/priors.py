"""The classes' shares where the classifier will be used, which seldom are the data's."""

from typing import Literal

import numpy as np

from patrec.arrays import Vector
from patrec.decisions.evidence import position
from patrec.errors import InputError

Priors = dict[str, float] | Literal["equal"] | None
# Allows for shares typed to two decimals, such as three times 0.33.
SLACK = 0.011


def check_priors(priors: Priors, classes: list[str], seen: Vector) -> None:
    if not isinstance(priors, dict):
        return
    for name in priors:
        position(name, classes, "priors")
    total = sum(priors.values())
    if len(priors) == len(classes) and total < 1 - SLACK:
        raise InputError(f"`priors` name every class but add up to {total:g}, not to 1.")
    unnamed = [name for name, share in zip(classes, seen) if share and name not in priors]
    if unnamed and total > 1 - 1e-9:
        raise InputError(f"`priors` add up to 1, which leaves nothing for '{unnamed[0]}'.")


def prior_ratios(priors: Priors, classes: list[str], seen: Vector) -> Vector:
    """Each class's share in use over its share `seen` in some samples; 0 if it is absent there.

    Classes that `priors` leaves out share the remainder in the proportions seen.
    """
    wanted = np.ones(len(classes)) if priors == "equal" else np.array(seen, float)
    if isinstance(priors, dict):
        named = np.array([name in priors for name in classes])
        wanted *= max(1 - sum(priors.values()), 0) / (seen[~named].sum() or 1)
        wanted[named] = [priors[name] for name in classes if name in priors]
    wanted[seen == 0] = 0
    return wanted / (wanted.sum() or 1) / np.where(seen > 0, seen, 1)
