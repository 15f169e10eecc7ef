"""The names of classes, and reading them out of file names."""

import re
from collections.abc import Iterable

from patrec.decisions.evidence import REJECT, UNKNOWN
from patrec.errors import InputError

LIKELY_CLASS = r"^(.+?)[ _.-]+\D{0,9}\d"


def extract(pattern: str, name: str) -> str:
    """The first group that the pattern finds in the file's own name, or nothing."""
    match = re.search(pattern, name.rpartition("/")[2])
    return "" if match is None else match.group(1 if match.re.groups else 0) or ""


def check_names(classes: Iterable[str]) -> None:
    for name in {REJECT, UNKNOWN} & set(classes):
        raise InputError(f"no class can be named {name}, which is an answer of its own. Rename it.")
