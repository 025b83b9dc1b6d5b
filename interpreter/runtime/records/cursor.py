"""Rows fetched ahead of a loop. They are kept only while Next would find the very same ones by seeking."""

from collections.abc import Sequence
from operator import itemgetter

from interpreter.runtime.records.context import Rows
from interpreter.runtime.records.projection import Projection
from sqlengine.filters.matching import matches, order_key
from sqlengine.filters.predicates import Predicate
from sqlengine.schema.model import Field, FieldClass
from sqlengine.storage.database import Row
from sqlengine.storage.flowfields import linked_fields
from sqlengine.storage.physical import PhysicalTable
from sqlengine.storage.rows import TableRows
from sqlengine.storage.view import View
from sqlengine.values.types import Value

_GROWTH = 4  # an order that no index holds costs a scan for each batch, so batches have to grow
_SMALL_BATCH = 4
_MOST_VALUES = 600_000
_MOST_VALUES_BY_KEY = 20_000  # along the primary key a batch costs no scan, and one that fits the CPU's cache is faster
_MOST_BLOB_BYTES = 1 << 22


class Cursor:
    def __init__(
        self, rows: Rows, view: View, projection: Projection, sources: Sequence[PhysicalTable], is_plain: bool
    ) -> None:
        """`sources` are the tables that the view's FlowFields read. From a plain cursor, Next takes rows itself."""
        self.view = view
        self.projection = projection
        self.sources = sources
        self.is_plain = is_plain
        self.clock = rows.physical if isinstance(rows, TableRows) else rows
        self.version = -1
        self.pending: list[Row] = []  # the next one last
        self.position: Value = None  # the values that sort the row given last
        self._rows = rows
        self._order = view.sorting(rows.table)
        self._slots = [rows.table.slots[field.id] for field, _ in self._order]
        self.position_of = itemgetter(*self._slots)
        self._source_versions: list[int] = []
        self._size = _SMALL_BATCH
        self._has_all = False

    def start(self, size: int, after: Sequence[Value] | None = None) -> list[Value] | None:
        """The first row of a new batch."""
        self._size = size
        self._fetch(after)
        return self._take()

    def following(self, row: list[Value]) -> list[Value] | None:
        """The row that follows this one, which need not be stored."""
        if self.position_of(row) != self.position:
            return self.start(_SMALL_BATCH, self._with_calculated_order(row))
        if not self._outlives_writes(row):
            return self.start(_SMALL_BATCH, row)
        if not self.pending and not self._has_all:
            self._fetch(row)
        return self._take()

    def has_filters_of(self, view: View) -> bool:
        """FlowFilters, which loops often set for each row, matter only where a FlowField filters or sorts."""
        if self.sources or view.any_of != self.view.any_of:
            return (view.filters, view.any_of) == (self.view.filters, self.view.any_of)
        return self._on_rows(view) == self._on_rows(self.view)

    def _on_rows(self, view: View) -> list[tuple[Field, Predicate]]:
        filters = ((self._rows.table.field(id), predicate) for id, predicate in view.filters)
        return [each for each in filters if each[0].field_class is not FieldClass.FLOW_FILTER]

    def is_at(self, row: Sequence[Value]) -> bool:
        return bool(self.position_of(row) == self.position)

    def _take(self) -> list[Value] | None:
        if not self.pending:
            return None
        row = self.projection.row_of(values := self.pending.pop())
        if self.projection.columns is None and isinstance(self._rows, TableRows):
            self._rows.last_read = self.version, values
        self.position = self.position_of(row)
        return row

    def _fetch(self, after: Sequence[Value] | None) -> None:
        size, columns = self._size, self.projection.columns
        self.pending = batch = self._rows.select(self.view, size, after=after, columns=columns)
        batch.reverse()
        self.version, self._source_versions = self.clock.version, [source.version for source in self.sources]
        self.position = None if after is None else self.position_of(after)
        self._has_all = len(batch) < size
        if not self._has_all and (size == 1 or self._weighs_little(batch)):
            self._size = min(size * _GROWTH, self._most_values() // len(batch[0]))

    def _most_values(self) -> int:
        view, key = self.view, [field.id for field in self._rows.table.primary_key]
        is_by_key = not view.order and all(id in key for id, _ in (*view.filters, *view.any_of))
        return _MOST_VALUES_BY_KEY if is_by_key else _MOST_VALUES

    @staticmethod
    def _weighs_little(batch: list[Row]) -> bool:
        blobs = [column for column, value in enumerate(batch[0]) if isinstance(value, bytes)]
        sample = batch[:: len(batch) // 16 + 1]
        return sum(len(row[column]) for row in sample for column in blobs) * len(batch) < _MOST_BLOB_BYTES * len(sample)

    def _with_calculated_order(self, row: list[Value]) -> list[Value]:
        rows, after = self._rows, row.copy()
        for (field, _), slot in zip(self._order, self._slots, strict=True):
            if not field.is_stored and isinstance(rows, TableRows):
                after[slot] = rows.calculate(field, row, self.view.flow_filters(rows.table))
        return after

    def _outlives_writes(self, row: list[Value]) -> bool:
        if self.sources and self._source_versions != [source.version for source in self.sources]:
            return False
        if self.clock.version == self.version or not isinstance(self._rows, TableRows):
            return True
        written = self._rows.written_since(self.version)
        if written is None or any(self._lies_ahead(other, row) for other in written):
            return False
        self.version, self._has_all = self.clock.version, False
        return True

    def _lies_ahead(self, written: Sequence[Value], row: list[Value]) -> bool:
        """Whether a row, as it was before or after a write, sorts among those that are fetched but not yet given."""
        if not self.pending:
            return False
        if self.sources and any(not field.is_stored for field, _ in self._order):
            table = self._rows.table
            deciding = [part for field, _ in self._order for part in linked_fields(table, field) or [field]]
            slots = [table.slots[field.id] for field in deciding if field.is_stored]
            return any(written[slot] != row[slot] for slot in slots)
        if self.position_of(written) == self.position or self._is_filtered_out(written):
            return False
        return self._follows(written, row) and not self._follows(written, self.projection.row_of(self.pending[0]))

    def _is_filtered_out(self, row: Sequence[Value]) -> bool:
        slots = self._rows.table.slots
        tests = [(field, predicate) for field, predicate in self._on_rows(self.view) if field.is_stored]
        return not all(matches(predicate, row[slots[field.id]], field.type.kind) for field, predicate in tests)

    def _follows(self, one: Sequence[Value], other: Sequence[Value]) -> bool:
        for (field, descending), slot in zip(self._order, self._slots, strict=True):
            left, right = order_key(one[slot], field.type.kind), order_key(other[slot], field.type.kind)
            if left != right:
                return bool(left > right) != descending
        return False
