"""Which columns a read fetches, and how they become a variable's row."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import takewhile
from typing import Any

from sqlengine.schema.model import ROW_VERSION, SYSTEM_ID, Field, FieldClass, Table
from sqlengine.storage import layout
from sqlengine.storage.flowfields import linked_fields
from sqlengine.values.types import Value

FieldIds = frozenset[int]


class PartialRow(list[Value]):
    """A row read under SetLoadFields. It holds None for a field left out, and fetches them all when one is used."""

    def __init__(self, values: Iterable[Value], fetch: Callable[[], Sequence[Value]]) -> None:
        super().__init__(values)
        self._fetch = fetch

    def __getitem__(self, index: Any) -> Any:
        value = list.__getitem__(self, index)
        if value is None or (type(index) is slice and None in value):
            for slot, stored in enumerate(self._fetch()):
                if not self.holds(slot):
                    self[slot] = stored
            return list.__getitem__(self, index)
        return value

    def holds(self, slot: int) -> bool:
        return list.__getitem__(self, slot) is not None

    def copy(self) -> "PartialRow":
        return PartialRow(self, self._fetch)


class Projection:
    def __init__(self, table: Table, fields: Sequence[Field] | None, partial: bool = False) -> None:
        """No `fields` means every stored one."""
        self.columns = None if fields is None else tuple(field.id for field in fields)
        self.slots = tuple(table.slots[field.id] for field in fields or table.stored)
        self.partial = partial
        self._base = [None if partial and field.is_stored else layout.blank(field) for field in table.all_fields]
        self._uncalculated = self._base[len(table.stored) :]

    def row_of(self, values: Sequence[Value]) -> list[Value]:
        if self.columns is None:
            return [*values, *self._uncalculated]
        row = self._base.copy()
        for slot, value in zip(self.slots, values):  # noqa: B905 - the keyword would double the cost of a narrow read
            row[slot] = value
        return row


class Projections:
    """The projections of one table, each worked out once."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.whole = Projection(table, None)
        self.get = cache(self._make)

    def _make(self, used: FieldIds | None, listed: FieldIds | None, order: tuple[int, ...] = ()) -> Projection:
        """`used` has the only fields that the code can see, and `listed` those of SetLoadFields."""
        table = self._table
        calculated = [field for field in map(table.field, order) if not field.is_stored]
        if listed is not None and not (used is not None and self._stored(used) <= self._stored(listed)):
            wanted, partial = self._stored({*listed, *order, SYSTEM_ID.id, ROW_VERSION.id}), True
        elif used is not None:
            wanted, partial = self._stored({*used, *order, *self._sortable(used)}), False
        elif calculated:
            wanted, partial = {field.id for field in table.stored}, False
        else:
            return self.whole
        return Projection(table, [*(field for field in table.stored if field.id in wanted), *calculated], partial)

    def _stored(self, ids: Iterable[int]) -> set[int]:
        """The stored fields behind these, with the primary key."""
        fields = list(self._table.primary_key)
        for field in map(self._table.field, ids):
            fields += linked_fields(self._table, field) if field.field_class is FieldClass.FLOW_FIELD else [field]
        return {field.id for field in fields if field.is_stored}

    def _sortable(self, used: FieldIds) -> set[int]:
        """The fields of every key that code which names only `used` could still select, and then seek by."""
        table, ids = self._table, set[int]()
        for key in table.keys:
            named = tuple(takewhile(lambda field: field.id in used, map(table.field, key.fields)))
            for length in range(1, len(named) + 1):
                ids.update(field.id for field in key_starting_with(table, named[:length]))
        return ids


def key_starting_with(table: Table, fields: Sequence[Field]) -> tuple[Field, ...]:
    """The first declared key that starts with these fields, or else just they."""
    names = [field.name.lower() for field in fields]
    for key in table.keys:
        if len(key.fields) >= len(names) and all(a == b.lower() for a, b in zip(names, key.fields, strict=False)):
            return tuple(map(table.field, key.fields))
    return tuple(fields)
