"""Running the user's plug-in files, which register their components as they load."""

import sys
import traceback
from collections.abc import Iterable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from patrec.errors import InputError


def load_plugins(paths: Iterable[str | Path]) -> None:
    for path in map(Path, paths):
        module = module_from_spec(ModuleSpec(f"patrec_plugin_{path.stem}", None))
        module.__file__ = str(path)
        sys.modules[module.__name__] = module
        try:
            # Compiled afresh: bytecode would survive an edit that keeps the size and the second.
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
            raise InputError(
                f"{path.name}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
            ) from None
