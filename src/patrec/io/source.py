"""What the sources of tables and of signals share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from patrec.datasets.dataset import Request, Source
from patrec.io.formats import read_sheet
from patrec.io.layout import Layout
from patrec.io.sheet import Sheet, SheetFile
from patrec.samples import Samples
from patrec.samples.cells import Cells
from patrec.samples.columns import Reader
from patrec.samples.numbers import Decimal

Headings = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str | int) else names),
]


@dataclass(kw_only=True)
class SheetSource(Source):
    """A source that reads one file of rows."""

    path: Annotated[
        Path, Field(description="A CSV, Excel, ODS, ARFF, Parquet, NumPy or MATLAB file.")
    ]
    encoding: Annotated[str, Field(description="The text encoding.")] = "utf-8"
    separator: Annotated[
        str | None, Field(min_length=1, max_length=1, description="Between cells; else detected.")
    ] = None
    decimal: Annotated[Decimal | None, Field(description="The decimal mark; else detected.")] = None
    sheet: Annotated[
        str | None,
        Field(description="Which sheet of a workbook, or matrix of a .mat or .npz file."),
    ] = None
    day_first: Annotated[
        bool | None, Field(description="Whether 01/02/2024 is in February; else detected.")
    ] = None
    group: Annotated[
        str | Literal[False] | None,
        Field(description="The specimen column; else found from the data. `false`: there is none."),
    ] = None
    ignore: Annotated[Headings, Field(description="Columns to leave out.")] = ()

    def read(self) -> Sheet:
        return read_sheet(SheetFile(self.path, self.encoding, self.separator, self.sheet))

    def _reader(self, layout: Layout) -> Reader:
        body = layout.body
        how = body.separator, self.decimal, self.day_first
        return Reader(str(self.path), body.lines, body.line, *how, notes=layout.notes)


def set_groups(data: Samples, name: str, cells: Cells, reader: Reader, request: Request) -> None:
    data.groups = reader.names(name, cells)
    if (empty := data.groups == "").any():
        remark = f"Rows without a '{name}', each taken as a specimen of its own"
        reader.note(remark, data.names[empty].tolist())
        is_test = request.schema.columns or request.schema.length
        data.groups = np.where(
            empty, ("test row " if is_test else "row ") + data.names, data.groups
        )
