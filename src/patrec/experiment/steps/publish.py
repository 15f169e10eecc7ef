"""Copy the finished results to the output folder, then fail if any work did."""

import csv
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from patrec.errors import InputError
from patrec.experiment.output import REPORT, Output
from patrec.experiment.plan import Plan
from patrec.files import read_json

_MOST_LISTED = 20


def run(
    plan: Plan,
    report: str,
    results: Iterable[str],
    receipts: Iterable[str],
    refits: Sequence[str],
    into: str,
) -> None:
    sources = {REPORT: Path(report)}
    for result in map(Path, results):
        folder, name = result.with_suffix(".files"), plan.experiment(result.stem).name
        files = (path for path in folder.rglob("*") if path.is_file())
        sources |= {f"{name}/{path.relative_to(folder).as_posix()}": path for path in files}
    names = [experiment.name for experiment in plan.experiments]
    failed = [line for name in names for line in _failures(name, sources[f"{name}/scores.csv"])]
    for refit in map(Path, refits):
        name = plan.experiment(refit.stem).name
        failed += [f"{name}: {task}: {why}" for task, why in read_json(refit).items()]
    for receipt in {*receipts, *refits}:
        if read_json(receipt):
            # Without its receipt a job with failures runs again, and does only what is missing.
            Path(receipt).unlink()
    output = Output(Path(plan.output))
    # A run with failures must not cost the user an earlier model.
    output.publish(sources, [] if failed else names, plan.key)

    page = output.folder / REPORT
    if failed:
        more = [f"and {len(failed) - _MOST_LISTED} more"] * (len(failed) > _MOST_LISTED)
        heading = f"The report is in {page}, but these failed:"
        raise InputError("\n  ".join([heading, *failed[:_MOST_LISTED], *more]))
    print(f"The report is in {page}", file=sys.stderr)
    Path(into).write_text("")


def _failures(experiment: str, scores: Path) -> Iterable[str]:
    with scores.open(encoding="utf-8", newline="") as stream:
        return dict.fromkeys(
            f"{experiment}: {row['method']} on {row['features']}: {row['status']}"
            for row in csv.DictReader(stream)
            if row["status"] != "ok"
        )
