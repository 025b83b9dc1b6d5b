"""Which rows of a table to read, and in what order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from sqlengine.filters.predicates import AllOf, Compare, Operator, Predicate
from sqlengine.schema.model import Field, FieldClass, Table
from sqlengine.storage.database import Row
from sqlengine.values.types import Value

Filters: TypeAlias = tuple[tuple[int, Predicate], ...]  # by field id; a field may come more than once
Seek: TypeAlias = Sequence[tuple[Field, Operator, Value]]


@dataclass(frozen=True, slots=True)
class View:
    filters: Filters = ()  # all must hold; one on a FlowFilter only feeds the FlowFields
    any_of: Filters = ()  # one must hold, if there are any
    order: tuple[tuple[int, bool], ...] = ()  # field id and whether it descends; the primary key breaks ties
    reverse: bool = False  # turns the whole order, ties included
    keys: Collection[Row] | None = None  # only the rows with these primary keys

    def sorting(self, table: Table) -> list[tuple[Field, bool]]:
        """The fields that sort it, each with whether it descends."""
        order: dict[int, bool] = {}
        for field_id, descending in (*self.order, *[(field.id, False) for field in table.primary_key]):
            order.setdefault(field_id, descending != self.reverse)
        return [(table.field(field_id), descending) for field_id, descending in order.items()]

    def seeks(self, table: Table, row: Sequence[Value]) -> Iterator[Seek]:
        """What follows (a, b, c) as three index seeks: a = and b = and c >, then a = and b >, then a >."""
        order = [(field, descending, row[table.slots[field.id]]) for field, descending in self.sorting(table)]
        for level in reversed(range(len(order))):
            field, descending, value = order[level]
            if (field.id, Compare("=", value)) not in self.filters:
                same: Seek = [(earlier, "=", value) for earlier, _, value in order[:level]]
                yield [*same, (field, "<" if descending else ">", value)]

    def flow_filters(self, table: Table) -> Filters:
        """One predicate for each FlowFilter that is set."""
        found: dict[int, Predicate] = {}
        for field_id, predicate in self.filters:
            if table.field(field_id).field_class is FieldClass.FLOW_FILTER:
                found[field_id] = AllOf((found[field_id], predicate)) if field_id in found else predicate
        return tuple(found.items())


ALL_ROWS = View()
