"""Reading a workbook or a CSV file into cells. Every row stays in its place."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from sqlengine.values.types import Kind
from toolbox_desktop.workspace.errors import WorkspaceError
from toolbox_desktop.workspace.sheet.model import Book, Origin, SavedFile
from toolbox_desktop.workspace.tabular import limits
from toolbox_desktop.workspace.tabular.cells import Cell, exact, whole_if_written_so
from toolbox_desktop.workspace.tabular.columns import Ambiguity, Column, Reader, infer
from toolbox_desktop.workspace.tabular.delimited import Delimited, read_delimited, unguarded
from toolbox_desktop.workspace.tabular.formats import Format, format_of
from toolbox_desktop.workspace.tabular.layout import columns_of, find_header, find_layout
from toolbox_desktop.workspace.tabular.spellings import Spelling, read_number

ONLY_SHEET = "Sheet1"  # of a CSV file, and of a new workbook


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def read_book(path: Path) -> Book:
    return book_of(Origin(path, limits.read_bytes(path)))


def book_of(origin: Origin) -> Book:
    path, content = origin.path, origin.content
    format, file = format_of(path, content), SavedFile(path, digest(content))
    if format is Format.RAPIDSTART:
        raise WorkspaceError(f"{path.name} is a configuration package, which can be imported but is no sheet.")
    if format is Format.CSV:
        typed = TypedCsv(read_delimited(content, path.name))
        rows, notices = typed.rows()
        return Book({ONLY_SHEET: rows}, origin, file, notices)
    from toolbox_desktop.workspace.tabular.workbook import Workbook

    book = Workbook(content, path.name)
    return Book({name: [list(map(exact, row)) for row in book.rows(name)] for name in book.names}, origin, file)


class TypedCsv:
    """A CSV file with the types and spellings that an import would find in it."""

    def __init__(self, csv: Delimited) -> None:
        self._csv = csv
        self._layout = find_layout(csv.rows, find_header(csv.rows)) if csv.rows else None
        self.columns = columns_of(csv.rows, self._layout, unguarded) if self._layout else {}
        self._inferred = {at: infer(column) for at, column in self.columns.items()}
        kinds = [(self.columns[at], inferred.kind) for at, inferred in self._inferred.items()]
        self.reader = Reader(kinds, Spelling(), csv.usual)

    def rows(self) -> tuple[list[list[Cell]], list[str]]:
        """With a notice for each column that stays text against appearances."""
        rows: list[list[Cell]] = [list(map(unguarded, row)) for row in self._csv.rows]
        notices = [inferred.remark for inferred in self._inferred.values() if inferred.remark]
        for at, column in self.columns.items():
            if isinstance(readings := self.reader.read(column, self._inferred[at].kind), Ambiguity):
                notices.append(f"{readings} So the column is read as text.")
            elif readings:
                self._type(rows, at, column, readings)
        while rows and all(cell is None for cell in rows[-1]):
            rows.pop()
        return rows, notices

    def _type(self, rows: list[list[Cell]], at: int, column: Column, readings: Mapping[str, Cell]) -> None:
        assert self._layout
        values = {text: _as_in_a_sheet(value) for text, value in readings.items()}
        point = self.reader.ways(column, "point")[0] if self._inferred[at].kind is Kind.DECIMAL else ""
        for row in (rows[n] for n in (*self._layout.body, *self._layout.totals)):
            if at < len(row) and isinstance(text := row[at], str):
                if text in values:
                    row[at] = values[text]
                elif point and (total := read_number(text, point)) is not None:
                    row[at] = _as_in_a_sheet(total)


def _as_in_a_sheet(value: Cell) -> Cell:
    if isinstance(value, datetime) and value.tzinfo and value.year > 1970:  # a sheet knows no zones
        return value.astimezone().replace(tzinfo=None)
    return whole_if_written_so(value) if isinstance(value, Decimal) else value
