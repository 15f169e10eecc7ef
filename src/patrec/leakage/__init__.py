"""Finding what would make a score too good: related samples, identifiers and backgrounds."""

from patrec.leakage.related import Precaution, joined, with_groups
from patrec.leakage.screening import (
    TellingBackground,
    background_notes,
    with_relatives_grouped,
    with_times,
    without_identifiers,
)

__all__ = [
    "Precaution", "TellingBackground", "background_notes", "joined", "with_groups",
    "with_relatives_grouped", "with_times", "without_identifiers",
]  # fmt: skip
