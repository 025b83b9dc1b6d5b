"""Reading a workbook or a CSV file into cells."""

import csv
import hashlib
import io
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from toolbox_desktop.workspace import files
from toolbox_desktop.workspace.errors import WorkspaceError
from toolbox_desktop.workspace.sheet.cells import Cell, typed_cell
from toolbox_desktop.workspace.sheet.model import Book, Origin, SavedFile

WORKBOOKS = (".xlsx", ".xlsm")


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def read_book(path: Path) -> Book:
    if path.suffix.lower() not in (*WORKBOOKS, ".csv"):
        raise WorkspaceError(f"{path.name} is neither a workbook (.xlsx) nor a CSV file.")
    origin = Origin(path, path.read_bytes())
    if path.suffix.lower() in WORKBOOKS:
        sheets = _read_workbook(origin)
    else:
        sheets = {
            "Sheet1": [
                [text if text.startswith("'") else typed_cell(text) for text in row] for row in read_csv(origin)[0]
            ]
        }
    return Book(sheets, origin, SavedFile(path, digest(origin.content)))


def read_csv(origin: Origin) -> tuple[list[list[str]], str]:
    """The rows as they are spelled, and the delimiter."""
    text = files.decode(origin.content, origin.path.name)
    delimiter = max(",;\t", key=text[:20_000].count)
    return list(csv.reader(io.StringIO(text), delimiter=delimiter)), delimiter


def _read_workbook(origin: Origin) -> dict[str, list[list[Cell]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(origin.content))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise WorkspaceError(f"{origin.path.name} cannot be read as a workbook: {error}.") from None
    return {name: [list(map(_cell, row)) for row in rows] for name, rows in sheets.items()}


def _cell(value: Cell | float | timedelta) -> Cell:
    if isinstance(value, float):
        return int(value) if value.is_integer() else Decimal(f"{value:.15g}")  # the digits that Excel shows
    return str(value) if isinstance(value, timedelta) else None if value == "" else value
