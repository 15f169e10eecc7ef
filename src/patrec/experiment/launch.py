"""The start of a run: from a config file to a plan, with an idle rerun importing nothing heavy."""

import gc
import os
import shutil
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from patrec.errors import InputError
from patrec.experiment import warm
from patrec.experiment.config.document import Document, read_document
from patrec.experiment.faults import FULL_DISK, is_full_disk
from patrec.experiment.fingerprints import code_digest, content_digest, installed_distributions
from patrec.experiment.output import CACHE, MESSAGES, REPORT, Output
from patrec.experiment.plan import Plan, digest
from patrec.files import replacing

_HANDED_OVER = "PATREC_PLAN"


def load_plan(
    config: str | Path, overrides: Mapping[str, Any], if_new: Callable[[], None] = lambda: None
) -> Plan:
    """Validate a config, or recall that it is valid, and fingerprint its data."""
    document = read_document(Path(config), overrides)
    code = code_digest(document.plugins)
    output = Output(document.output)
    plan = _validated(document, code, output, if_new)
    contents: dict[str, str] = {}
    for experiment in plan.experiments:
        for path in set(experiment.paths) - set(contents):
            contents[path] = content_digest(Path(path), document.path, output.cache / "digests")
        experiment.digests = {path: contents[path] for path in experiment.paths}
        experiment.fingerprint = digest(code, plan.versions, experiment.digests)
    return plan


def begin(config: str | Path, overrides: Mapping[str, Any], dry: bool) -> Plan:
    """For the Snakefile: the plan, with the output folder locked and ready."""
    # Collecting garbage among the libraries' objects slows loading them, and then exiting.
    gc.disable()
    try:
        # A new config means work, so the libraries load for it while it is validated.
        plan = load_plan(config, overrides, if_new=(lambda: None) if dry else warm.start)
        output = Output(Path(plan.output))
        output.refuse_to_replace([REPORT, *(f"{e.name}/scores.csv" for e in plan.experiments)])
        if not dry:
            output.lock()
            shutil.rmtree(output.cache / MESSAGES, ignore_errors=True)
        if not output.shows(plan.key):
            (output.cache / "published" / plan.key).unlink(missing_ok=True)
    except (InputError, OSError) as error:
        print(FULL_DISK if is_full_disk(error) else error, file=sys.stderr)
        sys.exit(1)
    gc.freeze()
    gc.enable()
    return plan


def hand_over(plan: Plan) -> None:
    """Leave the plan for a cluster's jobs, which must follow it even if the config is edited."""
    os.environ[_HANDED_OVER] = path = str(Path(cache_folder(plan), "plan.json"))
    with replacing(path) as scratch:
        scratch.write_bytes(TypeAdapter(Plan).dump_json(plan))


def handed_over() -> Plan:
    return TypeAdapter(Plan).validate_json(Path(os.environ[_HANDED_OVER]).read_bytes())


def cache_folder(plan: Plan) -> str:
    return str(Path(plan.output, CACHE))


def print_messages(plan: Plan) -> None:
    """Repeat what went wrong, below Snakemake's account of the failed jobs."""
    texts = {path.read_text() for path in Path(plan.output, CACHE, MESSAGES).glob("*")}
    # A full disk may have had no room for the message either.
    if shutil.disk_usage(plan.output).free < 1 << 16:
        texts = texts - {""} | {FULL_DISK}
    print(*sorted(texts), sep="\n", file=sys.stderr)


def _validated(document: Document, code: str, output: Output, if_new: Callable[[], None]) -> Plan:
    key = digest(repr(document), code, installed_distributions())
    remembered, adapter = output.cache / "plans" / key, TypeAdapter(Plan)
    if remembered.exists():
        plan = adapter.validate_json(remembered.read_bytes())
        if all(Path(path).exists() for e in plan.experiments for path in e.paths):
            output.create()
            return plan

    if_new()
    from patrec.experiment.config.resolve import resolve

    text = adapter.dump_json(resolve(document))
    output.create()
    with replacing(remembered) as scratch:
        scratch.write_bytes(text)
    return adapter.validate_json(text)
