"""Which rows of a table to read, and in what order."""

from collections.abc import Container
from dataclasses import dataclass
from typing import TypeAlias

from sqlengine.filters.predicates import Predicate
from sqlengine.storage.database import Row

Filters: TypeAlias = tuple[tuple[int, Predicate], ...]  # by field id; a field may come more than once


@dataclass(frozen=True, slots=True)
class View:
    filters: Filters = ()  # all must hold; one on a FlowFilter only feeds the FlowFields
    any_of: Filters = ()  # one must hold, if there are any
    order: tuple[tuple[int, bool], ...] = ()  # field id and whether it descends; the primary key breaks ties
    reverse: bool = False  # turns the whole order, ties included
    keys: Container[Row] | None = None  # only the rows with these primary keys


ALL_ROWS = View()
