"""Reading a text table, a workbook or an ARFF file into cells of text."""

import codecs
import re
import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa

from patrec.arrays import Array
from patrec.datasets.delimited import as_content, likely_separator, split
from patrec.datasets.grid import MOST_BYTES, Row, Sheet, check_size
from patrec.errors import InputError, suggestion


def read_sheet(
    path: Path, encoding: str = "utf-8", separator: str | None = None, sheet: str | None = None
) -> Sheet:
    if path.is_dir():
        raise InputError(f"{path} is a folder, but this data source reads one file.")
    check_size(path, path.stat().st_size)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        found = Sheet.of_rows(path, _workbook_rows(path, sheet))
    elif path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: this format is not read. Save it as .xlsx or CSV.")
    else:
        read = _arff if path.suffix.lower() == ".arff" else _delimited
        found = read(path, _utf8(path, encoding), separator)
    found = found.without(found.matching([""]))
    if not len(found):
        raise InputError(f"{path} holds no rows.")
    return found


def _utf8(path: Path, encoding: str) -> Array:
    """Its bytes, with a newline added. Going piece by piece spares two copies of a long text."""
    # No letter takes over three times its bytes in UTF-8, and only what is written takes memory.
    content = np.empty(3 * path.stat().st_size + 1 if path.is_file() else MOST_BYTES, np.uint8)
    writer = pa.FixedSizeBufferWriter(pa.py_buffer(content))
    try:
        with path.open(encoding=encoding) as stream:
            writer.write(stream.readline().removeprefix("\ufeff").encode())
            shutil.copyfileobj(stream, codecs.getwriter("utf-8")(writer))
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text. Save it as UTF-8, or set the data's `encoding` "
            "option, such as cp1252, gbk or utf-16."
        ) from None
    except LookupError:
        raise InputError(f"there is no encoding '{encoding}'.") from None
    writer.write(b"\n")
    return content[: writer.tell()]


def _delimited(path: Path, content: Array, separator: str | None) -> Sheet:
    # Excel names the separator on a first line of its own.
    if hint := re.match(rb'"?sep=(.)"?\n', content.data):
        separator, content = separator or hint[1].decode(), content[hint.end() - 1 :]
    return split(path, content, separator or likely_separator(path, content))


def _arff(path: Path, content: Array, separator: str | None) -> Sheet:
    text = re.sub(r"(?m)^\s*?%.*$", "", str(content.data, "utf-8"))
    start = re.search(r"(?im)^[ \t]*@data[ \t]*$", text)
    if start is None:
        raise InputError(f"{path} has no @data line, so it is not an ARFF file.")
    head, body = text[: start.end()], text[start.end() :]
    if re.search(r"(?m)^\s*?\{", body):
        raise InputError(f"{path} is a sparse ARFF file, which is not read. Save it in full.")
    declared = re.findall(r"""(?im)^\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\S+)""", head)
    kinds = {name.strip("'\""): kind.lower() for name, kind in declared}
    quote = "'" if body.count("'") > body.count('"') else '"'
    padded = as_content("\n" * head.count("\n") + body)
    separator = separator or ("," if "," in body else " ")
    found = split(path, padded, separator, quote, escape="\\")
    texts = tuple(n for n, kind in kinds.items() if kind not in ("numeric", "real", "integer"))
    return replace(found, names=list(kinds), text_columns=texts)


def _workbook_rows(path: Path, name: str | None) -> list[Row]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError):
        raise InputError(f"{path} is not an .xlsx workbook. Save it again as one.") from None
    if name is not None and name not in book.sheetnames:
        raise InputError(f"{path} has no sheet '{name}'. {suggestion(name, book.sheetnames)}")
    filled = {}
    for sheet in book.worksheets:
        if sheet.title == name or (name is None and sheet.sheet_state == "visible"):
            # Some programs store a wrong extent, which would silently cut the table short.
            sheet.reset_dimensions()
            cells = (["" if c is None else str(c) for c in row] for row in sheet.values)
            if rows := [(n, row) for n, row in enumerate(cells, 1) if "".join(row).strip()]:
                filled[sheet.title] = rows
    book.close()
    tables = {title: rows for title, rows in filled.items() if max(len(r) for _, r in rows) > 1}
    if len(tables) > 1:
        raise InputError(f"{path} has several sheets. Set `sheet` to one of: {', '.join(tables)}.")
    rows = next(iter((tables or filled).values()), [])
    width = max((len(row) for _, row in rows), default=0)
    return [(number, row + [""] * (width - len(row))) for number, row in rows]
