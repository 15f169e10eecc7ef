"""Load and check one experiment's samples."""

import sys

from patrec.runtime import running
from patrec.tasks import Study
from patrec.tasks.data import load_data

with running() as job:
    load_data(study := Study(job.experiment, job.cache), job.threads, job.forced)
    for note in study.data.notes:
        print(f"{job.experiment.name}: {note}", file=sys.stderr)
