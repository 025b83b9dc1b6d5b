"""The data sheet as SQL's table `Sheet`."""

from collections.abc import Sequence
from itertools import chain

from sqlengine.dialect.sheet import Sheet
from toolbox_desktop.workspace.tabular.cells import Cell, cell_text, is_blank, tidied
from toolbox_desktop.workspace.tabular.layout import find_header, find_layout


def as_table(rows: Sequence[Sequence[Cell]]) -> tuple[Sheet | None, list[str]]:
    """The rows that an import would read, with notes on those that are left out. None for an empty sheet."""
    if all(is_blank(cell) for row in rows for cell in row):
        return None, []
    layout = find_layout(rows, find_header(rows))
    headers, body = rows[layout.header], [rows[n] for n in layout.body]
    used = [
        at
        for at in range(max(map(len, [headers, *body])))
        if any(at < len(row) and not is_blank(row[at]) for row in chain([headers], body))
    ]
    names, *cells = ([tidied(row[at]) if at < len(row) else None for at in used] for row in [headers, *body])
    return Sheet(list(map(cell_text, names)), cells), layout.notes
