"""Telling renames from other changes. A change set holds one as a deletion and an insertion with the same SystemId."""

from collections import defaultdict

from sqlengine.schema.model import SYSTEM_ID
from sqlengine.storage.changes import ChangeSet, key_of
from sqlengine.values.types import Value


def renames_in(change_set: ChangeSet) -> dict[int, dict[tuple[Value, ...], tuple[Value, ...]]]:
    """By table id: the new key of each old one."""
    keys: dict[str, dict[tuple[int, bytes], tuple[Value, ...]]] = {"DELETE": {}, "INSERT": {}}
    for table, change in change_set.changes():
        if change.op in keys:
            row: tuple[Value, ...] = change.old or change.new or ()
            keys[change.op][table.id, row[table.slots[SYSTEM_ID.id]]] = key_of(table, row)
    renames: dict[int, dict[tuple[Value, ...], tuple[Value, ...]]] = defaultdict(dict)
    for identity, old in keys["DELETE"].items():
        if new := keys["INSERT"].get(identity):
            renames[identity[0]][old] = new
    return renames
