"""Telling from their names and cells which columns are not measurements."""

import re
from collections.abc import Collection

from patrec.io.cells import is_number
from patrec.io.layout import Layout
from patrec.io.spelling import folded

_LABEL = re.compile(r"(?i)[\s_]*(labels?|class(es)?|targets?)[\s_.]*")
_SPECIMEN = r"(specimen|subject|patient|participant|individual|animal) ?(id|no|nr|number)?"
_IDENTIFIER = r"(.+[ -])?id|(sample|row|record) ?(id|no|nr|number)?|index|no|nr|#|unnamed: 0"


def names_the_label(heading: str) -> bool:
    return bool(_LABEL.fullmatch(heading))


def likely_label(layout: Layout, taken: Collection[str | None]) -> str | None:
    """The column that is named so, or else the last; None if its cells are no classes."""
    free = [name for name in layout.columns if name not in taken]
    label = next((name for name in free if names_the_label(name)), free[-1] if free else None)
    if label is None:
        return None
    classes = set(map(folded, layout.columns[label].different[0]))
    fractional = any(is_number(cell) and re.search(r"[.,]\d*[1-9]", cell) for cell in classes)
    return None if fractional or 2 * len(classes) > max(len(layout.body), 4) else label


def specimen_column(layout: Layout, taken: Collection[str | None]) -> str | None:
    """One that is named so, and gives several rows to some specimen."""
    for name, cells in layout.columns.items():
        named = name not in taken and re.fullmatch(_SPECIMEN, folded(name))
        if named and 2 < cells.variety() < len(cells) and not cells.blank().any():
            return name
    return None


def identifier_columns(layout: Layout, taken: Collection[str | None]) -> list[str]:
    """Those that are named so and never repeat. In sorted data they would give the class away."""
    return [
        name
        for name, cells in layout.columns.items()
        if name not in taken
        and re.fullmatch(f"{_IDENTIFIER}|{_SPECIMEN}", folded(name))
        and cells.variety() == len(cells)
        and not re.search(r"^-?\d*[.,]\d*[1-9]", cells.text(0))
    ]
