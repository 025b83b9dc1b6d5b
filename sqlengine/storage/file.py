"""The company file as a whole: its format, its own state, and making, copying and deleting it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlengine.errors import CompanyError
from sqlengine.schema import serial
from sqlengine.storage import history, origins, stored_catalog
from sqlengine.storage.database import Database
from sqlengine.storage.settings import Settings

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"TBox")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE company (revision INTEGER, installs INTEGER, row_version INTEGER, settings TEXT);
INSERT INTO company VALUES (0, 0, 0, '{{}}');
CREATE TABLE statistics (name TEXT PRIMARY KEY, figures TEXT, has_derived INTEGER);
{stored_catalog.SCHEMA}
{history.SCHEMA}
{origins.SCHEMA}
"""


def connect(path: Path, *, read_only: bool) -> Database:
    database = Database(path, read_only=read_only)
    (application,), (version,) = database.query("PRAGMA application_id; PRAGMA user_version")
    if application != _APPLICATION_ID:
        raise CompanyError(f"{path.name} is not a ToolBox company file.")
    if version > FORMAT:
        raise CompanyError(f"The company {path.stem} was saved by a newer ToolBox. Update ToolBox to open it.")
    return database


def create(path: Path) -> None:
    if path.exists():
        raise CompanyError(f"The company {path.stem} already exists.")
    database = Database(path, create=True)
    database.query(f"PRAGMA journal_mode = WAL; BEGIN; {_SCHEMA} COMMIT")
    database.connection.close()


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Gives a path to build a company at. It appears as `path` only when whole, and never replaces another."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent, ignore_cleanup_errors=True) as folder:
        draft = Path(folder) / path.name
        yield draft
        try:
            os.link(draft, path)
        except FileExistsError:
            raise CompanyError(f"The company {path.stem} already exists.") from None


@contextmanager
def unjournaled(database: Database) -> Iterator[None]:
    """For filling a draft, which is thrown away if anything fails: the log would write every page twice."""
    database.query("PRAGMA journal_mode = MEMORY")
    yield
    database.query("PRAGMA journal_mode = WAL")


def copy(source: Path, target: Path) -> None:
    with drafted(target) as draft:
        original, duplicate = connect(source, read_only=True), Database(draft, create=True)
        with (
            closing(original.connection),
            closing(duplicate.connection),
            duplicate.translating(),
            duplicate.connection.backup("main", original.connection, "main") as backup,
        ):
            backup.step()


def delete(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def read_settings(path: Path) -> Settings:
    database = connect(path, read_only=True)
    with closing(database.connection):
        return serial.load(Settings, database.value("SELECT settings FROM company"))


def save_settings(path: Path, settings: Settings) -> None:
    """On a connection of its own, since a ReadOnly company must be able to become ReadWrite."""
    database = connect(path, read_only=False)
    with closing(database.connection):
        write_settings(database, settings)


def write_settings(database: Database, settings: Settings) -> None:
    database.query("UPDATE company SET settings = ?", [serial.dump(settings)])
