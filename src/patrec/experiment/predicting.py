"""Applying a saved model from the command line."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from joblib import cpu_count

from patrec.errors import InputError
from patrec.experiment.model import load
from patrec.io.writing import as_csv, write_table

_HEADER = b"sample,predicted,confidence,note"


def write_predictions(
    model: Path, data: Path, output: Path | None, reading: dict[str, Any]
) -> None:
    if output is not None and (
        output.suffix == ".parquet" or output.is_dir() or output.is_char_device()
    ):
        raise InputError(f"--output should be a CSV file, not {output}.")
    if output is not None and output.exists() and output.stat().st_size:
        with output.open("rb") as stream:
            if stream.readline(100).strip().replace(b'"', b"") != _HEADER:
                raise InputError(
                    f"{output} holds something other than predictions. Choose another."
                )
    answers = load(model).answers(data, threads=cpu_count(), progress=_progress(), **reading)
    if output is None:
        sys.stdout.buffer.write(as_csv(answers))
    else:
        write_table(output, answers)
    if noted := sum(map(bool, answers["note"])):
        print(f"{noted} of {len(answers['note'])} samples have a note.", file=sys.stderr)


def _progress() -> Callable[[int, int], None]:
    """Reports every few seconds, so quick work stays silent."""
    last = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > 3:
            last = time.monotonic()
            print(f"{done:,} of {total:,} samples ({done / total:.0%})", file=sys.stderr)

    return report
