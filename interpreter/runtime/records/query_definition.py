"""What a query object declares, checked against the tables."""

from dataclasses import dataclass
from functools import lru_cache

from interpreter.apps.lookup import CatalogObjects
from interpreter.runtime.records.sections import flag_property, named, number_property, property_text, table_reference
from interpreter.syntax import fragments
from interpreter.syntax.objects import Section
from sqlengine.errors import DataError, did_you_mean
from sqlengine.filters.predicates import Predicate
from sqlengine.schema.catalog import Catalog
from sqlengine.schema.model import Field, FieldClass, Link, Table
from sqlengine.storage.flowfields import fixed_predicate
from sqlengine.values.types import NUMBERS, FieldType, Kind

JOINS = {
    "leftouterjoin": "LEFT", "innerjoin": "INNER", "rightouterjoin": "RIGHT", "fullouterjoin": "FULL",
    "crossjoin": "CROSS",
}  # fmt: skip
TOTALS = ("sum", "average", "min", "max", "count")
DATE_PARTS = ("day", "month", "year")
_SUMMED = NUMBERS | {Kind.DURATION}
_KINDS_FOR = {"sum": _SUMMED, "average": _SUMMED} | dict.fromkeys(DATE_PARTS, frozenset({Kind.DATE, Kind.DATE_TIME}))


@dataclass(frozen=True, eq=False)
class DataItem:
    name: str
    table: Table
    join: str  # SQL's word
    links: list[tuple[Field, "DataItem", Field]]
    filters: list[tuple[Field, Predicate]]


@dataclass(frozen=True)
class Column:
    field: Field  # of the query's own table
    item: DataItem
    source: Field | None  # a count needs none
    method: str  # in lower case, or empty
    reverse_sign: bool
    is_shown: bool  # a `filter` is not


class QueryDefinition:
    def __init__(self, catalog: Catalog, tree: Section) -> None:
        self._catalog = catalog
        self.items: list[DataItem] = []
        self.columns: list[Column] = []
        self.column_filters: dict[int, Predicate] = {}  # by the id of the column's field
        for item in tree.children("elements", "dataitem"):
            self._add_item(item)
        if not any(column.is_shown for column in self.columns):
            raise DataError(f"The query {tree.name.text} has no columns.")
        self.table = Table(tree.id, tree.name.text, tuple(column.field for column in self.columns), ())
        for section in tree.walk():
            filters = self._filters(self.table, property_text(section, "columnfilter"))
            self.column_filters |= {field.id: predicate for field, predicate in filters}
        order = property_text(tree, "orderby")
        self.order = [(self.table.field(name), down) for name, down in fragments.order_by(order)] if order else []
        self.top = number_property(tree, "topnumberofrows")

    def _add_item(self, section: Section) -> None:
        table = self._catalog.table(table_reference(section))
        join = _one_of(property_text(section, "sqljointype") or "LeftOuterJoin", tuple(JOINS), "SqlJoinType")
        written = property_text(section, "dataitemlink")
        links = [
            (table.field(own), parent := named(self.items, name, "outer data item"), parent.table.field(theirs))
            for own, name, theirs in (fragments.query_links(written) if written else ())
        ]
        filters = self._filters(table, property_text(section, "dataitemtablefilter"))
        item = DataItem(section.name.text, table, JOINS[join], links, filters)
        self.items.append(item)
        for child in section.sections:
            if child.kind == "dataitem":
                self._add_item(child)
            elif child.kind in ("column", "filter"):
                self._add_column(item, child)

    def _add_column(self, item: DataItem, section: Section) -> None:
        name, method = section.name.text, property_text(section, "method")
        method = _one_of(method, (*TOTALS, *DATE_PARTS), "Method") if method.lower() not in ("", "none") else ""
        source = item.table.field(fragments.name(section.argument.text)) if section.argument else None
        if source is None and method != "count":
            raise DataError(f"The column {name} needs a field of {item.table.name}.")
        if source and source.type.kind not in _KINDS_FOR.get(method, Kind):
            raise DataError(f"The column {name} cannot take the {method} of a field of type {source.type}.")
        type = source.type if source and method not in ("count", *DATE_PARTS) else FieldType(Kind.INTEGER)
        caption = fragments.label(text) if (text := property_text(section, "caption")) else ""
        # As a calculated field, a column hides a system field of the same name.
        field = Field(len(self.columns) + 1, name, type, caption, FieldClass.FLOW_FIELD)
        reverse_sign = flag_property(section, "reversesign") and type.kind in _SUMMED
        self.columns.append(Column(field, item, source, method, reverse_sign, section.kind == "column"))

    def _filters(self, table: Table, text: str) -> list[tuple[Field, Predicate]]:
        filters = []
        for condition in fragments.conditions(text, CatalogObjects(self._catalog)) if text else ():
            if condition.link not in (Link.CONST, Link.FILTER):
                raise DataError(f"A query's filter on {condition.field} must be a const or a filter.")
            if predicate := fixed_predicate(condition, field := table.field(condition.field)):
                filters.append((field, predicate))
        return filters


definition_of = lru_cache(maxsize=64)(QueryDefinition)


def _one_of(word: str, words: tuple[str, ...], property: str) -> str:
    if (folded := fragments.name(word).lower()) not in words:
        raise DataError(f"{property} cannot be {word}{did_you_mean(word, words)}")
    return folded
