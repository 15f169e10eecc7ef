"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from datetime import date, datetime, time

from python_calamine import CalamineError, CalamineSheet, CellError, SheetVisibleEnum, load_workbook

from patrec.errors import InputError, suggestion
from patrec.io.sheet import Row, Sheet, SheetFile


def read_workbook(file: SheetFile) -> Sheet:
    path, wanted = file.path, file.sheet
    try:
        with load_workbook(path) as book:
            names = book.sheet_names
            if wanted is not None and wanted not in names:
                raise InputError(f"{path} has no sheet '{wanted}'. {suggestion(wanted, names)}")
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            pages = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in ([wanted] if wanted else shown)
            }
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}. Save it anew.") from None
    sheets = {name: Sheet.of_rows(path, _rows(page)) for name, page in pages.items()}
    if len(tables := [name for name, sheet in sheets.items() if sheet.width > 1]) > 1:
        raise InputError(f"{path} has several sheets. Set `sheet` to one of: {', '.join(tables)}.")
    return max(sheets.values(), key=lambda sheet: sheet.width, default=Sheet.of_rows(path, []))


def _rows(page: CalamineSheet) -> Iterator[Row]:
    rows = page.to_python(skip_empty_area=False, preserve_errors=True)
    for line, row in enumerate(rows, 1):
        if row.count("") < len(row):
            yield line, list(map(_text, row))


def _text(cell: object) -> str:
    """A workbook stores whole numbers as floats, and a label typed as 1 must not become 1.0."""
    if type(cell) is date:
        cell = datetime.combine(cell, time())
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)
