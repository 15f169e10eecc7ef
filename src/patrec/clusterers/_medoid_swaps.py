"""Exchanging a medoid for another sample, as in FasterPAM (Schubert & Rousseeuw 2021).

One pass over the samples prices a candidate's exchange with every one of the k medoids.
"""

import numpy as np

from patrec.arrays import Indices, Matrix
from patrec.compiled import kernel


class Medoids:
    def __init__(self, rows: Indices, distances: Matrix) -> None:
        """`distances` has a row for each medoid and a column for each sample."""
        self.rows, self.distances = rows, distances
        # Each sample's nearest and second nearest medoid, and how far they are.
        self.ranked = np.zeros((2, distances.shape[1]), np.uint32)
        self.reach = np.full((2, distances.shape[1]), np.inf)
        _rank(distances, 0, self.ranked, self.reach)

    @property
    def cost(self) -> float:
        return float(self.reach[0].sum())

    @property
    def labels(self) -> Indices:
        labels = self.ranked[0].astype(np.intp)
        # Of equal samples that are both medoids, each keeps its own cluster.
        labels[self.rows] = np.arange(len(self.rows))
        return labels

    def offer(self, candidates: Indices, distances: Matrix, places: Indices) -> int:
        """Take the first candidate that lowers the cost, and return its position, or else -1.

        The distances from `candidates[i]` are in row `places[i]` of `distances`.
        """
        at, leaving = _first_gain(distances, places, self.ranked[0], self.reach, len(self.rows))
        if at >= 0:
            self.rows[leaving], self.distances[leaving] = candidates[at], distances[places[at]]
            _rank(self.distances, leaving, self.ranked, self.reach)
        return at


@kernel
def _rank(distances: Matrix, changed: int, ranked: Indices, reach: Matrix) -> None:
    """Bring `ranked` and `reach` up to date after one row of `distances` has changed."""
    for i in range(distances.shape[1]):
        stale = ranked[0, i] == changed or ranked[1, i] == changed
        if stale:
            reach[0, i] = reach[1, i] = np.inf
        for medoid in range(0 if stale else changed, len(distances) if stale else changed + 1):
            distance = distances[medoid, i]
            if distance < reach[0, i]:
                ranked[1, i], reach[1, i] = ranked[0, i], reach[0, i]
                ranked[0, i], reach[0, i] = medoid, distance
            elif distance < reach[1, i]:
                ranked[1, i], reach[1, i] = medoid, distance


@kernel
def _first_gain(
    distances: Matrix, places: Indices, nearest: Indices, reach: Matrix, count: int
) -> tuple[int, int]:
    first, second, n = reach[0], reach[1], len(nearest)
    # With the samples in the order of their clusters, each medoid's loss is one plain sum.
    starts = np.zeros(count + 1, np.intp)
    for i in range(n):
        starts[nearest[i] + 1] += 1
    starts = np.cumsum(starts)
    filled, members = starts.copy(), np.empty(n, np.uint32)
    for i in range(n):
        members[filled[nearest[i]]] = i
        filled[nearest[i]] += 1

    losses, rounding = np.empty(n), 1e-12 * first.sum()
    for at in range(len(places)):
        row, gain = distances[places[at]], 0.0
        for i in range(n):
            kept = row[i] if row[i] < first[i] else first[i]
            gain += first[i] - kept
            losses[i] = (row[i] if row[i] < second[i] else second[i]) - kept
        for medoid in range(count):
            own, loss, done = members[starts[medoid] : starts[medoid + 1]], 0.0, 0
            # Losses only add up, so most medoids are ruled out by their first few samples.
            while done < len(own) and loss < gain - rounding:
                some = own[done : done + 32]
                for i in range(len(some)):
                    loss += losses[some[i]]
                done += 32
            if loss < gain - rounding:
                whole = np.zeros(count)
                for i in range(n):
                    whole[nearest[i]] += losses[i]
                return at, int(whole.argmin())
    return -1, -1
