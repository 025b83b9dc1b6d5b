"""Which rows a record variable sees, and in what order: filter groups, key and marks."""

from collections.abc import Sequence
from copy import copy

from interpreter.runtime.records.context import TableContext
from interpreter.runtime.records.cursor import Cursor
from interpreter.runtime.records.filtering import Filtered
from interpreter.runtime.records.projection import key_starting_with
from sqlengine.errors import DataError
from sqlengine.filters.predicates import Predicate
from sqlengine.schema.model import Field, FieldClass
from sqlengine.storage.database import Row
from sqlengine.storage.view import ALL_ROWS, View
from sqlengine.values.types import Kind

SHARED_GROUP = 1  # its filters hold for every variable of the table
EITHER_GROUP = -1  # its filters are alternatives


class Selection(Filtered):
    """Defaults stand on the class, so that a new variable costs next to nothing."""

    context: TableContext
    key: tuple[Field, ...] = ()  # empty for the primary key
    descending: frozenset[int] = frozenset()  # the fields that SetAscending has turned
    ascending = True
    marks: set[Row] | None = None
    marked_only = False
    cursor: Cursor | None = None
    shared_seen: dict[int, Predicate] | None = None  # the table's shared filters in the view; None when that is stale
    _view = ALL_ROWS

    def changed(self) -> None:
        """Follows a change to the order, the marks or what is fetched."""
        self.shared_seen = self.cursor = None

    def view(self) -> View:
        if self.shared_seen is not self.context.shared_filters:
            self._view, self.shared_seen = self._new_view(), self.context.shared_filters
            if self.cursor and not self.cursor.has_filters_of(self._view):
                self.cursor = None
        return self._view

    def _new_view(self) -> View:
        every, either = list(self.context.shared_filters.items()), []
        for (group, id), predicate in self.filters.items():
            if group == EITHER_GROUP and self.table.field(id).field_class is not FieldClass.FLOW_FILTER:
                either.append((id, predicate))
            elif group != SHARED_GROUP:
                every.append((id, predicate))
        order = tuple((field.id, field.id in self.descending) for field in self._sorting()) if self.key else ()
        keys = (self.marks or ()) if self.marked_only else None
        return View(tuple(every), tuple(either), order, not self.ascending, keys)

    def put_filter(self, field: Field, predicate: Predicate | None, group: int) -> None:
        super().put_filter(field, predicate, group)
        self.shared_seen = None
        if group == SHARED_GROUP:
            others = {id: other for id, other in self.context.shared_filters.items() if id != field.id}
            self.context.shared_filters = others | ({field.id: predicate} if predicate else {})

    def group_filters(self) -> dict[int, Predicate]:
        return self.context.shared_filters if self.group == SHARED_GROUP else super().group_filters()

    @property
    def current_key(self) -> tuple[Field, ...]:
        return self.key or self.table.primary_key

    def _sorting(self) -> tuple[Field, ...]:
        return (*self.key, *self.table.primary_key)

    def sort_by(self, fields: Sequence[Field]) -> None:
        """Exactly by these, and then by the primary key."""
        for field in fields:
            if field.field_class is FieldClass.FLOW_FILTER or field.type.kind is Kind.BLOB:
                raise DataError(f"The {self.table.label} table cannot be sorted by the {field.label} field.")
        self.key, self.descending = tuple(fields), frozenset()
        self.changed()

    def set_current_key(self, fields: Sequence[Field]) -> None:
        self.sort_by(key_starting_with(self.table, fields))

    def is_ascending(self, field: Field) -> bool:
        if all(field.id != part.id for part in self._sorting()):
            raise DataError(f"The {field.label} field is not part of the current key of the {self.table.label} table.")
        return field.id not in self.descending

    def set_ascending(self, field: Field, ascending: bool) -> None:
        if self.is_ascending(field) != bool(ascending):
            self.key, self.descending = self.current_key, self.descending ^ {field.id}
            self.changed()

    def copy_filters(self, other: "Selection") -> None:
        self.filters = other.filters.copy()
        self.changed()

    def copy_selection(self, other: "Selection") -> None:
        self.key, self.descending, self.ascending = other.key, other.descending, other.ascending
        self.group, self.marks, self.marked_only = other.group, copy(other.marks), other.marked_only
        self.copy_filters(other)

    def reset_selection(self) -> None:
        if self.context.shared_filters:
            for id in [id for group, id in self.filters if group == SHARED_GROUP]:
                self.put_filter(self.table.field(id), None, SHARED_GROUP)
        self.copy_selection(_EVERYTHING)


_EVERYTHING = Selection()
_EVERYTHING.filters = {}
