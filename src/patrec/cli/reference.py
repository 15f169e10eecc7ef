"""The components and their options, as text made from their signatures."""

import inspect
import json
import textwrap
from collections.abc import Iterator
from typing import Literal, get_args, get_origin

from pydantic import BaseModel

from patrec import registry
from patrec.config.resolve import TASKS
from patrec.config.schema import Config, PairingKeys, RowKeys
from patrec.method_options import ClassifierOptions
from patrec.options import option_model
from patrec.tags import Tagged


def summary(name: str) -> str:
    return " ".join((inspect.getdoc(registry.lookup(name)) or "").split("\n\n")[0].split())


def options(model: type[BaseModel]) -> Iterator[tuple[str, str, str]]:
    """Each option's name, default and description."""
    for name, field in model.model_fields.items():
        default = "required" if field.is_required() else json.dumps(field.default, default=str)
        text, choices = field.description or "", dict.fromkeys(_choices(field.annotation))
        if not all(f"`{choice}`" in text for choice in choices):
            text += f" Choices: {', '.join(f'`{choice}`' for choice in choices)}."
        yield field.alias or name, default.replace('"', "").replace("null", "none"), text


def components_text() -> str:
    lines = []
    for role in registry.ROLES:
        lines.append(f"\n{role.capitalize()}")
        for name in registry.names(role):
            names = ", ".join(
                option for option, _, _ in options(option_model(registry.lookup(name)))
            )
            lines.append(_entry(name, summary(name) + (names and f" Options: {names}.")))
    return "\n".join(lines).strip()


def component_text(name: str) -> str:
    found = options(option_model(registry.lookup(name)))
    entries = [_entry(option, f"{text} [{default}]") for option, default, text in found]
    if issubclass(kind := registry.lookup(name), Tagged):
        tags = f"Takes {' or '.join(kind.takes)}, and gives {kind.gives}. Its cost is {kind.cost}."
        entries.insert(0, tags)
    return "\n".join([textwrap.fill(f"{name}: {summary(name)}", 100), *entries])


def _entry(name: str, text: str) -> str:
    return textwrap.fill(
        text.strip(), 100, initial_indent=f"  {name:<19} ", subsequent_indent=" " * 22
    )


def reference_page() -> str:
    """docs/reference.md."""
    lines = ["# Reference", "", "Generated from the code by `make docs`.", "", "## Config"]
    keys: dict[str, type[BaseModel]] = {"Top level": Config}
    for task, settings in TASKS.items():
        keys[f"`task: {task}`"] = settings
        keys |= {f"`{key}`": model for key, model in settings.nested.items()}
    keys |= {"Any descriptor or method": RowKeys, "Any method": PairingKeys}
    keys["Any classifier; `scale` and `reduce` suit clusterers too"] = option_model(
        ClassifierOptions
    )
    for title, model in keys.items():
        lines += ["", f"### {title}", *_table(model)]
    for role in registry.ROLES:
        lines += ["", f"## {role.capitalize()}"]
        for name in registry.names(role):
            lines += [
                "",
                f"### `{name}`",
                "",
                summary(name),
                *_table(option_model(registry.lookup(name))),
            ]
    return "\n".join(lines) + "\n"


def _table(model: type[BaseModel]) -> list[str]:
    rows = [
        f"| `{name}` | {default} | " + text.replace("|", "\\|") + " |"
        for name, default, text in options(model)
    ]
    return ["", "| Option | Default | Meaning |", "|---|---|---|", *rows] if rows else []


def _choices(annotation: object) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(map(str, get_args(annotation)))
    return [choice for member in get_args(annotation) for choice in _choices(member)]


if __name__ == "__main__":
    print(reference_page(), end="")
