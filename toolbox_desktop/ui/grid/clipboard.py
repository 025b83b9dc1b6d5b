"""Cells to and from the clipboard, in the forms that Excel uses."""

import asyncio
import csv
import html
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from toolbox_desktop.workspace.export import as_spreadsheet_text

_HEAD = (
    '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="utf-8">'
    r'<style>.t{mso-number-format:"\@";white-space:pre-wrap} br{mso-data-placement:same-cell}</style>'
)


class Copied(NamedTuple):
    text: str
    is_text: bool = False
    number: str = ""  # spelled with a point, for a spreadsheet in another region


async def put(rows: Sequence[Sequence[Copied]]) -> None:
    """As tab-separated text, and as a table that tells a spreadsheet to keep 00123 and =1+1 as text."""
    text, table = await asyncio.to_thread(lambda: (_tabbed(rows), _table(rows)))
    data = QMimeData()
    data.setText(rows[0][0].text if len(rows) == 1 == len(rows[0]) else text)
    data.setHtml(table)
    QGuiApplication.clipboard().setMimeData(data)


def take() -> list[list[str]]:
    return [row or [""] for row in csv.reader(io.StringIO(QGuiApplication.clipboard().text(), newline=""), "excel-tab")]


def _tabbed(rows: Iterable[Sequence[Copied]]) -> str:
    stream = io.StringIO()
    texts = ([as_spreadsheet_text(cell.text) if cell.is_text else cell.text for cell in row] for row in rows)
    csv.writer(stream, "excel-tab", lineterminator="\n").writerows(texts)
    return stream.getvalue()


def _table(rows: Iterable[Sequence[Copied]]) -> str:
    body = "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in rows)
    return f"{_HEAD}<table>{body}</table></html>"


def _html_cell(cell: Copied) -> str:
    text = html.escape(cell.text).replace("\n", "<br>")
    if cell.is_text:
        return f'<td class="t" x:str sdnum="1033;0;@">{text}</td>'
    return f'<td x:num="{cell.number}" sdval="{cell.number}">{text}</td>' if cell.number else f"<td>{text}</td>"
