"""From a config document to a plan, or to one clear error."""

import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from patrec.errors import InputError, suggestion
from patrec.experiment.config.components import Scope, source
from patrec.experiment.config.document import Document, at
from patrec.experiment.config.schema import Config
from patrec.experiment.output import REPORT
from patrec.experiment.plan import Experiment, Plan
from patrec.experiment.tasks import TASKS, stage
from patrec.files import OUTPUT_MARK
from patrec.options import validated
from patrec.plugins import load_plugins

_LIBRARIES = (
    "patrec numpy scipy scikit-learn numba pandas pillow opencv-python-headless pywavelets "
    "matplotlib openpyxl pyarrow jax"
)


def resolve(document: Document) -> Plan:
    with at(document.path.name):
        config = validated(Config, document.content, "the config")
        load_plugins(document.plugins)
        versions = {"python": platform.python_version()} | {
            n: version(n) for n in _LIBRARIES.split()
        }
        if len({name.casefold() for name in config.experiments}) < len(config.experiments):
            raise InputError(
                "experiments: two names differ only in case, and would share a folder."
            )
        experiments = []
        for name, given in config.experiments.items():
            scope = Scope(document.path, f"experiments.{name}", versions=versions)
            experiments.append(_experiment(name, given, scope, config, document))
        _keep_apart(experiments, document.output)
    return Plan(str(document.path), str(document.output), experiments, versions)


def _experiment(
    name: str, given: Any, scope: Scope, config: Config, document: Document
) -> Experiment:
    with at(scope.place):
        if not re.fullmatch(r"\w([\w .+-]{0,78}\w)?", name) or name == REPORT:
            raise InputError("the name becomes a folder, so use letters, digits, spaces, _ and -.")
        if not isinstance(given, dict):
            raise InputError("it should be a mapping with at least `data`.")
        task = str(given.get("task", "classify"))
        if task not in TASKS:
            raise InputError(f"there is no task '{task}'. {suggestion(task, TASKS)}")
        rules = stage(task, "config")
        settings = validated(rules.Settings, given, f"a {task} experiment")
    with scope.at("data"):
        data = source(settings.data, scope)
    experiment = Experiment(name, task, config.seed, data, data.build().kind, (), settings.title)
    rules.complete(experiment, settings, scope)
    experiment.paths, experiment.plugins = tuple(scope.paths), tuple(map(str, document.plugins))
    experiment.time_limit, experiment.cells_per_job = config.time_limit, config.cells_per_job
    return experiment


def _keep_apart(experiments: list[Experiment], output: Path) -> None:
    """Results written among the data would be read as data by the next run."""
    for path in {Path(path) for experiment in experiments for path in experiment.paths}:
        if path == output or any(path.is_relative_to(output / e.name) for e in experiments):
            raise InputError(f"output: results would be written among the data in {path}.")
        if output.is_relative_to(path) and _holds_others(output):
            raise InputError(f"output: {output} is part of the data in {path}. Choose another.")


def _holds_others(output: Path) -> bool:
    return output.is_dir() and not (output / OUTPUT_MARK).exists() and any(output.iterdir())
