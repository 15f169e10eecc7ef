"""Where the workflow lies, and what it leaves in the output folder."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the checkout's workflow.
WORKFLOW = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").exists() else _PACKAGE.parents[1]
SNAKEFILE = str(WORKFLOW / "Snakefile")

REPORT = "report.html"
CACHE = ".patrec-cache"
