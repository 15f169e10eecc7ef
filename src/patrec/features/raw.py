"""The data as they are."""

from dataclasses import dataclass

from patrec.arrays import Matrix
from patrec.features.base import Descriptor


@dataclass(eq=False, repr=False)
class Raw(Descriptor):
    """A table's columns, or a signal's values. Signals are stretched to one length."""

    equal_lengths = keeps_columns = True
    # For signals. A table's columns are evened out whatever describes them.
    scaling_power = 0.0

    def describe(self, X: Matrix) -> Matrix:
        return X
