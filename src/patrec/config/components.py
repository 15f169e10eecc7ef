"""Checking a config's entries against the components that they name."""

import inspect
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from patrec import registry
from patrec.config.document import Document, located
from patrec.config.plan import Component
from patrec.config.schema import Entry, RowKeys
from patrec.errors import InputError, at, suggestion
from patrec.fingerprints import code_digest, digest, file_hash, with_own_imports
from patrec.options import as_mapping, option_model, validated
from patrec.plugins import PREFIX
from patrec.views import Condition

MOST_CELLS = 10_000


@dataclass
class Scope:
    """Where an experiment stands, and what its entries have turned out to depend on."""

    document: Document
    place: str
    outside_code: dict[str, str]
    paths: list[str] = field(default_factory=list)
    # The experiment's keys, with their defaults filled in.
    written: dict[str, Any] = field(default_factory=dict)
    _code: dict[type, str] = field(default_factory=dict)

    def at(self, key: str) -> AbstractContextManager[None]:
        return at(f"{self.place}.{key}")

    def located(self, path: object) -> Path:
        found = located(path, self.document.path)
        self.paths.append(str(found))
        return found

    def relative(self, value: object) -> object:
        """A path as the config would name it, so that a report does not tell where its data lie."""
        if value not in self.paths:
            return value
        return os.path.relpath(str(value), self.document.path.parent)

    def entry(self, component: Component) -> dict[str, Any]:
        return {"use": component.use} | {k: self.relative(v) for k, v in component.options.items()}

    def code(self, kind: type) -> str:
        if kind not in self._code:
            library, files, version = kind.__module__.partition(".")[0], set(), None
            if library.startswith(PREFIX):
                files = with_own_imports(self.document.plugins)
            elif library != "patrec":
                files = with_own_imports([Path(inspect.getfile(kind))])
                version = getattr(sys.modules[library], "__version__", None)
            self.outside_code |= {str(file): file_hash(file) for file in files}
            bases = (base.__module__ for base in kind.__mro__)
            self._code[kind] = digest(code_digest(*bases, files=files), version)
        return self._code[kind]


@dataclass
class Row:
    name: str
    # The name before any swept values.
    family: str
    use: str
    options: dict[str, Any]


def component(
    use: str,
    options: Mapping[str, Any],
    role: registry.Role,
    scope: Scope,
    also: Sequence[str] = (),
) -> Component:
    """With defaults filled in and paths made absolute. `also` names the row's other keys."""
    kind = registry.lookup(use, role)
    model = option_model(kind)
    known = [declared.alias or name for name, declared in model.model_fields.items()]
    for option in options:
        if option not in known:
            raise InputError(
                f"{use} has no option '{option}'. {suggestion(option, [*known, *also])}"
            )
    checked = validated(model, options, use)
    for name, value in checked:
        if isinstance(value, Path):
            setattr(checked, name, scope.located(value))
    # Another library's defaults may be objects that JSON cannot hold.
    given_only = not registry.is_built_in(use)
    values = checked.model_dump(mode="json", by_alias=True, exclude_unset=given_only)
    found = Component(use, values, scope.code(kind))
    # Options that are wrong only together are refused on construction.
    found.build()
    return found


def source(entry: Entry, scope: Scope) -> Component:
    options = as_mapping(entry)
    return component(options.pop("use"), options, "data source", scope)


def rows(entry: Entry) -> Iterator[Row]:
    """An entry's rows: one for each combination of its swept values."""
    options = as_mapping(entry)
    own = {key: options.pop(key) for key in RowKeys.model_fields if key in options}
    keys = validated(RowKeys, own, own["use"])
    for swept in combinations(keys.sweep, options, "sweep"):
        values = ", ".join(f"{option}={_shown(value)}" for option, value in swept.items())
        family = keys.name or keys.use
        yield Row(family + (values and f"({values})"), family, keys.use, options | swept)


def combinations(
    values: dict[str, list[Any]], fixed: Mapping[str, Any], key: str
) -> list[dict[str, Any]]:
    if both := set(values) & set(fixed):
        raise InputError(f"'{min(both)}' is both set and in `{key}`. Keep one of the two.")
    if (count := prod(map(len, values.values()))) > MOST_CELLS:
        raise InputError(f"`{key}` has {count:,} combinations; the limit is {MOST_CELLS:,}.")
    return [dict(zip(values, chosen)) for chosen in product(*values.values())]


def conditions(levels: dict[str, list[float]], kind: str) -> list[list[Condition]]:
    """For each kind of noise, its levels."""
    for name, values in levels.items():
        noise = registry.lookup(name, "noise")
        if kind not in noise.takes:
            raise InputError(f"{name} applies to {' and '.join(noise.takes)}, not to {kind}.")
        if max(values) > noise.highest_level:
            raise InputError(f"the level of {name} is at most {noise.highest_level:g}.")
    return [[Condition(name, v) for v in dict.fromkeys(values)] for name, values in levels.items()]


def _shown(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_shown(item)}" for key, item in value.items()) + "}"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
