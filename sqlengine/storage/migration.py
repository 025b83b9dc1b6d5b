"""Moving a table's rows to a new definition, or refusing to where that would lose data."""

from collections.abc import Collection, Mapping

import apsw

from sqlengine.errors import CompanyError, DataError
from sqlengine.schema.model import Field, Table
from sqlengine.storage import layout
from sqlengine.storage.adoption import inherited
from sqlengine.storage.database import DuplicateError
from sqlengine.storage.physical import PhysicalTable
from sqlengine.values.decimals import MAX_STORED
from sqlengine.values.types import TEXTS, Kind, Value

_WHOLE = {Kind.INTEGER, Kind.BIG_INTEGER, Kind.OPTION, Kind.ENUM}


def drop_table(old: PhysicalTable) -> None:
    if old.database.value(f"SELECT 1 FROM {old.name} LIMIT 1"):
        raise _refusal(f"the table {old.table.name} is gone, and it has rows")
    old.drop_derived()
    old.database.query(f"DROP TABLE {old.name}; DELETE FROM statistics WHERE name = ?", [old.name])


def migrate_table(old: PhysicalTable, table: Table, heirs: Mapping[Field, Field]) -> None:
    """Fields are matched by number, or as `heirs` says. A new field is blank in the rows that exist."""
    if _shape(old.table) == _shape(table) and not heirs:
        return
    database = old.database
    values = _values(old, table, heirs)
    had_derived = old.has_derived
    old.drop_derived()
    new = PhysicalTable(database, table, layout.table_name(table))
    new.statistics = old.statistics
    try:
        if layout.create_table(table, new.name) != layout.create_table(old.table, old.name) or any(
            value != layout.column_name(field) for field, value in zip(table.stored, values, strict=True)
        ):
            _copy(old, new, values, heirs)
        _measure(new, old.table, heirs.values())
        if had_derived:
            new.build_derived()
    except DuplicateError:
        raise _refusal(f"rows of {table.name} would share a value of its new primary or unique key") from None
    new.save()


def _copy(old: PhysicalTable, new: PhysicalTable, values: list[str], heirs: Mapping[Field, Field]) -> None:
    by_id = {field.id: (field, heir) for field, heir in heirs.items()}

    def inherit(id: int, stored: Value) -> Value:
        try:
            return inherited(stored, *by_id[id])
        except DataError as error:
            cause = str(error).rstrip(".")
            raise _refusal(
                f"the imported field {by_id[id][0].name} of {old.table.name} does not fit. {cause}"
            ) from None

    database, bindings = old.database, [apsw.pyobject(inherit)] if heirs else []
    database.query(layout.create_table(new.table, "migrated"))
    database.query(f"INSERT INTO migrated SELECT {', '.join(values)} FROM {old.name}", bindings)
    database.query(f"DROP TABLE {old.name}; ALTER TABLE migrated RENAME TO {new.name}")
    database.query("DELETE FROM statistics WHERE name = ?", [old.name])


def _shape(table: Table) -> object:
    fields = [
        (field.id, field.name, field.type.kind, field.type.length, field.auto_increment) for field in table.stored
    ]
    return table.id, fields, table.keys, table.temporary


def _values(physical: PhysicalTable, new: Table, heirs: Mapping[Field, Field]) -> list[str]:
    """SQL for each stored field of `new`, from a row as it lies now. `?1` converts for an heir."""
    database, name, old = physical.database, physical.name, physical.table
    kept = {field.id: field for field in new.stored if not new.temporary}
    values: dict[int, str | None] = {
        heir.id: f"call(?1, {field.id}, {layout.column_name(field)})" for field, heir in heirs.items()
    }
    for field in (field for field in old.stored if field not in heirs):
        target = kept.get(field.id)
        values[field.id], fits = _conversion(field, target)
        if fits != "1" and database.value(f"SELECT 1 FROM {name} WHERE NOT ({fits}) LIMIT 1"):
            change = f"would become {target.type}" if target else "is gone"
            raise _refusal(f"the field {field.name} of {old.name} {change}, and rows hold values that would be lost")
    return [values.get(field.id) or layout.literal(layout.blank(field)) for field in new.stored]


def _conversion(old: Field, new: Field | None) -> tuple[str | None, str]:
    """SQL for the new value (None for blank), and the condition under which it loses nothing."""
    column, before = layout.column_name(old), old.type.kind
    after = new.type.kind if new else None
    if new and before in TEXTS and after in TEXTS:
        tests = [f"length({column}) <= {new.type.length}"] if new.type.length else []
        tests += [f"{column} = text_upper(trim({column}))"] if before is not after is Kind.CODE else []
        return column, "1" if old.type == new.type else " AND ".join(tests) or "1"
    if before is after or (before in _WHOLE and after is Kind.BIG_INTEGER):
        return column, "1"
    if before in _WHOLE and after in _WHOLE:
        return column, f"{column} BETWEEN {-(2**31)} AND {2**31 - 1}"
    if before in _WHOLE and after is Kind.DECIMAL:
        return f"dec_of_int({column})", f"{column} BETWEEN {-int(MAX_STORED)} AND {int(MAX_STORED)}"
    return None, f"{column} = {layout.literal(layout.blank(old))}"


def _measure(new: PhysicalTable, old: Table, heirs: Collection[Field]) -> None:
    """Takes the statistics of fields that have only now become decimals or AutoIncrement."""
    for field in new.table.stored:
        was = old.find_field(field.id)
        if field in heirs or (was and (was.type.kind, was.auto_increment) != (field.type.kind, field.auto_increment)):
            distinct = new.database.query(f"SELECT DISTINCT {layout.column_name(field)} FROM {new.name}")
            new.admit_all(field, [value for (value,) in distinct])


def _refusal(cause: str) -> CompanyError:
    return CompanyError(f"Nothing was installed: {cause}.")
