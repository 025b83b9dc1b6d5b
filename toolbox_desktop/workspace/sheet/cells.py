"""The values of a sheet's cells, and their text."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import TypeAlias

from sqlengine.values.decimals import plain
from toolbox_desktop.workspace.errors import WorkspaceError

Cell: TypeAlias = str | Decimal | int | bool | date | datetime | time | None
CellChanges: TypeAlias = dict[tuple[int, int], Cell]  # by row and column, from 0
SheetChanges: TypeAlias = dict[str, CellChanges]  # by the name of the sheet, which may be new

MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767  # as in Excel
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The workbook as a job sees it. Rows may be of different lengths."""

    version: int
    sheets: Mapping[str, Sequence[Sequence[Cell]]]
    current: str


def cell_at(rows: Sequence[Sequence[Cell]], row: int, column: int) -> Cell:
    return rows[row][column] if row < len(rows) and column < len(rows[row]) else None


def refuse_what_excel_cannot_hold(changes: Mapping[tuple[int, int], Cell]) -> None:
    for (row, column), cell in changes.items():
        if not (0 <= row < MAX_ROWS and 0 <= column < MAX_COLUMNS):
            raise WorkspaceError(f"A sheet has no row {row + 1}, column {column + 1}.")
        if isinstance(cell, str) and len(cell) > MAX_CELL_LENGTH:
            raise WorkspaceError(f"A cell holds at most {MAX_CELL_LENGTH:,} characters.")


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return "" if cell is None else plain(cell) if isinstance(cell, Decimal) else str(cell)


def typed_cell(text: str) -> Cell:
    """Only what has one reading becomes a number, date or Boolean: 007 and 1,234 stay text."""
    if text.startswith("'"):  # as in Excel
        return text[1:]
    bare = text.strip()
    if match := _NUMBER.fullmatch(bare):
        return Decimal(bare) if match[2] else int(bare)
    if _DATE.fullmatch(bare):
        with suppress(ValueError):
            return date.fromisoformat(bare)
    return {"TRUE": True, "FALSE": False, "": None}.get(bare.upper(), text)
