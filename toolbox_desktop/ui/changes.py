"""A change set as people read it: tables, keys, and fields before and after."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from sqlengine.schema.model import Field
from sqlengine.storage.changes import ChangeSet, RowChange
from sqlengine.values.region import EN_US, Region
from sqlengine.values.types import Value
from toolbox_desktop.ui.icons import icon
from toolbox_desktop.ui.lists import ROW_HEIGHT
from toolbox_desktop.ui.theme import theme
from toolbox_desktop.ui.widgets import ElidedLabel, column, plain_tip
from toolbox_desktop.workspace.display import display

BATCH = 50  # rows of a table that are read at a time
TALLEST = 10  # lines that the view asks room for
ACTIONS = {
    "insert": ("diff-added", "success", "new"),
    "modify": ("diff-modified", "warning", ""),
    "delete": ("diff-removed", "error", "deleted"),
}


class ChangeSetView(QWidget):
    """Reads rows only as they are asked for, so a change set of any size opens at once."""

    def __init__(self, change_set: ChangeSet, region: Region = EN_US) -> None:
        super().__init__()
        self._region = region
        self.tree = _Tree()
        self.tree.itemClicked.connect(self._read_on)
        self.tree.itemActivated.connect(self._read_on)
        told = f"Triggers that ran: {', '.join(change_set.triggers)}" if change_set.triggers else "No triggers ran."
        self.triggers = ElidedLabel(told, "caption")
        self.triggers.setToolTip(plain_tip("\n".join(change_set.triggers)))
        self.triggers.setContentsMargins(8, 6, 8, 6)
        self.setLayout(column(self.tree, self.triggers, spacing=0))
        for tally in change_set.tallies():
            table = _line(self.tree.invisibleRootItem(), str(tally), "table", "accent")
            table.setExpanded(True)
            self._read(table, change_set.rows(tally.table), tally.rows)
        self._color()
        theme.changed.connect(self._color)

    def _read(self, table: QTreeWidgetItem, rows: Iterator[RowChange], remaining: int) -> None:
        for row in sorted(islice(rows, BATCH), key=lambda row: row.key):
            self._add_row(table, row)
        if remaining > BATCH:
            table.addChild(more := _More(rows, remaining - BATCH))
            more.setFirstColumnSpanned(True)

    def _read_on(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _More) and (table := item.parent()):
            table.removeChild(item)
            self._read(table, item.rows, item.remaining)
            self._color()

    def _add_row(self, table: QTreeWidgetItem, row: RowChange) -> None:
        symbol, color, word = ACTIONS[row.action]
        key = ", ".join(self._text(*part) for part in zip(row.table.primary_key, row.key, strict=True))
        item = _line(table, f"{key}  ({word})" if word else key, symbol, color)
        for change in row.fields:
            texts = [change.field.name, self._text(change.field, change.before), self._text(change.field, change.after)]
            field = QTreeWidgetItem(item, [" ".join(text.splitlines()) for text in texts])
            for index, text in enumerate(texts):
                field.setToolTip(index, plain_tip(text))
        item.setExpanded(row.action == "modify")

    def _text(self, field: Field, value: Value | None) -> str:
        if value is None:
            return ""
        text = display(value, field.type, self._region, field.decimal_places)
        return text if text.strip() else "(blank)"

    def _color(self) -> None:
        brushes = [QBrush(theme.color(name)) for name in ("muted", "error", "success")]
        for item in self.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive):
            if item.columnCount() == len(brushes):
                for index, brush in enumerate(brushes):
                    item.setForeground(index, brush)


class _Tree(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Changed rows")
        self.setHeaderLabels(["Field", "Before", "After"])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setIndentation(12)
        self.setUniformRowHeights(True)

    def sizeHint(self) -> QSize:
        lines, item = 0, self.topLevelItem(0)
        while item and lines < TALLEST:
            lines, item = lines + 1, self.itemBelow(item)
        return QSize(300, max(lines, 4) * ROW_HEIGHT + self.header().sizeHint().height() + 2)


class _More(QTreeWidgetItem):
    def __init__(self, rows: Iterator[RowChange], remaining: int) -> None:
        super().__init__([f"Show more ({remaining:,} left)"])
        self.setIcon(0, icon("ellipsis"))
        self.rows = rows
        self.remaining = remaining


def _line(parent: QTreeWidgetItem, text: str, symbol: str, color: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [text])
    item.setIcon(0, icon(symbol, color))
    item.setToolTip(0, plain_tip(text))
    item.setFirstColumnSpanned(True)
    return item
