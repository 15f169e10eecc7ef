"""Files to samples, and columns to files."""

from patrec.registry import exports

__all__, __getattr__ = exports(
    __name__, Sheet="sheet", SheetFile="sheet", read_image="formats", write_table="writing"
)
