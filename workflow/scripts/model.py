"""Put the refitted model among the results."""

from patrec.errors import InputError
from patrec.runtime import running

with running() as job:
    if not ((staged := job.cache.path(job.sibling("refit"), "")) / "model.patrec").exists():
        raise InputError("this run has no model to save.")
    job.publish(staged, job.experiment.name)
