"""How a table lies in SQLite. Names are made of numbers only, so no user's text enters a statement."""

from collections.abc import Iterable

from sqlengine.schema.model import SYSTEM_ID, Field, Key, Table
from sqlengine.values.types import HELD_AS_BYTES, HELD_AS_STR, Kind, Value


def table_name(table: Table) -> str:
    return f"t{table.id}"


def column_name(field: Field) -> str:
    return f"f{field.id}"


def column_list(fields: Iterable[Field]) -> str:
    return ", ".join(map(column_name, fields))


def blank(field: Field) -> Value:
    """The type's default, as a row holds it."""
    return 0 if field.type.kind is Kind.DECIMAL else field.type.default


def initial(field: Field) -> Value:
    """What a new row holds in this field."""
    return blank(field) if field.init_value is None else field.init_value


def literal(value: Value) -> str:
    if isinstance(value, bytes):
        return f"x'{value.hex()}'"
    if isinstance(value, str):
        return f"CAST(x'{value.encode().hex()}' AS TEXT)" if value else "''"
    return str(int(value))


def column_definition(field: Field) -> str:
    kind = field.type.kind
    held_as = "TEXT" if kind in HELD_AS_STR else "BLOB" if kind in HELD_AS_BYTES else "INTEGER"
    return f"{column_name(field)} {'ANY' if kind is Kind.DECIMAL else held_as} NOT NULL"


def create_table(table: Table, name: str) -> str:
    key = table.primary_key
    is_rowid = len(key) == 1 and key[0].type.kind in (Kind.INTEGER, Kind.BIG_INTEGER)
    columns = ", ".join(map(column_definition, table.stored))
    options = "STRICT" if is_rowid else "STRICT, WITHOUT ROWID"
    return f"CREATE TABLE {name} ({columns}, PRIMARY KEY ({column_list(key)})) {options}"


def stored_key_fields(table: Table, key: Key) -> list[Field]:
    return [field for field in map(table.field, key.fields) if field.is_stored]


def create_indexes(table: Table, name: str, *, temporary: bool) -> list[str]:
    statements = [] if temporary else [f"CREATE UNIQUE INDEX {name}_id ON {name} ({column_name(SYSTEM_ID)})"]
    for number, key in enumerate(table.keys):
        fields = stored_key_fields(table, key)
        has_text = any(field.type.kind is Kind.TEXT for field in fields)
        if not fields or (number == 0 and not has_text):
            continue
        terms = [f"text_key({column_name(f)})" if f.type.kind is Kind.TEXT else column_name(f) for f in fields]
        unique = "UNIQUE " if number == 0 or (key.unique and not temporary) else ""
        statements.append(f"CREATE {unique}INDEX {name}_k{number} ON {name} ({', '.join(terms)})")
    return statements
