"""Writing cells to a workbook or a CSV file."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import MergedCell, WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from toolbox_desktop.workspace import files
from toolbox_desktop.workspace.errors import WorkspaceError
from toolbox_desktop.workspace.sheet.cells import MAX_CELL_LENGTH, MAX_ROWS, Cell, SheetChanges, cell_text
from toolbox_desktop.workspace.sheet.model import Origin, SavedFile
from toolbox_desktop.workspace.sheet.reading import WORKBOOKS, digest, read_csv

_HUGE = 10**9
_VISIBLE = Decimal("0.000005")
_REBUILT = {"calcChain.xml", "sharedString.xml"}


def _for_excel(cell: Cell) -> Cell:
    """Excel keeps 15 digits and no date before 1900. What it would change goes in as text."""
    if (
        isinstance(cell, Decimal | int)
        and not -_HUGE < cell < _HUGE
        and abs(Decimal(f"{cell:.15g}") - cell) >= _VISIBLE
    ):
        return cell_text(cell)
    if isinstance(cell, date) and cell.year < 1900:
        return cell_text(cell)
    if isinstance(cell, str):
        if len(cell) > MAX_CELL_LENGTH:
            raise WorkspaceError(f"A text has {len(cell):,} characters, and a cell holds at most {MAX_CELL_LENGTH:,}.")
        return ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell)
    return cell


def _put(target: Any, cell: Cell) -> Any:
    target.value = value = _for_excel(cell)
    if isinstance(value, str):
        target.data_type = "s"  # never a formula
    return target


def write_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], path: Path) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Result")
    sheet.freeze_panes = "A2"
    titles = [_put(WriteOnlyCell(sheet), header) for header in headers]
    for number, title in enumerate(titles, 1):
        title.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(number)].width = max(14, len(title.value) + 3)
    sheet.append(titles)
    for number, row in enumerate(rows, 2):
        if number > MAX_ROWS:
            raise WorkspaceError(f"A sheet holds at most {MAX_ROWS:,} rows. Export to CSV instead.")
        sheet.append(
            [_put(WriteOnlyCell(sheet), c) if isinstance(c, str) and c[:1] in "=#" else _for_excel(c) for c in row]
        )
    book.save(path)


def save_book(origin: Origin | None, edits: SheetChanges, path: Path, last: SavedFile | None) -> SavedFile:
    """Saves `origin` with the edits at `path`, or as a copy beside it where that would lose anything."""
    is_csv = origin is not None and origin.path.suffix.lower() == ".csv"
    if path.suffix.lower() not in ((".csv",) if is_csv else WORKBOOKS):
        raise WorkspaceError(f"{path.name} must end in {'.csv' if is_csv else '.xlsx'}.")
    content, lost = _edited_csv(origin, edits) if origin and is_csv else _edited_workbook(origin, edits)
    cause = ""
    if lost and origin and path.exists() and origin.path.exists() and path.samefile(origin.path):
        cause = f"{path.name} holds parts that saving would lose ({', '.join(lost)})"
    elif last and path == last.path and path.exists() and digest(path.read_bytes()) != last.digest:
        cause = f"Another program has changed {path.name}"
    if cause:
        names = (path.with_stem(f"{path.stem} (copy{f' {n}' if n > 1 else ''})") for n in count(1))
        path = next(name for name in names if not name.exists())
    with files.replacing(path) as draft:
        draft.write_bytes(content)
    return SavedFile(path, digest(content), cause and f"{cause}, so this was saved as {path.name}.")


def _edited_csv(origin: Origin, edits: SheetChanges) -> tuple[bytes, list[str]]:
    from toolbox_desktop.workspace.export import as_spreadsheet_text

    if len(edits.keys() - {"Sheet1"}):
        raise WorkspaceError("A CSV file holds one sheet, and this workbook now has more.")
    rows, delimiter = read_csv(origin)
    for (row, column), cell in edits.get("Sheet1", {}).items():
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row].extend([""] * (column + 1 - len(rows[row])))
        rows[row][column] = as_spreadsheet_text(cell) if isinstance(cell, str) else cell_text(cell)
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig"), []


def _edited_workbook(origin: Origin | None, edits: SheetChanges) -> tuple[bytes, list[str]]:
    """The new file, and the names of what it lacks."""
    with warnings.catch_warnings(record=True) as dropped:
        warnings.simplefilter("always", UserWarning)
        book = _load(origin)
    for name, cells in edits.items():
        sheet = book[name] if name in book else book.create_sheet(name)
        for (row, column), cell in cells.items():
            target = sheet.cell(row + 1, column + 1)
            if not isinstance(target, MergedCell):
                _put(target, cell)
            elif cell is not None:
                raise WorkspaceError(f"{target.coordinate} on {name} is hidden by merged cells, so it cannot be saved.")
    saved = io.BytesIO()
    book.save(saved)
    lost = _lost_parts(origin.content, saved.getvalue()) if origin else []
    return saved.getvalue(), lost + ["Excel extensions"] * any("will be" in str(each.message) for each in dropped)


def _load(origin: Origin | None) -> Workbook:
    if origin:
        return load_workbook(io.BytesIO(origin.content), rich_text=True, keep_vba=origin.path.suffix.lower() == ".xlsm")
    book = Workbook()
    book.worksheets[0].title = "Sheet1"
    return book


def _lost_parts(original: bytes, saved: bytes) -> list[str]:
    def kinds(content: bytes) -> set[str]:
        names = (name.rpartition("/")[2] for name in ZipFile(io.BytesIO(content)).namelist())
        return {re.sub(r"s?\d*\.", ".", name) for name in names if name and not name.endswith(".rels")}

    # openpyxl writes charts and drawings again, but without much of their formatting.
    kept = (kinds(saved) | _REBUILT) - {"chart.xml", "drawing.xml"}
    return sorted({kind.partition(".")[0] for kind in kinds(original) - kept})
