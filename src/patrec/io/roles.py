"""Telling from their names and cells which column holds the classes."""

import re
from collections.abc import Collection

from patrec.io.cells import is_number
from patrec.io.layout import Layout
from patrec.io.spelling import folded

_LABEL = re.compile(r"(?i)[\s_]*(labels?|class(es)?|targets?)[\s_.]*")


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
