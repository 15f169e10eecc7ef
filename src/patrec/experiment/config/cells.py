"""Crossing an experiment's features with its methods."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from patrec import registry
from patrec.errors import InputError
from patrec.experiment.config.components import (
    MOST_CELLS,
    Row,
    Scope,
    as_mapping,
    combinations,
    component,
    conditions,
    rows,
)
from patrec.experiment.config.schema import AugmentKeys, MethodKeys, RowKeys, SupervisedKeys
from patrec.experiment.plan import SELECTED, Cell, Component, Described, Features, Method, View
from patrec.options import option_model, validated


@dataclass
class Crossing:
    scope: Scope
    kind: str
    role: registry.Role
    # The experiment's own values for options that a method has but does not set.
    shared_options: dict[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)

    def cells(self, features: list[Any], methods: list[Any]) -> tuple[Cell, ...]:
        crossed = self.features(features)
        named = {each.name: each for each in crossed}
        cells: list[Cell] = []
        for position, entry in enumerate(methods):
            with self.scope.at(f"methods[{position}]"):
                for row in rows(entry):
                    cells += self._method_cells(row, crossed, named)
                    if len(cells) > MOST_CELLS:
                        raise InputError(f"an experiment has at most {MOST_CELLS:,} cells.")
        with self.scope.at("methods"):
            _refuse_repeats([f"{cell.name} on {cell.features.name}" for cell in cells])
            _refuse_repeats(
                [each.name for each in {repr(c.features): c.features for c in cells}.values()]
            )
            if not cells:
                raise InputError(f"no method can be used: {self.left_out[0]}.")
        return tuple(cells)

    def features(self, entries: list[Any]) -> list[Features]:
        found: list[Features] = []
        for position, entry in enumerate(entries):
            with self.scope.at(f"features[{position}]"):
                found += map(self._features, rows(entry))
                _refuse_repeats([each.name for each in found])
        return found

    def _features(self, row: Row) -> Features:
        return Features(row.name, tuple(self._described(row.use, row.options, 1.0)))

    def _described(self, use: str, options: dict[str, Any], weight: float) -> Iterator[Described]:
        found = component(use, options, "descriptor", self.scope, list(RowKeys.model_fields))
        descriptor = found.build()
        # A combination's members are described and cached each on its own.
        if members := getattr(descriptor, "members", None):
            for entry, share in members():
                inner = as_mapping(entry)
                yield from self._described(inner.pop("use"), inner, weight * share)
            return
        if self.kind not in descriptor.accepts:
            suited = [
                n for n in registry.names("descriptor") if self.kind in registry.lookup(n).accepts
            ]
            raise InputError(f"{use} does not describe {self.kind} data. Try: {', '.join(suited)}.")
        yield Described(found, hasattr(descriptor, "distances"), descriptor.evening, weight)

    def _method_cells(
        self, row: Row, crossed: list[Features], named: dict[str, Features]
    ) -> list[Cell]:
        if row.name == SELECTED:
            raise InputError(f"the name '{SELECTED}' is kept for the tool's own choice.")
        method, paired = self._method(row.use, row.options)
        estimator = registry.lookup(row.use, self.role)
        if paired is not None:
            crossed = [
                found
                for entry in paired
                for found in (
                    [named[entry]]
                    if isinstance(entry, str) and entry in named
                    else map(self._features, rows(entry))
                )
            ]
        cells = []
        for features in crossed:
            if not (reason := _obstacle(features, method, estimator)):
                cells.append(Cell(features, row.name, method, getattr(estimator, "slow", False)))
            elif paired is None:
                self.left_out.append(f"{row.name} on {features.name}: {reason}")
            else:
                raise InputError(f"{row.name} cannot use {features.name}: {reason}.")
        return cells

    def _method(self, use: str, options: dict[str, Any]) -> tuple[Method, list[Any] | None]:
        supervised = self.role == "classifier"
        model = SupervisedKeys if supervised else MethodKeys
        keys = validated(model, {k: v for k, v in options.items() if k in model.model_fields}, use)
        declared = option_model(registry.lookup(use, self.role)).model_fields
        own = {k: v for k, v in self.shared_options.items() if k in declared}
        own |= {k: v for k, v in options.items() if k not in model.model_fields}
        also = [*RowKeys.model_fields, *model.model_fields]

        def checked(more: dict[str, Any]) -> Component:
            return component(use, own | more, self.role, self.scope, also)

        if not supervised:
            return Method(checked({}), keys.scale or "none"), keys.features
        tried = combinations(keys.tune, options, "tune") if keys.tune else []
        tune = tuple(_tuned(choice, checked) for choice in tried)
        augment = None if keys.augment is None else self._augment(keys.augment)
        return Method(checked({}), keys.scale or "auto", keys.select, augment, tune), keys.features

    def _augment(self, given: dict[str, Any]) -> View:
        """Each copy gets every kind of noise, going through the kind's levels in turn."""
        noise = {kind: levels for kind, levels in given.items() if kind != "copies"}
        count = {"copies": given["copies"]} if "copies" in given else {}
        keys = validated(AugmentKeys, {"noise": noise, **count}, "augment")
        kinds = conditions(keys.noise, self.kind)
        copies = [[levels[copy % len(levels)] for levels in kinds] for copy in range(keys.copies)]
        uses_unit = any(registry.lookup(name, "noise").uses_unit for name in keys.noise)
        return View(
            tuple(tuple(c for c in copy if c.level) for copy in copies),
            for_training=True,
            per_split=uses_unit and self.kind != "images",
        )


def _tuned(
    choice: dict[str, Any], checked: Callable[[dict[str, Any]], Component]
) -> dict[str, Any]:
    general = {key: value for key, value in choice.items() if key in ("scale", "select")}
    keys = validated(SupervisedKeys, general, "tune")
    own = {key: value for key, value in choice.items() if key not in general}
    options = checked(own).options
    return {key: getattr(keys, key) for key in general} | {key: options[key] for key in own}


def _obstacle(features: Features, method: Method, estimator: type) -> str | None:
    if not features.gives_distances:
        return None
    if not getattr(estimator, "takes_distances", False):
        return "the method needs vectors, and the descriptor gives only distances"
    if method.select is not None and all(part.gives_distances for part in features.parts):
        return "`select` needs vectors, and the descriptor gives only distances"
    return None


def _refuse_repeats(names: list[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"two rows are called '{name}'. Give one of them a `name`.")
