"""Options, declared once in a component's signature and validated from there."""

import dataclasses
import inspect
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model

from patrec.errors import InputError, suggestion

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


def as_list(value: object) -> list[object]:
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(value) if isinstance(value, list | tuple | range) else [value]


# A list, or its only item.
Several = Annotated[list[T], BeforeValidator(as_list), Field(min_length=1)]
Seed = Annotated[Any, Field(description="Seed; an experiment derives it from its own.")]
STRICT_KEYS = ConfigDict(
    extra="forbid",
    coerce_numbers_to_str=True,
    allow_inf_nan=False,
    populate_by_name=True,
    protected_namespaces=(),
)


@cache
def option_model(component: type) -> type[BaseModel]:
    """The pydantic model of a class's options, read from its signature."""
    declared = dataclasses.is_dataclass(component)
    hints = get_type_hints(component, include_extras=True) if declared else {}
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if option.default is option.empty else option.default)
        for name, option in inspect.signature(component).parameters.items()
        if option.kind not in (option.VAR_POSITIONAL, option.VAR_KEYWORD)
    }
    return create_model(component.__name__, __config__=STRICT_KEYS, **fields)


def build(component: type[T], options: Mapping[str, object], name: str) -> T:
    """An instance with these options, validated and converted to their declared types."""
    checked = validated(option_model(cast(type, component)), options, name)
    return component(**{option: getattr(checked, option) for option in checked.model_fields_set})


def validated(model: type[Model], values: Mapping[str, object], owner: str) -> Model:
    """An instance of `model`, or an error that names the option, its value and the remedy."""
    try:
        return model.model_validate(dict(values))
    except ValidationError as error:
        raise InputError(_explain(error, model, owner)) from None


def check_options(component: object) -> None:
    """Refuse a component whose options are out of range."""
    if dataclasses.is_dataclass(component):
        values = {f.name: getattr(component, f.name) for f in dataclasses.fields(component)}
        kind: type = type(component)
        validated(option_model(kind), values, kind.__name__)


def as_mapping(entry: object) -> dict[str, Any]:
    """A component is written as its name, or as a mapping with `use` and options."""
    if isinstance(entry, str):
        return {"use": entry}
    if not isinstance(entry, dict) or not isinstance(entry.get("use"), str):
        raise InputError(f"{entry!r} should be a name, or a mapping such as {{use: NAME, ...}}.")
    return dict(entry)


def _explain(error: ValidationError, model: type[BaseModel], owner: str) -> str:
    # A misspelt key also makes the right one look missing, so unknown keys come first.
    problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    first = problems[0]
    if not first["loc"]:
        return first["msg"].removeprefix("Value error, ")
    option = str(first["loc"][0])
    if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
        known = [field.alias or name for name, field in model.model_fields.items()]
        return f"{owner} has no option '{option}'. {suggestion(option, known)}"
    if first["type"] == "extra_forbidden":
        return f"'{option}' of {owner} has no option '{first['loc'][-1]}'."
    if first["type"] == "missing":
        return f"{owner} needs the option '{'.'.join(map(str, first['loc']))}'."
    # A union reports once for each of its members.
    remedies = dict.fromkeys(
        problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        for problem in problems
        if problem["loc"][:1] == first["loc"][:1]
    )
    return f"'{option}' of {owner} cannot be {first['input']!r}: {', or '.join(remedies)}."
