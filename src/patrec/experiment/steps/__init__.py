"""The work behind each rule, a module a rule. A step runs in the cache folder."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from patrec.errors import InputError
from patrec.experiment import warm
from patrec.experiment.faults import FULL_DISK, is_full_disk
from patrec.experiment.output import MESSAGES
from patrec.plugins import load_plugins

# These load little, so they need not wait for the warm process.
_LIGHT = ("report", "publish")
_FORCED = "PATREC_FORCED"


def run(step: str, log: str, **arguments: Any) -> NoReturn:
    """Call the step's own `run`, and end with a plain message if the user can mend a failure."""
    job = partial(_guarded, step, log, arguments)
    sys.exit(warm.call(job, here=step in _LIGHT))


def _guarded(step: str, log: str, arguments: dict[str, Any]) -> int:
    experiment = arguments.get("experiment")
    try:
        Path(log).write_text("")
        load_plugins(experiment.plugins if experiment else ())
        import_module(f"{__name__}.{step}").run(**arguments)
        return 0
    except InputError as error:
        message = f"experiments.{experiment.name}: {error}" if experiment else str(error)
    except OSError as error:
        if not is_full_disk(error):
            raise
        message = FULL_DISK
    print(message, file=sys.stderr)
    with suppress(OSError):
        Path(MESSAGES).mkdir(exist_ok=True)
        Path(MESSAGES, Path(log).name).write_text(message)
        Path(log).write_text(message)
    return 1


def force(steps: Iterable[str]) -> None:
    """Make these steps bypass the cache. The environment reaches a cluster's jobs too."""
    os.environ[_FORCED] = " ".join(steps)


def is_forced(step: str) -> bool:
    return step in os.environ.get(_FORCED, "").split()


def fresh_files(output: str) -> Path:
    """An empty folder beside a step's output. What the step puts there is published."""
    folder = Path(output).with_suffix(".files")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder
