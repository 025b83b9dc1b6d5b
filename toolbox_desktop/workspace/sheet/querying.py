"""The data sheet as SQL's table `Sheet`."""

from collections.abc import Sequence

from sqlengine.dialect.sheet import Sheet
from toolbox_desktop.workspace.tabular.cells import Cell, cell_text, is_blank, tidied
from toolbox_desktop.workspace.tabular.columns import Column, Readings, Typing
from toolbox_desktop.workspace.tabular.layout import columns_of, find_header, find_layout
from toolbox_desktop.workspace.tabular.spellings import Spelling


def as_table(rows: Sequence[Sequence[Cell]]) -> tuple[Sheet | None, list[str]]:
    """The rows that an import would read, with notes on how they were read. None for an empty sheet."""
    if all(is_blank(cell) for row in rows for cell in row):
        return None, []
    layout = find_layout(rows, find_header(rows))
    columns = columns_of(rows, layout)
    typing, headers = Typing(columns, Spelling()), rows[layout.header]
    cells = [_cells(column, typing.readings.get(at, {})) for at, column in columns.items()]
    names = [cell_text(tidied(headers[at])) if at < len(headers) else "" for at in columns]
    return Sheet(names, list(zip(*cells, strict=True))), layout.notes + typing.notices


def _cells(column: Column, readings: Readings) -> list[Cell]:
    """Texts that spell values become them, except in a column of nothing but digits as text: those are codes."""
    if all(cell is None or (isinstance(cell, str) and cell.isdecimal()) for cell in column.distinct.values()):
        readings = {}
    cells = {raw: readings.get(cell, cell) if isinstance(cell, str) else cell for raw, cell in column.distinct.items()}
    return list(map(cells.__getitem__, column.cells))
