"""The columns of predictions.parquet, for a task that has neither splits nor noise."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from patrec.datasets.dataset import Dataset
from patrec.io.writing import coded


def unsplit_predictions(
    data: Dataset, rows: Sequence[tuple[str, str]], predicted: Any
) -> dict[str, Any]:
    """`rows` name features and methods. `predicted` has each one's answers for all the samples."""
    row, sample = (index.ravel() for index in np.indices((len(rows), len(data))))
    zeros = np.zeros(len(row), np.int32)
    return {
        "features": coded([features for features, _ in rows], row),
        "method": coded([method for _, method in rows], row),
        "noise": coded(["none"], zeros),
        "level": zeros.astype(float),
        "split": zeros,
        "sample": coded(data.samples.tolist(), sample),
        "label": coded([""] * len(data) if data.labels is None else data.labels.tolist(), sample),
        "predicted": predicted,
    }
