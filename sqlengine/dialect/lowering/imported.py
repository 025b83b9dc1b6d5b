"""Searching imported fields, for which nobody has declared keys."""

from functools import partial

from sqlengine.dialect.lowering.sources import TableSource
from sqlengine.dialect.typed.conversion import as_code
from sqlengine.storage import layout
from sqlengine.storage.flowfields import linked_fields
from sqlengine.values.types import TEXTS, Kind

_AS_CODE = TEXTS | {Kind.INTEGER, Kind.BIG_INTEGER}


class ImportedSource(TableSource):
    """Where the statement joins by an imported field, it reads a temporary copy of its columns, indexed on that."""

    @property
    def sql(self) -> str:
        if self.rollup or not (searched := self._searched()):
            return super().sql
        copy, translation = f"imported_{self.alias}", self._translation
        if copy not in translation.temporary_tables:
            translation.temporary_tables.append(copy)
            translation.setups.append(partial(self._fill, copy, searched))
        return f"{copy} {self.alias}"

    def _searched(self) -> list[str]:
        """Each such field as it is compared: as it is, or as a Code. Nothing if the primary key serves."""
        equated, first = self._translation.equated, self.table.primary_key[0]
        if first in self.read and self.field(first).sql in equated:
            return []
        terms = [self.field(field) for field in sorted(self.read, key=lambda field: field.id) if field.is_imported]
        forms = [*terms, *(as_code(term) for term in terms if term.kind in _AS_CODE)]
        return list(dict.fromkeys(form.sql for form in forms if form.sql in equated))

    def _fill(self, copy: str, searched: list[str]) -> None:
        table, database = self.table, self.physical.database
        linked = (each for field in self.read for each in linked_fields(table, field))
        fields = {*table.primary_key, *linked, *(field for field in self.read if field.is_stored)}
        database.query(f"CREATE TEMP TABLE {copy} ({', '.join(map(layout.column_definition, fields))}) STRICT")
        database.query(f"INSERT INTO {copy} SELECT {layout.column_list(fields)} FROM {self.physical.name}")
        for number, sql in enumerate(searched):
            database.query(f"CREATE INDEX {copy}_{number} ON {copy} ({sql.replace(f'{self.alias}.', '')})")
        database.query(f"ANALYZE {copy}")
