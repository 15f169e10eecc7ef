"""Reading classes and specimens out of file names."""

import re
from collections import Counter
from collections.abc import Mapping

# Names that say in so many words that they show one thing several times.
VIEWS = r"(?i)^(.*\d.*?)[ _.-]*(?:view|photo|shot|angle|side|take)[ _.-]?\w{1,6}\.\w+$"
# Likely too, but only for a user to confirm.
LIKELY_SPECIMENS = (
    VIEWS,
    r"(?i)(?<![a-z])((?:specimen|spec|sample|item|object|obj|s)[ _-]?\d+)",
    r"^(.+)[ _-][^ _-]+$",
    r"^(.*\d)[a-z]\.\w+$",
)
LIKELY_CLASS = r"^(.+?)[ _.-]+\D{0,9}\d"


def extract(pattern: str, name: str) -> str:
    """The first group that the pattern finds in the file's own name, or nothing."""
    match = re.search(pattern, name.rpartition("/")[2])
    return "" if match is None else match.group(1 if match.re.groups else 0) or ""


def are_specimens(groups: Mapping[str, str], labels: Mapping[str, str]) -> bool:
    """Whether each file has a group, each class several, and most groups several files."""
    sizes = Counter((labels[name], group) for name, group in groups.items())
    per_class = Counter(label for label, _ in sizes)
    several = sum(size > 1 for size in sizes.values())
    return all(groups.values()) and min(per_class.values()) > 1 and 2 * several > len(sizes)
