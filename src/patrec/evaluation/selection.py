"""Picking the best candidate, and the score that the act of picking really earns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from patrec.arrays import Array, Indices, Matrix, Vector

_DRAWS = 1000
# In standard errors of the paired difference.
_CLEARLY = 2
# More specimens than this are resampled in random blocks, which costs less and loses nothing.
_MOST_BLOCKS = 400


@dataclass
class Selection:
    winner: int
    # For each condition, corrected for the picking.
    accuracy: Vector
    risk: Vector


def select(
    losses: Array,
    right: Array,
    rows: Indices,
    rng: np.random.Generator,
    doubted: Sequence[bool] = (),
) -> Selection:
    """Take the least mean risk, ties going to the earlier candidate.

    One that is `doubted` must lead the first by more than chance would explain.

    `losses` and `right` are sums of shape (candidates, conditions, specimens), over each specimen's
    `rows` decisions. The correction picks on a bootstrap sample of the specimens and scores on
    those left out (Tsamardinos, Greasidou & Borboudakis 2018).
    """
    sums = losses.mean(axis=1)
    risks, leads = sums.sum(axis=1) / rows.sum(), sums - sums[0]
    errors = np.linalg.norm(leads - np.outer(risks - risks[0], rows), axis=1) / rows.sum()
    handicaps = _CLEARLY * errors * (doubted or 0)
    winner = int(_least(risks + handicaps))
    accuracy, risk = (sums[winner].sum(axis=1) / rows.sum() for sums in (right, losses))
    if len(losses) == 1 or len(rows) < 2:
        return Selection(winner, accuracy, risk)

    order = rng.permutation(len(rows))
    starts = np.linspace(0, len(rows), min(len(rows), _MOST_BLOCKS), endpoint=False).astype(int)
    losses, right, rows = (
        np.add.reduceat(x[..., order], starts, -1) for x in (losses, right, rows)
    )
    drawn = rng.multinomial(len(rows), np.full(len(rows), 1 / len(rows)), _DRAWS)
    picks = _least(drawn @ losses.mean(axis=1).T / (drawn @ rows)[:, None] + handicaps)
    # For each candidate and block: the share of the draws without the block that picked it.
    left_out = np.array([(drawn[picks == pick] == 0).sum(axis=0) for pick in range(len(losses))])
    shares = left_out / left_out.sum(axis=0) / rows.sum()
    return Selection(
        winner,
        accuracy=np.minimum(accuracy, np.einsum("cb,clb->l", shares, right)),
        risk=np.maximum(risk, np.einsum("cb,clb->l", shares, losses)),
    )


def _least(risks: Matrix) -> Indices:
    """The first position within rounding error of the least."""
    return np.argmax(risks <= risks.min(axis=-1, keepdims=True) * (1 + 1e-9), axis=-1)
