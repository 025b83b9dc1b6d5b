"""A query object as one SQLite statement."""

import json
from dataclasses import replace
from functools import partial
from math import prod

import apsw

from interpreter.runtime.records.query_definition import DATE_PARTS, TOTALS, Column, DataItem, QueryDefinition
from sqlengine.filters.matching import order_key
from sqlengine.filters.parser import filter_value
from sqlengine.filters.predicates import Predicate
from sqlengine.schema.model import Field, FieldClass
from sqlengine.storage import layout
from sqlengine.storage.company import Company
from sqlengine.storage.database import Row
from sqlengine.storage.flowfields import average, negated
from sqlengine.storage.operands import Operand, Parameters, joined, matches, sum_of
from sqlengine.values.dates import DAY
from sqlengine.values.types import Kind, Value

_JULIAN_DAY_OF_ORDINAL_0 = 1721424.5
_DATE_PARTS = dict(zip(DATE_PARTS, (("%d", 1), ("%m", 1), ("%Y", 1900)), strict=True))  # with the part of a blank date


class QueryStatement:
    def __init__(self, company: Company, definition: QueryDefinition, filters: dict[int, Predicate]) -> None:
        """`filters` are by the id of the column's field."""
        self._company = company
        self._definition = definition
        self._parameters = Parameters()
        self._filtered = [(definition.columns[id - 1], predicate) for id, predicate in filters.items()]
        self._operands = {column.field.id: self._column(column) for column in definition.columns}

    def rows(self, top: int) -> list[Row]:
        """With a value for each column that is shown."""
        shown = [column for column in self._definition.columns if column.is_shown]
        sql = f"SELECT {', '.join(self._operands[column.field.id].sql for column in shown)} FROM {self._from()}"
        sql += f" WHERE {joined('AND', [*self._item_tests(), *self._tests(totals=False)])}"
        if any(column.method in TOTALS for column in shown):
            ties = [self._operands[column.field.id] for column in shown if column.method not in TOTALS]
            sql += f" GROUP BY {', '.join(operand.sql for operand in ties)}" if ties else ""
            sql += f" HAVING {joined('AND', self._tests(totals=True))}"
        else:
            ties = [self._field(item, field) for item in self._definition.items for field in item.table.primary_key]
        order = [self._operands[field.id].ordered + " DESC" * down for field, down in self._definition.order]
        order += [operand.ordered for operand in ties]
        sql += f" ORDER BY {', '.join(order)}" if order else ""
        return self._company.database.query(f"{sql} LIMIT {self._parameters.bind(top or -1)}", self._parameters)

    def _from(self) -> str:
        first, *others = self._definition.items
        sql = self._named(first)
        for item in others:
            links = [f"{self._field(item, own).sql} = {self._field(up, theirs).sql}" for own, up, theirs in item.links]
            sql += f" {item.join} JOIN {self._named(item)} ON {joined('AND', links)}"
        return sql

    def _named(self, item: DataItem) -> str:
        return f"{layout.table_name(item.table)} {self._alias(item)}"

    def _alias(self, item: DataItem) -> str:
        return f"item{self._definition.items.index(item)}"

    def _item_tests(self) -> list[str]:
        return [
            matches(self._or_blank(self._field(item, field), item), predicate, self._parameters.bind)
            for item in self._definition.items
            for field, predicate in item.filters
            if not _is_flow_filter(field)
        ]

    def _tests(self, totals: bool) -> list[str]:
        return [
            matches(self._operands[column.field.id], predicate, self._parameters.bind)
            for column, predicate in self._filtered
            if (column.method in TOTALS) == totals and not _is_flow_filter(column.source)
        ]

    def _field(self, item: DataItem, field: Field) -> Operand:
        """NULL where an outer join finds no row."""
        filters = [*item.filters, *((column.source, each) for column, each in self._filtered if column.item is item)]
        flow_filters = tuple((f.id, each) for f, each in filters if f and _is_flow_filter(f))
        physical, alias = self._company.physical(item.table), self._alias(item)
        operand = self._company.flow_fields.operand(physical, field, alias, self._parameters.bind, flow_filters)
        if field.is_stored or not self._may_be_missing(item):
            return operand
        present = physical.column(item.table.primary_key[0], alias).sql
        return replace(operand, sql=f"CASE WHEN {present} IS NOT NULL THEN {operand.sql} END")

    def _may_be_missing(self, item: DataItem) -> bool:
        items = self._definition.items
        position = items.index(item)
        is_optional = position > 0 and item.join in ("LEFT", "FULL")
        return is_optional or any(later.join in ("RIGHT", "FULL") for later in items[position + 1 :])

    def _or_blank(self, operand: Operand, item: DataItem) -> Operand:
        return _filled(operand) if self._may_be_missing(item) else operand

    def _column(self, column: Column) -> Operand:
        if column.source is None or column.method == "count":
            operand = Operand("count(*)", column.field.type)
        else:
            operand = self._field(column.item, column.source)
            is_total = column.method in TOTALS
            operand = _filled(self._total(column.method, operand)) if is_total else self._or_blank(operand, column.item)
            if column.method in DATE_PARTS:
                operand = Operand(_date_part(column.method, operand), column.field.type)
        return negated(operand) if column.reverse_sign else operand

    def _total(self, method: str, value: Operand) -> Operand:
        if method in ("sum", "average"):
            total = sum_of(value, prod(self._company.physical(item.table).most_rows for item in self._definition.items))
            return total if method == "sum" else average(total, f"nullif(count({value.sql}), 0)")
        if value.ordered == value.sql:
            return replace(value, sql=f"{method}({value.sql})")
        choose = self._parameters.bind(apsw.pyobject(partial(_extreme, method, value.type.kind)))
        return replace(value, sql=f"call({choose}, json_group_array(DISTINCT {value.sql}))")


def _filled(operand: Operand) -> Operand:
    """With the type's default for NULL."""
    blank = layout.literal(filter_value(operand.type.default, operand.type))
    return Operand(f"coalesce({operand.sql}, {blank})", operand.type, operand.bounds)


def _is_flow_filter(field: Field | None) -> bool:
    return field is not None and field.field_class is FieldClass.FLOW_FILTER


def _extreme(method: str, kind: Kind, listed: str) -> Value:
    """The least or greatest of values that SQLite would not order as Business Central does."""
    values = [value for value in json.loads(listed) if value is not None]
    return (min if method == "min" else max)(values, key=partial(order_key, kind=kind), default=None)


def _date_part(method: str, value: Operand) -> str:
    pattern, of_blank = _DATE_PARTS[method]
    day = f"{value.sql} / {2 if value.type.kind is Kind.DATE else DAY} + {_JULIAN_DAY_OF_ORDINAL_0}"
    return f"iif({value.sql}, CAST(strftime('{pattern}', {day}) AS INTEGER), {of_blank})"
