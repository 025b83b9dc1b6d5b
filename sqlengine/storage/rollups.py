"""Maintained sums: for each prefix of a key with SumIndexFields, a table of totals that triggers keep current.

Triggers also see change sets being applied and undone, so the sums themselves stay out of change sets.
"""

from dataclasses import dataclass
from itertools import takewhile

from sqlengine.schema.model import Field, Table
from sqlengine.storage.layout import column_definition, column_list, column_name, table_name
from sqlengine.values.types import Kind

COUNT = "n"  # the column that counts the rows of a group
_SUMMED = (Kind.DECIMAL, Kind.INTEGER)
_LONGEST_PREFIX = 4  # longer ones have nearly a group a row, and only slow writes


@dataclass(frozen=True, slots=True)
class Rollup:
    """A table with one row for each combination of `groups`. Its columns are named as in the table that it sums."""

    name: str
    groups: tuple[Field, ...]
    sums: tuple[Field, ...]


def rollups_of(table: Table) -> tuple[Rollup, ...]:
    """Coarsest first."""
    found: dict[frozenset[Field], tuple[tuple[Field, ...], dict[Field, None]]] = {}
    for key in table.keys:
        sums = [f for f in map(table.field, key.sum_fields) if f.is_stored and f.type.kind in _SUMMED]
        prefix = tuple(takewhile(_can_group, map(table.field, key.fields)))[:_LONGEST_PREFIX]
        for groups in (prefix[:length] for length in range(1, len(prefix) + 1) if sums):
            if not set(table.primary_key) <= set(groups):
                summed = found.setdefault(frozenset(groups), (groups, {}))[1]
                summed.update(dict.fromkeys(field for field in sums if field not in groups))
    return tuple(
        Rollup("_".join([f"{table_name(table)}_sums", *(str(field.id) for field in groups)]), groups, tuple(sums))
        for groups, sums in sorted(found.values(), key=lambda entry: len(entry[0]))
    )


def _can_group(field: Field) -> bool:
    return field.is_stored and field.type.kind not in (Kind.TEXT, Kind.DECIMAL)


def create_rollup(rollup: Rollup, table: str, finer: Rollup | None, totals: list[str]) -> list[str]:
    """Statements that make it and fill it from `finer`, or else the table. `totals` are its sums over `source`."""
    name, groups = rollup.name, column_list(rollup.groups)
    columns = [*map(column_definition, rollup.groups), f"{COUNT} INTEGER", *map(column_definition, rollup.sums)]
    values = [groups, f"sum({COUNT})" if finer else "count(*)", *totals]
    watched = (*rollup.groups, *rollup.sums)
    changed = " OR ".join(f"old.{column} <> new.{column}" for column in map(column_name, watched))
    return [
        f"CREATE TABLE {name} ({', '.join(columns)}, PRIMARY KEY ({groups})) STRICT, WITHOUT ROWID",
        f"INSERT INTO {name} SELECT {', '.join(values)} FROM {finer.name if finer else table} source GROUP BY {groups}",
        f"CREATE TRIGGER {name}_insert AFTER INSERT ON {table} BEGIN {_add(rollup)} END",
        f"CREATE TRIGGER {name}_delete AFTER DELETE ON {table} BEGIN {_subtract(rollup)} END",
        f"CREATE TRIGGER {name}_update AFTER UPDATE OF {column_list(watched)} ON {table} WHEN {changed} "
        f"BEGIN {_add(rollup)} {_subtract(rollup)} END",
    ]


def _add(rollup: Rollup) -> str:
    values = [*(f"new.{column_name(f)}" for f in rollup.groups), "1", *(f"new.{column_name(f)}" for f in rollup.sums)]
    changes = _changes(rollup, "+", "dec_add", "excluded")
    return f"INSERT INTO {rollup.name} VALUES ({', '.join(values)}) ON CONFLICT DO UPDATE SET {changes};"


def _subtract(rollup: Rollup) -> str:
    group = " AND ".join(f"{column} = old.{column}" for column in map(column_name, rollup.groups))
    return (
        f"UPDATE {rollup.name} SET {_changes(rollup, '-', 'dec_sub', 'old')} WHERE {group}; "
        f"DELETE FROM {rollup.name} WHERE {group} AND {COUNT} = 0;"
    )


def _changes(rollup: Rollup, sign: str, exact: str, row: str) -> str:
    """SQLite's result is a float just when it overflowed or met a decimal packed as text."""
    changes = [f"{COUNT} = {COUNT} {sign} 1"]
    for column in map(column_name, rollup.sums):
        native = f"{column} {sign} {row}.{column}"
        changes.append(f"{column} = iif(typeof({native}) = 'integer', {native}, {exact}({column}, {row}.{column}))")
    return ", ".join(changes)
