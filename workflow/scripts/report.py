"""Write the page."""

from patrec.runtime import running
from patrec.runtime.jobs import job_name
from patrec.tasks.page import page

with running() as job:
    sections = [job.cache.load(job_name("figures", name)) for name in job.plan.experiments]
    ((folder := job.empty_folder()) / "report.html").write_text(page(job.plan, sections), "utf-8")
    job.publish(folder, ".")
