"""Writing the rows of one table. No triggers run here: that is the interpreter's part of the write path."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress, islice
from operator import ne

from sqlengine.errors import DataError
from sqlengine.schema import model
from sqlengine.schema.model import Field
from sqlengine.storage import layout, stamps
from sqlengine.storage.database import DuplicateError, Row
from sqlengine.storage.flowfields import FlowFields
from sqlengine.storage.physical import PhysicalTable
from sqlengine.storage.reading import TableReader, ViewStatement
from sqlengine.storage.view import ALL_ROWS, View
from sqlengine.values import dates
from sqlengine.values.types import Kind, Value

_LOAD_BATCH = 5000
_REMEMBERED_WRITES = 256
_LARGEST = {Kind.INTEGER: 2**31 - 1, Kind.BIG_INTEGER: 2**63 - 1}


class TableRows(TableReader):
    """A row to write is a list that starts with `Table.stored`. It gets the values that the table gave it."""

    def __init__(
        self,
        physical: PhysicalTable,
        flow_fields: FlowFields,
        open_for_writing: Callable[[PhysicalTable], None],
        stamper: stamps.Stamps | None,
    ) -> None:
        """Temporary rows have no stamper: they get neither system fields nor AutoIncrement numbers."""
        super().__init__(physical, flow_fields)
        self._open_for_writing = open_for_writing
        self._stamper = stamper
        stored = self.table.stored
        self._width = len(stored)
        self._system = self._width - len(model.SYSTEM_FIELDS)
        own = list(enumerate(stored[: self._system]))
        self._decimals = {slot: field for slot, field in own if field.type.kind is Kind.DECIMAL}
        self._moments = [slot for slot, field in own if field.type.kind is Kind.DATE_TIME]
        self._numbered = next((slot for slot, field in own if field.auto_increment), None) if stamper else None
        self._key_slots = [self.table.slots[field.id] for field in self.table.primary_key]
        self._recent: deque[tuple[int, Sequence[Sequence[Value]]]] = deque(maxlen=_REMEMBERED_WRITES)

    @cached_property
    def _insert(self) -> str:
        return f"INSERT INTO {self.physical.name} VALUES ({', '.join('?' * self._width)})"

    def key_of(self, row: Sequence[Value]) -> list[Value]:
        return [row[slot] for slot in self._key_slots]

    def before_writing(self, key: Sequence[Value]) -> Row | None:
        """The stored row, under the lock. Usually it has just been read, and need not be fetched again."""
        self.lock()
        version, row = self.last_read
        return row if version == self.physical.version and row and self.key_of(row) == list(key) else self.get(key)

    def written_since(self, version: int) -> list[Sequence[Value]] | None:
        """The rows written since then, as they were and as they became. None when that is no longer known."""
        count = self.physical.version - version
        writes = list(islice(reversed(self._recent), count))
        if len(writes) < count or writes[-1][0] != version + 1:
            return None
        return [row for _, rows in writes for row in rows]

    def lock(self) -> None:
        """Takes the company's write lock, so that what is read next stays true until the commit."""
        if not self.physical.writable:
            self._open_for_writing(self.physical)

    def insert(self, row: list[Value], *, keep_system_id: bool = False) -> bool:
        """False, with the row untouched, if its primary or a unique key is taken."""
        self.lock()
        physical, new = self.physical, row[: self._width]
        for slot, field in self._decimals.items():
            if new[slot]:
                physical.admit(field, new[slot])
        for slot in self._moments:
            new[slot] = dates.as_stored(new[slot])
        if self._numbered is not None:
            new[self._numbered] = self._number(self.table.stored[self._numbered], new[self._numbered])
        if stamper := self._stamper:
            system_id = (keep_system_id and new[self._system]) or stamper.next_id()
            now, user = stamps.now(), stamps.user_id()
            new[self._system :] = system_id, now, user, now, user, stamper.next_version()
        physical.count_inserts(1)
        if written := self._write(self._insert, new, [new]):
            row[: self._width] = new
        return written

    def _number(self, field: Field, given: int) -> int:
        statistics = self.physical.statistics
        number = given or statistics.last_number + 1
        if number > _LARGEST.get(field.type.kind, 0):
            raise DataError(f"{self.table.name} has used all the numbers of {field.name}.")
        statistics.last_number = max(statistics.last_number, number)
        return number

    def update(self, old: Sequence[Value], row: list[Value]) -> bool:
        """Makes the stored row `old`, as `get` gave it after `lock`, into `row`, where None keeps a value.

        A new primary key renames it. False, with the row untouched, if that or a unique key is taken.
        """
        self.lock()
        system = self._system
        changes = {
            slot: value
            for slot, value in compress(zip(range(system), row, strict=False), map(ne, row, old))
            if value is not None
        }
        for slot, value in changes.items():
            if field := self._decimals.get(slot):
                self.physical.admit(field, value)
            elif slot in self._moments:
                changes[slot] = dates.as_stored(value)
        if self._stamper:
            changes[system + 3], changes[system + 4] = stamps.now(), stamps.user_id()
            changes[system + 5] = self._stamper.next_version()
        new = list(old)
        for slot, value in changes.items():
            new[slot] = value
        if changes and not self._write(
            self._update(tuple(changes)), [*changes.values(), *self.key_of(old)], (old, new)
        ):
            return False
        row[system : self._width] = new[system:]
        for slot in self._moments:
            row[slot] = new[slot]
        return True

    def _update(self, slots: tuple[int, ...]) -> str:
        """Sets only what changed, so that SQLite leaves the other indexes and sums alone."""
        key = ("update", self.physical.name, slots)
        sql: str | None = self._database.plans.get(key)
        if sql is None:
            columns = ", ".join(f"{layout.column_name(self.table.stored[slot])} = ?" for slot in slots)
            sql = f"UPDATE {self.physical.name} SET {columns} WHERE {self._by_key}"
            self._database.remember(key, sql)
        return sql

    def delete(self, old: Sequence[Value]) -> None:
        """Removes the stored row `old`, as `get` gave it after `lock`."""
        self.lock()
        self._write(f"DELETE FROM {self.physical.name} WHERE {self._by_key}", self.key_of(old), [old])

    def delete_all(self, view: View = ALL_ROWS) -> None:
        self.lock()
        statement = ViewStatement(self, view)
        self.physical.version += 1
        key = layout.column_list(self.table.primary_key)
        # The rows are chosen first, since a filter on a FlowField may read the very sums that deleting changes.
        chosen = f"SELECT {key} FROM {self.physical.name} t WHERE {statement.where()}"
        self._database.query(f"DELETE FROM {self.physical.name} WHERE ({key}) IN ({chosen})", statement.parameters)

    def _write(self, sql: str, values: Sequence[Value], rows: Sequence[Sequence[Value]]) -> bool:
        try:
            self._database.query(sql, values)
        except DuplicateError:
            return False
        self.physical.version += 1
        self._recent.append((self.physical.version, rows))
        return True

    def load(self, fields: Sequence[Field], rows: Iterable[Sequence[Value]]) -> None:
        """Inserts many rows that hold just these fields; the others get their initial values.

        The caller vouches for types and lengths, and gives any AutoIncrement numbers. A taken key is a DuplicateError.
        """
        self.lock()
        stamper = self._stamper or stamps.Stamps()
        now, user = stamps.now(), stamps.user_id()
        fixed = {field: layout.initial(field) for field in self.table.stored[: self._system] if field not in fields}
        for field, value in fixed.items():
            self.physical.admit_all(field, [value])
        fixed |= {model.CREATED_AT: now, model.CREATED_BY: user, model.MODIFIED_AT: now, model.MODIFIED_BY: user}
        given = [*fields, model.SYSTEM_ID, model.ROW_VERSION]
        values = ", ".join([*"?" * len(given), *map(layout.literal, fixed.values())])
        sql = f"INSERT INTO {self.physical.name} ({layout.column_list([*given, *fixed])}) VALUES ({values})"
        tracked = [
            (n, field) for n, field in enumerate(fields) if field.auto_increment or field.type.kind is Kind.DECIMAL
        ]
        pending = iter(rows)
        while batch := list(islice(pending, _LOAD_BATCH)):
            for position, field in tracked:
                self.physical.admit_all(field, [row[position] for row in batch])
            self.physical.count_inserts(len(batch))
            self.physical.version += 1
            self._database.execute_many(sql, [(*row, stamper.next_id(), stamper.next_version()) for row in batch])
