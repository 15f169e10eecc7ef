"""Refit one experiment's selected pipeline."""

from patrec.runtime import running
from patrec.tasks import Study
from patrec.tasks.classify.refit import refit

with running() as job:
    study, model = Study(job.experiment, job.cache), job.empty_folder() / "model.patrec"
    findings = refit(study, job.cache.load(job.sibling("evaluate")), model, job.threads)
    job.cache.save(job.name, findings)
    job.failures, job.remarks = findings.refit_failures, findings.otherwise
