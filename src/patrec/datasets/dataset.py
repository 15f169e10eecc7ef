"""What a data source is."""

from dataclasses import dataclass, field
from typing import Any, Literal

from patrec.samples import TYPES, Samples, Schema
from patrec.tags import Kind


@dataclass(frozen=True)
class Request:
    """What an experiment asks of a source, beyond the source's own options."""

    seed: int = 0
    # `guess`: a table's label may go unnamed. `named`: it has one only if named. `none`: new data.
    labels: Literal["guess", "named", "none"] = "guess"
    # That of the training samples, which test samples must match.
    schema: Schema = field(default_factory=Schema)


class Source:
    """A dataclass of options that loads samples of its `kind`.

    An option of type `Path` is relative to the config, and a change under it reloads the data.
    """

    role = "data source"

    @property
    def kind(self) -> Kind:
        raise NotImplementedError

    def load(self, request: Request | None = None) -> Samples:
        return self._load(request or Request())

    def _load(self, request: Request) -> Samples:
        raise NotImplementedError


def Dataset(
    kind: Kind, values: Any, labels: Any = None, samples: Any = (), *rest: Any, **more: Any
) -> Samples:
    """Samples of a type that is given by its name, as in a source's `kind`."""
    return TYPES[kind](values, labels, samples, *rest, **more)
