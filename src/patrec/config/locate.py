"""The keys of a search for a template."""

from typing import Annotated, Literal

from pydantic import Field

from patrec.config.components import Scope
from patrec.config.plan import Cell, Component, FeatureRow, Location
from patrec.config.schema import ExperimentKeys
from patrec.errors import InputError
from patrec.imaging import MOST_PEAKS, Search, as_grey, check_template
from patrec.io.formats import read_image
from patrec.options import Several

_MOST_POSES = 5000


class Settings(ExperimentKeys):
    template: str | None = Field(None, description="The image to look for. `storm` has its own.")
    methods: Several[Literal["normalised", "plain"]] = Field(
        ["normalised"], description="Kinds of correlation. matches.csv holds the first."
    )
    peaks: int | None = Field(
        None,
        ge=1,
        le=MOST_PEAKS,
        description="Matches in each image. With neither this nor `min_score`: the best, and up "
        "to nine that reach 90% of its score.",
    )
    min_score: float | None = Field(None, description="Report only the matches that reach this.")
    angles: Several[float] = Field([0.0], description="Anticlockwise turns to try, in degrees.")
    angle_step: float | None = Field(
        None, ge=0.5, le=180, description="Try the whole circle, in steps of so many degrees."
    )
    scales: Several[Annotated[float, Field(ge=0.2, le=20)]] = Field(
        [1.0], description="Sizes to try, as multiples of the template's."
    )

    planned = Location

    def complete(self, experiment: Location, scope: Scope) -> None:
        with scope.at("data"):
            if experiment.kind not in Search.takes:
                raise InputError(f"a template is located in images, not in {experiment.kind} data.")
            if experiment.data.options.get("size"):
                raise InputError("`size` would resize the scenes but not the template. Remove it.")
        with scope.at("template"):
            experiment.template = _template(experiment, self, scope)
        options = self.model_dump(include={"peaks", "min_score", "scales"})
        with scope.at("angles"):
            options["angles"] = _angles(self)
        scope.written |= {
            "template": scope.relative(experiment.template),
            "angle_step": None,
        } | options
        experiment.cells = tuple(
            Cell(FeatureRow("pixels"), name, name, Component(name, options))
            for name in dict.fromkeys(self.methods)
        )


def _template(experiment: Location, settings: Settings, scope: Scope) -> str | None:
    if settings.template is None:
        if not hasattr(experiment.data.build(), "template"):
            raise InputError("name the image to look for, as in `template: eye.png`.")
        return None
    path = scope.located(settings.template)
    try:
        template = read_image(path)
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}.") from None
    check_template(as_grey(template))
    return str(path)


def _angles(settings: Settings) -> list[float]:
    angles = settings.angles
    if step := settings.angle_step:
        if "angles" in settings.model_fields_set:
            raise InputError("give only one of `angles` and `angle_step`.")
        angles = [round(n * step, 6) for n in range(int(360 / step) + 1) if n * step < 360]
    if (poses := len(angles) * len(settings.scales)) > _MOST_POSES:
        raise InputError(f"{poses:,} angles and scales are too many; the limit is {_MOST_POSES:,}.")
    return angles
