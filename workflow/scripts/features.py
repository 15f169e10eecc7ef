"""Describe one experiment's samples."""

from patrec.runtime import running
from patrec.tasks import Study
from patrec.tasks.features import describe_samples

with running() as job:
    job.failures = describe_samples(Study(job.experiment, job.cache), job.threads, job.forced)
