"""Score one experiment."""

from patrec.runtime import running
from patrec.tasks import Study, task_of

with running() as job:
    experiment, failures = job.experiment, {}
    for method in experiment.jobs:
        failures |= job.failures_of("train", method)
    evaluation = task_of(experiment).evaluate(Study(experiment, job.cache, failures))
    evaluation.write(tables := job.empty_folder())
    for name in set(experiment.tables) - set(evaluation.tables):
        # Every method failed. Snakemake expects the file, and an earlier one must not be lost.
        if not (job.output.folder / experiment.name / name).exists():
            (tables / name).touch()
    job.cache.save(job.name, evaluation.findings)
    job.failures = evaluation.failures
    # What another task left here is removed, but never by a run with failures.
    job.publish(
        tables, experiment.name, lambda name: not (job.failures or name in experiment.results)
    )
