"""Reading the rows of one table."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

import apsw

from sqlengine.filters.predicates import AnyOf, Between, Compare
from sqlengine.schema.model import Field, FieldClass
from sqlengine.storage import layout
from sqlengine.storage.database import FAILURES, Row
from sqlengine.storage.flowfields import FlowFields, FlowFilters
from sqlengine.storage.operands import Operand, Parameters, compare, joined, matches, sum_of
from sqlengine.storage.physical import PhysicalTable
from sqlengine.storage.rollups import COUNT
from sqlengine.storage.view import ALL_ROWS, Seek, View
from sqlengine.values.types import Kind, Value

Columns = tuple[int, ...] | None  # field ids, FlowFields too; None gives `Table.stored`
_FEW_KEYS = 1000


class TableReader:
    """Values are as a row holds them, and keys are in primary-key order."""

    def __init__(self, physical: PhysicalTable, flow_fields: FlowFields) -> None:
        self.table = physical.table
        self.physical = physical
        self._database = physical.database
        self.flow_fields = flow_fields
        self.last_read: tuple[int, Row | None] = (-1, None)  # a whole row, and the version at which it was so

    @cached_property
    def _stored_ids(self) -> frozenset[int]:
        return frozenset(field.id for field in self.table.stored)

    @cached_property
    def _by_key(self) -> str:
        terms = (
            f"text_key(f{field.id}) = text_key(?)" if field.type.kind is Kind.TEXT else f"f{field.id} = ?"
            for field in self.table.primary_key
        )
        return " AND ".join(terms)

    @cached_property
    def _get(self) -> str:
        return f"SELECT * FROM {self.physical.name} WHERE {self._by_key}"

    def get(self, key: Sequence[Value], columns: Columns = None) -> Row | None:
        """`columns` here takes stored fields only."""
        sql = self._get if columns is None else self._get_columns(columns)
        try:
            rows: list[Row] = self._database.connection.execute(sql, key).fetchall()
        except FAILURES as error:
            raise self._database.translated(error) from None
        if not rows:
            return None
        if columns is None:
            self.last_read = self.physical.version, rows[0]
        return rows[0]

    def _get_columns(self, columns: tuple[int, ...]) -> str:
        key = (self.physical.name, columns)
        sql: str = self._database.plans.get(key) or self._database.remember(
            key,
            f"SELECT {ViewStatement(self, ALL_ROWS).columns(columns)} FROM {self.physical.name} t WHERE {self._by_key}",
        )
        return sql

    def select(
        self,
        view: View = ALL_ROWS,
        limit: int = -1,
        *,
        after: Sequence[Value] | None = None,
        columns: Columns = None,
        offset: int = 0,
    ) -> list[Row]:
        """Up to `limit` rows in the view's order.

        `after` is a row, stored or not, with a value in the slot of each field of the order and the primary key.
        """
        if after is None:
            return self._rows(view, columns, (), limit, offset)
        rows: list[Row] = []
        for seek in view.seeks(self.table, after):
            rows += self._rows(view, columns, seek, limit - len(rows), 0)
            if len(rows) == limit:
                break
        return rows

    def _rows(self, view: View, columns: Columns, seek: Seek, limit: int, offset: int) -> list[Row]:
        purpose = (columns, view.order, view.reverse)
        return self._run(view, purpose, lambda sql: sql.rows(columns, seek, limit, offset), seek, (limit, offset))

    def count(self, view: View = ALL_ROWS) -> int:
        count: int = self._totals(view, ())[0]
        return count

    def exists(self, view: View = ALL_ROWS) -> bool:
        return bool(self._run(view, "exists", ViewStatement.exists))

    def sums(self, view: View, fields: Sequence[Field]) -> Row:
        return self._totals(view, fields)[1:]

    def _totals(self, view: View, fields: Sequence[Field]) -> Row:
        return self._run(view, ("totals", *[field.id for field in fields]), lambda sql: sql.totals(fields))[0]

    def _run(
        self, view: View, purpose: Hashable, write: Callable[["ViewStatement"], str], seek: Seek = (), last: Row = ()
    ) -> list[Row]:
        """Loops read one kind of view over and over with other values, so its SQL is written only once."""
        shape, values = self._shape(view, seek)
        key, database = (self.physical.name, purpose, shape), self._database
        if shape is not None and (sql := database.plans.get(key)):
            return database.query(sql, [*values, *last])
        statement = ViewStatement(self, view)
        sql = write(statement)
        if shape is not None and statement.parameters == [*values, *last]:
            database.remember(key, sql)
        return database.query(sql, statement.parameters)

    def _shape(self, view: View, seek: Seek) -> tuple[Hashable | None, list[Value]]:
        """What decides the SQL of a view of plain comparisons, and their values. None for any other view."""
        tests = [(field.id, operator, value) for field, operator, value in seek]
        for id, predicate in view.filters:
            if not isinstance(predicate, Compare | Between) or predicate.ignore_case or id not in self._stored_ids:
                return None, []
            if isinstance(predicate, Compare):
                tests.append((id, predicate.operator, predicate.value))
            else:
                tests += (id, ">=", predicate.low), (id, "<=", predicate.high)
        if view.any_of or view.keys is not None:
            return None, []
        shape = (len(seek), *[(id, operator, type(value)) for id, operator, value in tests])
        return shape, [value for _, _, value in tests if value is not None]

    def calculate(self, field: Field, row: Sequence[Value], flow_filters: FlowFilters = ()) -> Value:
        """A FlowField's value for a row, which need not be stored."""
        return self.flow_fields.calculate(self.table, field, row, flow_filters)


class ViewStatement:
    """One SELECT on a view, while it is being put together."""

    def __init__(self, reader: TableReader, view: View) -> None:
        self._reader = reader
        self._view = view
        self.parameters = Parameters()
        fields = [(reader.table.field(field_id), predicate) for field_id, predicate in view.filters]
        self._filters = [each for each in fields if each[0].field_class is not FieldClass.FLOW_FILTER]
        self._flow_filters = view.flow_filters(reader.table) if len(self._filters) < len(fields) else ()

    def _operand(self, field: Field) -> Operand:
        reader = self._reader
        return reader.flow_fields.operand(reader.physical, field, "t", self.parameters.bind, self._flow_filters)

    def columns(self, columns: Columns) -> str:
        if columns is None:
            return "*"
        fields = map(self._reader.table.field, columns)
        return ", ".join(layout.column_name(field) if field.is_stored else self._operand(field).sql for field in fields)

    def where(self, seek: Seek = ()) -> str:
        table, view, bind = self._reader.table, self._view, self.parameters.bind
        # The seek comes first: of two bounds on one column, SQLite gives the index the first.
        terms = [compare(self._operand(field), operator, value, bind) for field, operator, value in seek]
        terms += [matches(self._operand(field), predicate, bind) for field, predicate in self._filters]
        if view.any_of:
            terms.append(joined("OR", [matches(self._operand(table.field(id)), p, bind) for id, p in view.any_of]))
        if (keys := view.keys) is not None:
            if len(keys) <= _FEW_KEYS:  # then the primary key's index finds them, in place of a scan
                firsts = AnyOf(tuple(Compare("=", key[0]) for key in keys))
                terms.append(matches(self._operand(table.primary_key[0]), firsts, bind))
            is_wanted = bind(apsw.pyobject(lambda *key: key in keys))
            terms.append(f"call({is_wanted}, {layout.column_list(table.primary_key)})")
        return joined("AND", terms)

    def rows(self, columns: Columns, seek: Seek, limit: int, offset: int) -> str:
        order = self._view.sorting(self._reader.table)[max(len(seek) - 1, 0) :]
        order_by = ", ".join(self._operand(field).ordered + " DESC" * descending for field, descending in order)
        sql = f"SELECT {self.columns(columns)} FROM {self._reader.physical.name} t WHERE {self.where(seek)}"
        # Without the plus signs, SQLite would plan the statement again at each run.
        bind = self.parameters.bind
        return f"{sql} ORDER BY {order_by} LIMIT +{bind(limit)} OFFSET +{bind(offset)}"

    def exists(self) -> str:
        return f"SELECT 1 FROM {self._reader.physical.name} t WHERE {self.where()} LIMIT 1"

    def totals(self, fields: Sequence[Field]) -> str:
        """The count, then the sum of each field."""
        physical, view = self._reader.physical, self._view
        plain = view.keys is None and not view.any_of
        rollup = physical.rollup([field for field, _ in self._filters], fields) if plain else None
        totals = [f"sum({COUNT})" if rollup else "count(*)"]
        totals += [sum_of(self._operand(field), physical.most_rows).sql for field in fields]
        columns = ", ".join(f"coalesce({total}, 0)" for total in totals)
        return f"SELECT {columns} FROM {rollup.name if rollup else physical.name} t WHERE {self.where()}"
