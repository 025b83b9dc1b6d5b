"""Jobs on the change history."""

from sqlengine.storage.changes import ChangeSet, TableTally
from sqlengine.storage.history import HistoryEntry
from toolbox_desktop.workspace.context import Context


def list_changes(context: Context) -> list[HistoryEntry]:
    with context.company.reading():
        return context.company.history.entries()


def read_change_set(context: Context, entry: int) -> ChangeSet:
    with context.company.reading():
        return context.company.history.change_set(entry)


def apply_change_set(context: Context, change_set: ChangeSet) -> int | None:
    """Raises StaleError if the company has changed since the rehearsal."""
    return context.company.apply(change_set)


def undo(context: Context, expected: int | None = None) -> tuple[str, tuple[TableTally, ...]]:
    """Gives the label of what was undone, and what that had changed."""
    undone = context.company.undo(expected)
    return undone.label, undone.tallies()
