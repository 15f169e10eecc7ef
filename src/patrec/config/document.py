"""A config file as YAML, read so that every name stays as it was typed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from patrec.errors import InputError, at
from patrec.options import as_list

_MERGE = "tag:yaml.org,2002:merge"
_MOST_CHARACTERS = 1_000_000
_HINTS = {
    "escape": " Put Windows paths and regular expressions in single quotes.",
    "'\\t'": " Indent with spaces, not tabs.",
    "\u00a0": " Replace the no-break space there or a line above with a plain one.",
}


class _Loader(yaml.SafeLoader):
    """YAML 1.1 would make `no` false, `010` eight and `1e-3` text."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def construct_document(self, node: yaml.Node) -> Any:
        if _size(node, {}) > _MOST_CHARACTERS:
            raise InputError(
                f"with its aliases (*) written out, it has more than {_MOST_CHARACTERS:,} "
                "characters. Nest fewer aliases."
            )
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != _MERGE:
                if key.value in seen:
                    problem = f"'{key.value}' is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
                key.tag = "tag:yaml.org,2002:str"
        return super().construct_mapping(node, deep)


def _size(node: yaml.Node, known: dict[int, int]) -> int:
    """About its length in characters, with every alias written out."""
    if isinstance(node, yaml.ScalarNode):
        return len(node.value) + 2
    if id(node) not in known:
        # An alias inside its own anchor has no end.
        known[id(node)] = _MOST_CHARACTERS
        inner = chain(*node.value) if isinstance(node, yaml.MappingNode) else node.value
        known[id(node)] = 2 + sum(_size(each, known) for each in inner)
    return known[id(node)]


_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*)",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
}
_NOT_TEXT = re.compile("|".join(_SCALARS.values()))
for _tag, _pattern in (_SCALARS | {"merge": "<<"}).items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


@dataclass
class Document:
    path: Path
    content: dict[str, Any]
    output: Path
    plugins: list[Path]


def located(path: object, config: Path) -> Path:
    """A path in the config, which is relative to the config file and must exist."""
    found = (config.parent / Path(str(path)).expanduser()).resolve()
    if not found.exists():
        raise InputError(f"'{path}' does not exist. Paths start from the config's folder: {found}")
    return found


def read_document(path: Path, overrides: Mapping[str, Any], whole: bool = False) -> Document:
    """With `whole`, the overrides are the config, and `path` only says where it stands."""
    with at(path.name):
        content = {} if whole else _parse(path)
        if not isinstance(content, dict):
            raise InputError("it should be a mapping with `experiments`. `patrec init` writes one.")
        content = _merged(content, overrides)
        path = path.parent.resolve() / path.name
        with at("plugins"):
            plugins = [located(plugin, path) for plugin in as_list(content.get("plugins") or [])]
        output = Path(str(content.get("output") or "results")).expanduser()
        return Document(path, content, output, plugins)


def typed(value: Any) -> Any:
    """Snakemake leaves all that is nested in `--config` as text; a config file would not."""
    if isinstance(value, Mapping):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(typed, value))
    if isinstance(value, str) and value and _NOT_TEXT.fullmatch(value):
        return yaml.load(value, _Loader)
    return value


def _merged(content: Any, overrides: Any) -> Any:
    """As Snakemake merges, but into copies: a mapping may be shared through an alias."""
    if not (isinstance(content, Mapping) and isinstance(overrides, Mapping)):
        return overrides
    return {**content, **{key: _merged(content.get(key), new) for key, new in overrides.items()}}


def _parse(path: Path) -> object:
    try:
        return yaml.load(text := path.read_text(encoding="utf-8-sig"), _Loader)
    except FileNotFoundError:
        raise InputError(f"there is no file {path.resolve()}. `patrec init` writes one.") from None
    except RecursionError:
        raise InputError("it is nested too deeply.") from None
    except UnicodeError:
        raise InputError("it is not UTF-8 text. Save it again as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line + 1 if error.problem_mark else 0
        line = f"line {number}: " * bool(number)
        # A key that a no-break space follows runs on, and the fault shows a line later.
        around = "".join([str(error), *text.split("\n")[:number][-2:]])
        hint = "".join(hint for sign, hint in _HINTS.items() if sign in around)
        raise InputError(f"{line}this is not valid YAML: {error.problem}.{hint}") from None
    except yaml.YAMLError as error:
        raise InputError(f"this is not valid YAML: {error}") from None
