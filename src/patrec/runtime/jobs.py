"""One job of the workflow, as its script sees it.

A job's files lie in the cache under its `name`, such as `jobs/iris/train/svm`. Its `.job` file
says what to do. Its `.json` file is the receipt, which only a job that has ended leaves.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from shutil import rmtree

from patrec.config.plan import Experiment, Plan
from patrec.errors import FULL_DISK, InputError, is_full_disk
from patrec.files import read_json, write_json
from patrec.plugins import load_plugins
from patrec.runtime.cache import Cache
from patrec.runtime.output import Output
from patrec.runtime.paths import CACHE

# The key under which a run leaves its plan for its jobs.
PLAN = "plan"


def job_name(step: str, experiment: str = "", method: str = "") -> str:
    return "/".join(filter(None, ["jobs" * bool(experiment), experiment, step, method]))


@dataclass
class Job:
    output: Output
    plan: Plan
    threads: int
    step: str
    experiment_name: str
    method: str
    key: str
    # Whether it must do its work even where the cache has the result.
    forced: bool
    # Why each part of its work failed. A job with failures runs again in the next run.
    failures: dict[str, str] = field(default_factory=dict)
    published: list[str] = field(default_factory=list)

    @property
    def cache(self) -> Cache:
        return self.output.cache

    @property
    def experiment(self) -> Experiment:
        return self.plan.experiments[self.experiment_name]

    @property
    def name(self) -> str:
        return job_name(self.step, self.experiment_name, self.method)

    def sibling(self, step: str, method: str = "") -> str:
        return job_name(step, self.experiment_name, method)

    def failures_of(self, step: str, method: str = "") -> dict[str, str]:
        return read_json(self.cache.path(self.sibling(step, method), ".json"))["failures"]

    def empty_folder(self) -> Path:
        rmtree(folder := self.cache.path(self.name, ""), ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def publish(
        self, folder: Path, into: str, outdated: Callable[[str], bool] = lambda name: False
    ) -> None:
        """Copy a folder's files `into` one of results, and remove its `outdated` ones."""
        sources = {str(Path(into, file.name)): file for file in sorted(folder.glob("[!.]*"))}
        self.output.publish(
            sources, lambda n: Path(n).parent == Path(into) and outdated(Path(n).name)
        )
        self.published += sources


@contextmanager
def running() -> Iterator[Job]:
    """The job that the script's arguments name. A fault that the user can mend ends it plainly."""
    _, file, threads = sys.argv
    output = Output(next(each for each in Path(file).parents if each.name == CACHE).parent)
    order = read_json(file)
    plan, forced = output.cache.load(PLAN), order["step"] in output.cache.load("forced")
    names = order["step"], order["experiment"], order["method"]
    job = Job(output, plan, int(threads), *names, order["key"], forced)
    try:
        job.cache.path(job.name, ".log").write_text("")
        load_plugins(plan.plugins)
        yield job
        receipt = {"key": job.key, "failures": job.failures, "published": job.published}
        write_json(job.cache.path(job.name, ".json"), receipt)
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and not is_full_disk(error):
            raise
        place = f"experiments.{job.experiment_name}: " * bool(job.experiment_name)
        print(message := FULL_DISK if is_full_disk(error) else f"{place}{error}", file=sys.stderr)
        with suppress(OSError):
            job.cache.path(job.name, ".log").write_text(message)
            job.cache.path(job.name, ".error").write_text(message)
        sys.exit(1)
