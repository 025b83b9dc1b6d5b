"""FlowFields as SQL subqueries, on maintained sums where those hold all that the formula needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import apsw

from sqlengine.errors import DataError
from sqlengine.filters.limits import upper_limit
from sqlengine.filters.parser import filter_value, parse_filter
from sqlengine.filters.predicates import Compare, Predicate
from sqlengine.schema.model import CalcFormula, Condition, Field, FieldClass, Link, Method, Table
from sqlengine.storage import layout
from sqlengine.storage.database import Database
from sqlengine.storage.operands import Bind, Operand, Parameters, joined, matches, sum_of
from sqlengine.storage.physical import PhysicalTable
from sqlengine.storage.rollups import COUNT
from sqlengine.values.decimals import ANY_DECIMAL
from sqlengine.values.parsing import parse_value
from sqlengine.values.region import INVARIANT, Region
from sqlengine.values.types import Kind, Value

FlowFilters: TypeAlias = tuple[tuple[int, Predicate], ...]  # by the id of the FlowFilter field

_DEEPEST = 8
_STORED_FILTERS = (Link.FIELD_FILTER, Link.UPPER_LIMIT_FILTER)
_UPPER_LIMITS = (Link.UPPER_LIMIT, Link.UPPER_LIMIT_FILTER)


@dataclass(frozen=True, slots=True)
class _Owner:
    """The row whose FlowField is wanted."""

    table: Table
    sql_of: Callable[[Field], str]  # for a stored field
    flow_filters: FlowFilters
    texts: dict[int, str]  # the filters that its fields hold, such as Totaling; blank where absent
    depth: int = 0


class FlowFields:
    def __init__(
        self, database: Database, physical: Callable[[str], PhysicalTable], region: Callable[[], Region]
    ) -> None:
        self._database = database
        self._physical = physical
        self._region = region
        self.used: set[tuple[int, int]] = set()  # table and field ids, since a caller last emptied it

    def calculate(self, table: Table, field: Field, row: Sequence[Value], flow_filters: FlowFilters = ()) -> Value:
        """The value for one row, as a row holds it. The row need not be stored."""
        plans = self._database.plans
        self.used.add(key := (table.id, field.id))
        slots, text_slots = plans.get(key) or self._database.remember(key, _linked_slots(table, field))
        texts = tuple(row[slot] for slot in text_slots) if text_slots else ()
        variant = (key, flow_filters, texts)
        sql, constants = plans.get(variant) or self._database.remember(
            variant, self._plan(table, field, slots, flow_filters, dict(zip(text_slots, texts, strict=True)))
        )
        return self._database.query(sql, [*[row[slot] for slot in slots], *constants])[0][0]

    def can_calculate(self, physical: PhysicalTable, field: Field) -> bool:
        """A FlowField may lack its formula, or read a table that is not installed."""
        try:
            self.operand(physical, field, "owner", Parameters().bind)
        except DataError:
            return False
        return True

    def operand(
        self,
        physical: PhysicalTable,
        field: Field,
        alias: str,
        bind: Bind,
        flow_filters: FlowFilters = (),
        depth: int = 0,
    ) -> Operand:
        """Any field of the table that a query reads as `alias`. A FlowField is a correlated subquery."""
        if field.is_stored:
            return physical.column(field, alias)
        table = physical.table
        if field.field_class is FieldClass.FLOW_FILTER:
            return Operand(layout.literal(layout.blank(field)), field.type)
        self.used.add((table.id, field.id))
        slots, text_slots = _linked_slots(table, field)
        columns = {slot: physical.column(table.stored[slot], alias).sql for slot in slots}

        def by_row(*values: Value) -> Value:
            row = dict(zip(slots, values, strict=True))
            return self.calculate(table, field, [row.get(slot) for slot in range(len(table.stored))], flow_filters)

        def called() -> str:
            return f"call({', '.join([bind(apsw.pyobject(by_row)), *columns.values()])})"

        if physical.database is not self._database:  # temporary rows cannot be joined to stored ones
            return Operand(called(), field.type, ANY_DECIMAL) if _is_decimal(field) else Operand(called(), field.type)
        owner = _Owner(table, lambda linked: columns[table.slots[linked.id]], flow_filters, {}, depth)
        result = self._subquery(field, owner, bind)
        if not text_slots:
            return result
        # A filter that the row itself holds has to be parsed for that row.
        holds_filter = joined("OR", [f"{columns[slot]} <> ''" for slot in text_slots])
        return replace(result, sql=f"CASE WHEN {holds_filter} THEN {called()} ELSE {result.sql} END")

    def _plan(
        self, table: Table, field: Field, slots: list[int], flow_filters: FlowFilters, texts: dict[int, str]
    ) -> tuple[str, list[Value]]:
        parameters = Parameters(slots)
        owner = _Owner(table, lambda linked: f"?{slots.index(table.slots[linked.id]) + 1}", flow_filters, texts)
        result = self._subquery(field, owner, parameters.bind)
        # SQLite takes only as many parameters as the last one that it meets.
        last = f", ?{len(parameters)}" if parameters else ""
        return f"SELECT {result.sql}{last}", parameters[len(slots) :]

    def _subquery(self, field: Field, owner: _Owner, bind: Bind) -> Operand:
        formula = field.formula
        if formula is None:
            raise DataError(f"The FlowField {field.name} of {owner.table.name} was installed without its CalcFormula.")
        if owner.depth > _DEEPEST:
            raise DataError(f"The FlowField {field.name} of {owner.table.name} depends on itself.")
        source = self._physical(formula.table)
        alias = f"flow{owner.depth}"

        def operand(of: Field) -> Operand:
            return self.operand(source, of, alias, bind, depth=owner.depth + 1)

        tests = self._tests(formula, source.table, owner, bind)
        where = joined("AND", [
            f"{operand(of).sql} {test}" if isinstance(test, str) else matches(operand(of), test, bind)
            for of, test in tests.items()
        ])  # fmt: skip
        result = _aggregate(formula, field, source, alias, operand, list(tests), where)
        return negated(result) if formula.negated else result

    def _tests(self, formula: CalcFormula, source: Table, owner: _Owner, bind: Bind) -> dict[Field, Predicate | str]:
        """A later condition on a field replaces an earlier one, so that Totaling wins over the account's number."""
        tests: dict[Field, Predicate | str] = {}
        for condition in formula.where:
            target = source.field(condition.field)
            if test := self._test(condition, target, owner, bind):
                tests[target] = test
        return tests

    def _test(self, condition: Condition, target: Field, owner: _Owner, bind: Bind) -> Predicate | str | None:
        """A filter, or the rest of an SQL comparison, or None where the condition restricts nothing."""
        if condition.link in (Link.CONST, Link.FILTER):
            return fixed_predicate(condition, target)
        linked = owner.table.field(condition.value)
        if linked.field_class is FieldClass.FLOW_FILTER:
            predicate = dict(owner.flow_filters).get(linked.id)
        elif condition.link in _STORED_FILTERS:
            predicate = parse_filter(owner.texts.get(owner.table.slots[linked.id], ""), target.type, self._region())
        else:
            deeper = replace(owner, depth=owner.depth + 1)
            value = owner.sql_of(linked) if linked.is_stored else self._subquery(linked, deeper, bind).sql
            return f"{'<=' if condition.link in _UPPER_LIMITS else '='} {value}"
        if predicate and condition.link in _UPPER_LIMITS:
            limit = upper_limit(predicate, target.type.kind)
            return None if limit is None else Compare("<=", limit)
        return predicate


def fixed_predicate(condition: Condition, target: Field) -> Predicate | None:
    """The filter of a `const` or `filter` condition."""
    # AL source names an option's members, where a typed filter would try their captions first.
    type = replace(target.type, members=tuple(replace(member, caption=member.name) for member in target.type.members))
    if condition.link is Link.FILTER:
        return parse_filter(condition.value, type, INVARIANT)
    if not condition.value:
        return Compare("=", layout.blank(target))
    return Compare("=", filter_value(parse_value(condition.value, type, INVARIANT), type))


def _is_decimal(field: Field) -> bool:
    return field.type.kind is Kind.DECIMAL


def _linked_slots(table: Table, field: Field) -> tuple[list[int], list[int]]:
    """The slots of the owner's row that a FlowField reads, and those among them that hold a filter."""
    slots: dict[int, bool] = {}
    pending = [field]
    for flow in pending:
        for condition in flow.formula.where if flow.formula else ():
            if condition.link in (Link.CONST, Link.FILTER):
                continue
            linked = table.field(condition.value)
            if linked.is_stored:
                slot = table.slots[linked.id]
                slots[slot] = slots.get(slot, False) or condition.link in _STORED_FILTERS
            elif linked not in pending:
                pending.append(linked)
    return list(slots), [slot for slot, holds_filter in slots.items() if holds_filter]


def linked_fields(table: Table, field: Field) -> list[Field]:
    """The stored fields that a row needs before this FlowField can be calculated for it."""
    return [table.stored[slot] for slot in _linked_slots(table, field)[0]]


def _aggregate(
    formula: CalcFormula,
    field: Field,
    source: PhysicalTable,
    alias: str,
    operand: Callable[[Field], Operand],
    tested: list[Field],
    where: str,
) -> Operand:
    method = formula.method
    read = [] if method in (Method.COUNT, Method.EXIST) else [source.table.field(formula.field)]
    rollup = source.rollup(tested, read) if method in (Method.SUM, Method.AVERAGE, Method.COUNT) else None
    rows = f"FROM {rollup.name if rollup else source.name} {alias} WHERE {where}"
    count = f"sum({alias}.{COUNT})" if rollup else "count(*)"
    if method is Method.EXIST:
        return Operand(f"EXISTS (SELECT 1 {rows})", field.type)
    if method is Method.COUNT:
        result = _as_type_of(field, Operand(count, replace(field.type, kind=Kind.INTEGER)))
    elif method in (Method.SUM, Method.AVERAGE):
        result = _as_type_of(field, sum_of(operand(read[0]), source.most_rows))
        if method is Method.AVERAGE:
            result = average(result, f"nullif({count}, 0)")
    else:
        value = operand(read[0])
        by_key = ", ".join(operand(part).ordered for part in source.table.primary_key)
        order = {Method.MIN: value.ordered, Method.MAX: f"{value.ordered} DESC"}.get(method, by_key)
        result, rows = _as_type_of(field, value), f"{rows} ORDER BY {order} LIMIT 1"
    return Operand(
        f"coalesce((SELECT {result.sql} {rows}), {layout.literal(layout.blank(field))})", field.type, result.bounds
    )


def _as_type_of(field: Field, value: Operand) -> Operand:
    if _is_decimal(field) and value.type.kind is not Kind.DECIMAL:
        return Operand(f"dec_of_int({value.sql})", field.type, ANY_DECIMAL)
    if not _is_decimal(field) and value.type.kind is Kind.DECIMAL:
        raise DataError(f"The FlowField {field.name} must be a Decimal, since it is calculated from one.")
    return value


def average(total: Operand, count: str) -> Operand:
    if total.type.kind is Kind.DECIMAL:
        return Operand(f"dec_div({total.sql}, dec_of_int({count}))", total.type, ANY_DECIMAL)
    return Operand(f"{total.sql} / {count}", total.type)


def negated(value: Operand) -> Operand:
    if value.type.kind is Kind.BOOLEAN:
        return replace(value, sql=f"(NOT {value.sql})")
    return replace(value, sql=f"dec_sub(0, {value.sql})" if value.bounds.has_text else f"(-{value.sql})")
