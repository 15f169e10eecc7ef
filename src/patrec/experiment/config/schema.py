"""The keys of a config, apart from the components' own options."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, NonNegativeFloat

from patrec.experiment.config.document import as_list
from patrec.options import STRICT_KEYS

T = TypeVar("T")
# A list, or its only item.
Several = Annotated[list[T], BeforeValidator(as_list), Field(min_length=1)]
# A component's name, or a mapping with `use` and options; checked against the component later.
Entry = Any
Levels = dict[str, Several[NonNegativeFloat]]


class Keys(BaseModel):
    model_config = STRICT_KEYS


class Config(Keys):
    experiments: dict[str, Any] = Field(min_length=1, description="Experiments by name.")
    seed: int = Field(0, description="All randomness derives from it.")
    output: str = Field("results", description="The folder of results, in the working directory.")
    plugins: Annotated[list[str], BeforeValidator(as_list)] = Field(
        [], description="Python files that register components."
    )
    time_limit: float = Field(
        3600, gt=0, description="Seconds for one cell, one set of distances or the final refit."
    )
    cells_per_job: int = Field(500, ge=1, description="Quick cells in a job; fewer spread wider.")


class ExperimentKeys(Keys):
    """What every task has. Each task's `config.Settings` adds its own."""

    task: str = Field("classify", description="What to do with the data.")
    title: str | None = Field(None, description="A heading for the report.")
    data: Entry = Field(description="A data source.")


class SweepKeys(ExperimentKeys):
    features: Several[Entry] | None = Field(None, description="Descriptors; else the defaults.")
    methods: Several[Entry] | None = Field(None, description="Methods; else the defaults.")


class RowKeys(Keys):
    """What a descriptor or a method may have beside its own options."""

    use: str = Field(description="The component's name.")
    name: str | None = Field(None, min_length=1, description="The row's name; else `use`.")
    sweep: dict[str, Several[Any]] = Field({}, description="Options, with a row for each value.")


class MethodKeys(Keys):
    """Options of every method."""

    features: Several[Entry] | None = Field(
        None, description="Pair the method with these alone: names of rows, or descriptors."
    )
    scale: Literal["auto", "standard", "none"] | None = Field(
        None,
        description="`auto` evens out unlike columns, safely on few samples; `standard` z-scores. "
        "The default is `auto` to classify and `none` otherwise.",
    )


class SupervisedKeys(MethodKeys):
    """Options of every classifier."""

    select: int | None = Field(
        None, ge=1, description="Keep this many features, by between- to within-class variance."
    )
    augment: dict[str, Any] | None = Field(
        None, description="Kinds of noise with their levels, and how many `copies` to train on."
    )
    tune: dict[str, Several[Any]] = Field(
        {}, description="Options, with values to choose from inside the training part."
    )


class AugmentKeys(Keys):
    copies: int = Field(8, ge=1, le=1000, description="Disturbed copies of each training sample.")
    noise: Levels = Field(min_length=1)
