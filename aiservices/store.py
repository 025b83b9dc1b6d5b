"""The app store: one SQLite file that several packages keep their tables in, and several processes may use."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import DatabaseError
from typing import TypeVar, cast

import peewee

from aiservices.errors import StoreError

ModelT = TypeVar("ModelT", bound=peewee.Model)

_PRAGMAS = {"synchronous": "normal", "foreign_keys": "on", "secure_delete": "on"}
_BUSY_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Migration:
    """SQL that runs once for each file. It is never edited after a release: a later migration follows it."""

    name: str
    statements: Sequence[str]


class Store:
    """Its format version is the number of migrations that it has had."""

    def __init__(self, path: Path, migrations: Sequence[Migration]) -> None:
        self.path = path
        self.database = peewee.SqliteDatabase(str(path), pragmas=_PRAGMAS, timeout=_BUSY_SECONDS)
        with self.reading():
            outdated = bool(self._pending(migrations))
        if outdated:
            self._use_write_ahead_log()
            self._migrate(migrations)

    def bind(self, model: type[ModelT]) -> type[ModelT]:
        """`model`, reading and writing this store. Its table comes from a migration."""
        meta = type("Meta", (), {"database": self.database, "table_name": model._meta.table_name})
        return cast(type[ModelT], type(model.__name__, (model,), {"Meta": meta, "__module__": model.__module__}))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One consistent view, with SQLite's failures turned into StoreError."""
        with self._translated(), self.database.atomic():
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. It takes the write lock first, so it waits for another process instead of failing."""
        with self._translated(), self.database.atomic("IMMEDIATE"):
            yield

    def purge(self) -> None:
        """Empties the write-ahead log, which still holds the pages of deleted rows."""
        with self._translated():
            self.database.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        """Closes the calling thread's connection. The next use opens it again."""
        self.database.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (peewee.DatabaseError, DatabaseError) as error:
            raise StoreError(
                f"{self.path} cannot be used: {error}.",
                "Check that the disk has room and that no other program holds the file; restore it if it is damaged.",
            ) from error

    def _pending(self, migrations: Sequence[Migration]) -> list[Migration]:
        version = self.database.user_version
        applied = {name for (name,) in self.database.execute_sql("SELECT name FROM migration")} if version else set()
        if version > len(migrations) or applied - {each.name for each in migrations}:
            raise StoreError(
                f"{self.path} was written by a newer version of ToolBox (format {version}).",
                "Update ToolBox to open it.",
            )
        return [each for each in migrations if each.name not in applied]

    def _use_write_ahead_log(self) -> None:
        """The file remembers this. SQLite does not wait its turn for it, so a new file that two open needs retries."""
        deadline = time.monotonic() + _BUSY_SECONDS
        with self._translated():
            while True:
                try:
                    self.database.pragma("journal_mode", "wal")
                    return
                except peewee.OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        with self.writing():
            self.database.execute_sql("CREATE TABLE IF NOT EXISTS migration (name TEXT PRIMARY KEY)")
            for migration in self._pending(migrations):  # asked again: another process may have been first
                for statement in migration.statements:
                    self.database.execute_sql(statement)
                self.database.execute_sql("INSERT INTO migration VALUES (?)", (migration.name,))
            self.database.user_version = len(migrations)
