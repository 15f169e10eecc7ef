"""Two species of biting midge."""

from dataclasses import dataclass

import numpy as np

from patrec.datasets.dataset import Request, Source
from patrec.samples import Column, Table

# Antenna and wing lengths in millimetres.
_SPECIMENS = {
    "Af": "1.38 1.64  1.40 1.70  1.24 1.72  1.36 1.74  1.38 1.82  1.48 1.82  1.54 1.82  "
    "1.38 1.90  1.56 2.08",
    "Apf": "1.14 1.78  1.20 1.86  1.18 1.96  1.30 1.96  1.26 2.00  1.28 2.00",
}
# The three specimens that the classical exercise asks about.
UNLABELLED = ((1.24, 1.80), (1.28, 1.84), (1.40, 2.04))


@dataclass
class Midges(Source):
    """Antenna and wing lengths of nine Af and six Apf midges (Grogan & Wirth 1981)."""

    kind = "table"

    def _load(self, request: Request) -> Table:
        lengths = [np.array(text.split(), float).reshape(-1, 2) for text in _SPECIMENS.values()]
        labels = np.repeat(list(_SPECIMENS), [len(each) for each in lengths])
        columns = [Column("antenna_mm"), Column("wing_mm")]
        return Table(np.vstack(lengths), labels, columns=columns)
