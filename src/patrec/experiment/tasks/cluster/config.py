"""The keys of a clustering experiment."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field, PositiveInt
from sklearn.base import DensityMixin

from patrec import registry
from patrec.errors import InputError
from patrec.experiment.config.cells import Crossing
from patrec.experiment.config.components import Scope, as_mapping
from patrec.experiment.config.schema import Several, SweepKeys
from patrec.experiment.plan import Cell, Experiment
from patrec.experiment.tasks.cluster import defaults
from patrec.options import option_model

# Stands for `n_clusters` while the cells are made, to show which methods set none of their own.
_OPEN = 10**9


class Settings(SweepKeys):
    n_clusters: Annotated[Several[PositiveInt], Field(max_length=200)] | None = Field(
        None, description="How many clusters, or a list to choose from; else up to 20."
    )
    criterion: Literal["separation", "silhouette", "calinski_harabasz", "davies_bouldin", "gap"] = (
        Field("separation", description="What chooses the number of clusters.")
    )
    scale: Literal["auto", "standard", "none"] | None = Field(
        None, description="For each method that sets none of its own; `standard` z-scores."
    )
    fit_on: int | None = Field(
        None,
        ge=2,
        description="Cluster at most this many random samples; each other joins its nearest. "
        "The default is 10,000 for the default methods, and all for named ones.",
    )
    f_alpha: float = Field(1, gt=0, description="The F-measure's weight of recall over precision.")


def complete(experiment: Experiment, settings: Settings, scope: Scope) -> None:
    lowest = 1 if settings.criterion == "gap" else 2
    counts = sorted(set(settings.n_clusters or range(lowest, defaults.MOST_CLUSTERS + 1)))
    crossing = Crossing(scope, experiment.kind, "clusterer", {"n_clusters": _OPEN})
    # The default methods all try every count, so that they can be compared at the chosen one.
    may_find = settings.n_clusters is None and settings.methods is not None
    needs_vectors, cells = settings.criterion not in ("separation", "silhouette"), []
    methods = settings.methods or defaults.METHODS
    if settings.scale:
        with scope.at("methods"):
            methods = [{"scale": settings.scale} | as_mapping(entry) for entry in methods]
    for cell in crossing.cells(settings.features or defaults.FEATURES[experiment.kind], methods):
        cell = _with_counts(cell, counts, may_find)
        if cell.method.tune and cell.features.gives_distances and needs_vectors:
            reason = f"{settings.criterion} needs vectors, and the descriptor gives only distances"
            crossing.left_out.append(f"{cell.name} on {cell.features.name}: {reason}")
        else:
            cells.append(cell)
    if not cells:
        with scope.at("criterion"):
            raise InputError(f"{reason}. Use separation or silhouette.")
    experiment.cells, experiment.left_out = tuple(cells), tuple(crossing.left_out)
    experiment.training = {
        "fit_on": settings.fit_on or (None if settings.methods else defaults.FIT_ON),
        "criterion": settings.criterion,
        "counts_given": settings.n_clusters is not None,
    }
    experiment.judging = {"n_clusters": counts, "f_alpha": settings.f_alpha}


def count_option(kind: type) -> str:
    """scikit-learn's mixtures have their own name for `n_clusters`."""
    return "n_components" if issubclass(kind, DensityMixin) else "n_clusters"


def _with_counts(cell: Cell, counts: list[int], may_find: bool) -> Cell:
    """Several counts go into the method's `tune`. A method that can find its own count may."""
    estimator = cell.method.estimator
    kind = registry.lookup(estimator.use)
    option, declared = count_option(kind), option_model(kind).model_fields
    if option not in declared or estimator.options.get(option, _OPEN) != _OPEN:
        return cell
    finds = may_find and declared[option].default is None
    options = estimator.options | {option: None if finds else counts[0]}
    if options.get("distance_threshold") is not None:
        finds, options = True, {k: v for k, v in options.items() if k != option}
    tune = () if finds or len(counts) == 1 else tuple({option: count} for count in counts)
    method = replace(cell.method, estimator=replace(estimator, options=options), tune=tune)
    return replace(cell, method=method)
