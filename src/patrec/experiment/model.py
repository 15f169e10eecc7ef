"""The saved model: the whole way from a raw sample to a decision."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from patrec.arrays import Array, Indices, Names
from patrec.datasets.dataset import Column, Dataset
from patrec.decisions.evidence import UNUSABLE
from patrec.decisions.rule import Rule
from patrec.errors import InputError
from patrec.experiment import archive
from patrec.experiment.cache import as_part
from patrec.experiment.describing import describe_all
from patrec.experiment.new_data import as_dataset, raw_with_notes
from patrec.experiment.plan import Described
from patrec.experiment.threads import in_threads
from patrec.learning.learner import Trained

# Raise it whenever a stored record changes, and migrate the older trees in `_upgrade`.
FORMAT = 1
_IMAGES_AT_ONCE = 8
_ROWS_AT_ONCE = 20_000


@dataclass
class Model:
    name: str
    kind: str
    # The data source's options that say how to read a file.
    reading: dict[str, Any]
    columns: list[Column]
    descriptors: list[Described]
    # For each descriptor with its own distance, the training samples' descriptions.
    references: list[Array | None]
    trained: Trained
    rule: Rule
    # Every possible answer; the classes come first.
    actions: list[str]

    def predict(self, data: Any, **reading: Any) -> Names:
        """An answer for each sample in a path, a list of images or files, an array or a frame."""
        return np.array(self.answers(data, **reading)["predicted"])

    def answers(
        self,
        data: Any,
        *,
        threads: int = 1,
        progress: Callable[[int, int], None] = lambda done, total: None,
        **reading: Any,
    ) -> dict[str, list[Any]]:
        """The columns `sample`, `predicted`, `confidence` and `note`."""
        samples = as_dataset(data, self.kind, self.columns, self.reading | reading)
        descriptors = [part.descriptor.build() for part in self.descriptors]
        step = _IMAGES_AT_ONCE if self.kind == "images" else _ROWS_AT_ONCE
        step = min(step, 256) if any(part.gives_distances for part in self.descriptors) else step
        batches = np.split(np.arange(len(samples)), range(step, len(samples), step))
        answers: dict[str, list[Any]] = {"predicted": [], "confidence": [], "note": []}
        for found in in_threads(partial(self._answer, samples, descriptors), batches, threads):
            for column, values in zip(answers.values(), found):
                column += values.tolist()
            progress(len(answers["note"]), len(samples))
        return {"sample": samples.samples.tolist(), **answers}

    def _answer(self, data: Dataset, descriptors: list[Any], rows: Indices) -> list[Array]:
        raw, notes = raw_with_notes(data, rows)
        described = describe_all(descriptors, raw, len(self.columns) * (self.kind == "signals"))
        parts = []
        for part, descriptor, known, values in zip(
            self.descriptors, descriptors, self.references, described
        ):
            compared = values if known is None else descriptor.distances(values, known)
            parts.append(as_part(part, compared, data))
        evidence, _ = self.trained.assess(parts, with_novelty=self.rule.novelty_limit is not None)
        decided, posteriors = self.rule.decide(evidence), self.rule.posteriors(evidence)
        judged = np.where(decided < posteriors.shape[1], decided, posteriors.argmax(axis=1))
        confidence = posteriors[np.arange(len(rows)), judged].round(6).astype(object)
        unusable = evidence.predicted == UNUSABLE
        confidence[unusable], notes[unusable & (notes == "")] = None, "it holds no usable object"
        return [np.array(self.actions, object)[decided], confidence, notes]

    def save(self, path: str | Path) -> None:
        archive.save(
            path, {"format": FORMAT, "patrec": version("patrec"), "model": self}, compress=True
        )


def load(path: str | Path) -> Model:
    """Open a saved model. No code in the file is run."""
    try:
        model = archive.load(path, check=_upgrade)["model"]
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except (
        BadZipFile,
        ZlibError,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        ImportError,
    ):
        model = None
    # An import path would let the file choose a module to run.
    if not isinstance(model, Model) or any("." in p.descriptor.use for p in model.descriptors):
        raise InputError(f"{path} is not a patrec model, or it is damaged.")
    return model


def _upgrade(tree: dict[str, Any]) -> None:
    if tree["dict"]["format"] > FORMAT:
        raise InputError(f"was saved by patrec {tree['dict']['patrec']}. Upgrade to open it.")
