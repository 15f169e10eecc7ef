"""Fit one method's cells."""

from patrec.runtime import running
from patrec.tasks import Study
from patrec.tasks.train import train_cells

with running() as job:
    study, cells = Study(job.experiment, job.cache), job.experiment.jobs[job.method]
    undescribed, log = job.failures_of("features"), job.cache.path(job.name, ".log")
    job.failures = train_cells(study, cells, undescribed, log, job.threads, job.forced)
