"""The keys of a retrieval experiment."""

from pydantic import Field

from patrec.config import defaults
from patrec.config.cells import Sweep
from patrec.config.components import Scope
from patrec.config.plan import Cell, Component, Retrieval
from patrec.config.schema import Entry, ExperimentKeys
from patrec.options import Several


class Settings(ExperimentKeys):
    features: Several[Entry] | None = Field(
        None, description="Descriptors; else the defaults. The first gives the `selected` row."
    )
    rerank: bool = Field(True, description="Also rank by the neighbourhoods that samples share.")
    neighbours: int | None = Field(
        None, ge=2, description="For re-ranking: about how many samples are alike."
    )

    planned = Retrieval

    def complete(self, experiment: Retrieval, scope: Scope) -> None:
        reranked = Component("reranked", self.model_dump(include={"neighbours"}, exclude_none=True))
        entries = self.features or defaults.RETRIEVAL_FEATURES[experiment.kind]
        experiment.cells = tuple(
            Cell(features, ranking.use, ranking.use, ranking)
            for features in Sweep(scope, experiment.kind, "descriptor").features(entries)
            for ranking in [*[reranked] * self.rerank, Component("distance")]
        )
