"""Storing records without pickle: a zip of one JSON tree and its arrays.

Opening an archive runs none of its content. It can name only patrec's own dataclasses, and those
are filled in without calling their constructors.
"""

import dataclasses
import json
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np

from patrec.arrays import Array
from patrec.files import replacing

_TREE = "tree.json"


def save(path: str | Path, record: Any, compress: bool = False) -> None:
    arrays: list[Array] = []
    tree = json.dumps(_encode(record, arrays))
    method = ZIP_DEFLATED if compress else ZIP_STORED
    with replacing(path) as scratch, ZipFile(scratch, "w", method, compresslevel=1) as archive:
        with archive.open(_TREE, "w") as member:
            member.write(tree.encode())
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load(path: str | Path, check: Callable[[Any], None] | None = None) -> Any:
    """`check` sees the JSON tree before anything is built from it."""
    with ZipFile(path) as archive:

        def array(number: int) -> Array:
            with archive.open(f"{number}.npy") as member:
                return np.lib.format.read_array(member, allow_pickle=False)

        tree = json.loads(archive.read(_TREE))
        if check:
            check(tree)
        return _decode(tree, array)


def _encode(value: Any, arrays: list[Array]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"array": len(arrays) - 1}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        items = [_encode(item, arrays) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {"dict": {key: _encode(item, arrays) for key, item in value.items()}}
    kind = type(value)
    if not (dataclasses.is_dataclass(kind) and kind.__module__.startswith("patrec.")):
        raise TypeError(f"{kind.__name__} cannot be stored without pickle")
    return {"class": f"{kind.__module__}:{kind.__name__}", **_encode(vars(value), arrays)}


def _decode(node: Any, array: Callable[[int], Array]) -> Any:
    if isinstance(node, list):
        return [_decode(item, array) for item in node]
    if not isinstance(node, dict):
        return node
    if "array" in node:
        return array(node["array"])
    if "tuple" in node:
        return tuple(_decode(node["tuple"], array))
    fields = {key: _decode(item, array) for key, item in node["dict"].items()}
    if "class" not in node:
        return fields
    record: Any = object.__new__(_own_dataclass(node["class"]))
    vars(record).update(fields)
    return record


def _own_dataclass(name: str) -> type:
    module, _, attribute = name.partition(":")
    if module.startswith("patrec.") and "._" not in module:
        kind = getattr(import_module(module), attribute)
        if isinstance(kind, type) and dataclasses.is_dataclass(kind) and kind.__module__ == module:
            return kind
    raise ValueError(f"{name} is not one of patrec's records")
