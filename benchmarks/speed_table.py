"""Time each component beside its peer on one thread: `python -m benchmarks.speed_table [WORD]`."""

import importlib
import io
import os
import resource
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from patrec.runtime.warm import ONE_THREAD


def processor_time():
    """With that of the workers that a step has started and ended."""
    workers = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + workers.ru_utime + workers.ru_stime


def seconds(work):
    """The least processor time of two to six runs. The first compiles and takes up memory."""
    times = []
    while len(times) < 2 or (len(times) < 6 and sum(times[1:]) < 1):
        started = processor_time()
        work()
        times.append(processor_time() - started)
    return min(times)


def measure(area, position):
    warnings.simplefilter("ignore")
    # What the steps tell their user.
    sys.stderr = io.StringIO()
    case = importlib.import_module(area).CASES[position]
    ours, peer = case.prepare(case.size)
    own = seconds(ours)
    growth = f"{seconds(case.prepare(10 * case.size)[0]) / own:.1f}" if case.grows else "–"
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    theirs = seconds(peer)
    cells = [case.name, f"{case.size:,} {case.unit}", f"{1000 * own:,.1f}", case.peer]
    return [*cells, f"{1000 * theirs:,.1f}", f"{theirs / own:.3g}", growth, f"{megabytes:,.0f}"]


def main(words):
    os.environ.update(ONE_THREAD)
    print("| Component | Input | ms | Peer | Peer's ms | Ratio | Growth at 10× | Peak MB |")
    print("|---|---|--:|---|--:|--:|--:|--:|")
    for file in sorted(Path(__file__).with_name("speed").glob("*.py")):
        area = f"benchmarks.speed.{file.stem}"
        for position, case in enumerate(importlib.import_module(area).CASES):
            if not words or any(word in case.name or word == file.stem for word in words):
                # A process of its own, so that the peak memory is this row's.
                with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                    try:
                        cells = pool.submit(measure, area, position).result()
                    except SystemExit as skipped:
                        cells = [case.name, str(skipped)]
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
