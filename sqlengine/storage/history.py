"""The company's change history: what each run committed, kept so that it can be read and undone."""

import json
from dataclasses import astuple, dataclass
from typing import Literal

import apsw

from sqlengine.errors import CompanyError
from sqlengine.schema import serial
from sqlengine.schema.model import Table
from sqlengine.storage import stamps
from sqlengine.storage.changes import ChangeSet, Redefinition, TableTally
from sqlengine.storage.database import Database
from sqlengine.storage.origins import Origins

MAX_ENTRIES = 200
MAX_BYTES = 512 * 1024 * 1024  # the newest entry is kept whatever its size

SCHEMA = """
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER, user TEXT, label TEXT, state TEXT, triggers TEXT DEFAULT '[]',
    mark INTEGER);
CREATE TABLE history_tables (entry INTEGER, id INTEGER, definition TEXT, UNIQUE (entry, id));
CREATE TABLE history_parts (entry INTEGER, tallies TEXT, data BLOB);
CREATE TABLE history_redefinitions (entry INTEGER, redefinition TEXT);
CREATE INDEX history_parts_by_entry ON history_parts (entry);
"""

State = Literal["applied", "undone", "install"]


@dataclass(frozen=True, slots=True)
class HistoryEntry:
    id: int
    at: int  # a DateTime
    user: str
    label: str
    state: State
    tallies: tuple[TableTally, ...]


class History:
    """A run that commits many times is one entry of many parts, so that one undo takes it back."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.origins = Origins(database)
        self.mark = 0  # goes on each new entry, so that whoever set it can learn what was committed, even after a crash

    def entries(self) -> list[HistoryEntry]:
        """Newest first."""
        rows = self._database.query("SELECT id, at, user, label, state FROM history ORDER BY id DESC")
        return [HistoryEntry(id, at, user, label, state, self.tallies(id)) for id, at, user, label, state in rows]

    def tallies(self, entry: int) -> tuple[TableTally, ...]:
        parts = self._database.query("SELECT tallies FROM history_parts WHERE entry = ? LIMIT 2", [entry])
        if len(parts) > 1:
            return self.change_set(entry).tallies()
        return tuple(TableTally(*tally) for (tallies,) in parts for tally in json.loads(tallies))

    def change_set(self, entry: int) -> ChangeSet:
        found = self._database.query("SELECT label, triggers FROM history WHERE id = ?", [entry])
        if not found:
            raise CompanyError(f"The history of {self._database.name} has no change set {entry}.")
        builder = apsw.ChangesetBuilder()  # type: ignore[no-untyped-call]
        for (data,) in self._database.stream("SELECT data FROM history_parts WHERE entry = ? ORDER BY rowid", [entry]):
            builder.add(data)
        definitions = self._database.query(
            "SELECT definition FROM history_tables WHERE entry = ? ORDER BY rowid", [entry]
        )
        tables = tuple(serial.load(Table, definition) for (definition,) in definitions)
        label, triggers = found[0][0], tuple(json.loads(found[0][1]))
        return ChangeSet(label, builder.output(), tables, triggers, redefinitions=self._redefinitions(entry))

    def _redefinitions(self, entry: int) -> tuple[Redefinition, ...]:
        found = self._database.query("SELECT redefinition FROM history_redefinitions WHERE entry = ?", [entry])
        return tuple(serial.load(Redefinition, text) for (text,) in found)

    def next_to_undo(self) -> int:
        found = self._database.query(
            "SELECT id, label, state FROM history WHERE state <> 'undone' ORDER BY id DESC LIMIT 1"
        )
        if not found:
            raise CompanyError("There is nothing to undo.")
        entry, label, state = found[0]
        if state == "install":
            raise CompanyError(f"There is nothing to undo: undo does not reach back past an installation ({label}).")
        return int(entry)

    def mark_undone(self, entry: int) -> None:
        self._database.query("UPDATE history SET state = 'undone' WHERE id = ?", [entry])
        self.origins.forget(entry)

    def begin(self, label: str, state: State = "applied") -> int:
        sql = "INSERT INTO history (at, user, label, state, mark) VALUES (?, ?, ?, ?, ?) RETURNING id"
        return int(self._database.value(sql, [stamps.now(), stamps.user_name(), label, state, self.mark]))

    def marked(self, mark: int) -> int | None:
        """The newest change set with this mark that still stands."""
        entry: int | None = self._database.value(
            "SELECT max(id) FROM history WHERE mark = ? AND state = 'applied'", [mark]
        )
        return entry

    def is_newest(self, entry: int) -> bool:
        return self._database.query("SELECT id, state FROM history ORDER BY id DESC LIMIT 1") == [(entry, "applied")]

    def extend(self, entry: int, part: ChangeSet) -> None:
        known = {id for (id,) in self._database.query("SELECT id FROM history_tables WHERE entry = ?", [entry])}
        new_tables = [(entry, table.id, serial.dump(table)) for table in part.tables if table.id not in known]
        self._database.execute_many("INSERT INTO history_tables VALUES (?, ?, ?)", new_tables)
        tallies = json.dumps([astuple(tally) for tally in part.tallies()])
        self._database.query("INSERT INTO history_parts VALUES (?, ?, ?)", [entry, tallies, part.data])
        self._database.query("UPDATE history SET triggers = ? WHERE id = ?", [json.dumps(part.triggers), entry])
        redefinitions = [(entry, serial.dump(each)) for each in part.redefinitions]
        self._database.execute_many("INSERT INTO history_redefinitions VALUES (?, ?)", redefinitions)
        self.origins.add(entry, part.origins)

    def trim(self) -> None:
        """Forgets the oldest entries that are past the bounds."""
        newest_forgotten = self._database.value(
            """SELECT max(id) FROM (
                   SELECT id, count(*) OVER newer AS entries,
                       sum((SELECT total(length(data)) FROM history_parts WHERE entry = id)) OVER newer AS bytes
                   FROM history WINDOW newer AS (ORDER BY id DESC))
               WHERE entries > ? OR (entries > 1 AND bytes > ?)""",
            [MAX_ENTRIES, MAX_BYTES],
        )
        self._database.query("DELETE FROM history WHERE id <= ?", [newest_forgotten])
        for table in ("history_tables", "history_parts", "history_redefinitions"):
            self._database.query(f"DELETE FROM {table} WHERE entry <= ?", [newest_forgotten])
