"""Put the experiments' sections together as one page."""

from collections.abc import Iterable
from pathlib import Path

from patrec.experiment import archive
from patrec.experiment.plan import Plan
from patrec.experiment.written_config import relative, written_config
from patrec.files import replacing
from patrec.report.page import Chapter, Provenance, render_page


def run(plan: Plan, sections: Iterable[str], into: str) -> None:
    """Each section's file is named after its experiment's key."""
    chapters = [
        Chapter(
            experiment.name,
            experiment.title or experiment.name,
            [archive.load(path) for path in sections if Path(path).stem == experiment.key],
        )
        for experiment in plan.experiments
    ]
    digests = {
        relative(path, plan): digest
        for experiment in plan.experiments
        for path, digest in experiment.digests.items()
    }
    seed = plan.experiments[0].seed
    made = Provenance(Path(plan.config).name, written_config(plan), seed, plan.versions, digests)
    with replacing(into) as scratch:
        scratch.write_text(render_page(chapters, made), encoding="utf-8")
