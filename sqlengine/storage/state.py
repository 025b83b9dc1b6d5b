"""What one connection remembers of a company, and keeping that true as other processes commit."""

from sqlengine.schema import serial
from sqlengine.schema.model import Table
from sqlengine.storage import layout
from sqlengine.storage.database import Database
from sqlengine.storage.physical import PhysicalTable
from sqlengine.storage.settings import Settings
from sqlengine.storage.stamps import Stamps
from sqlengine.storage.statistics import Statistics
from sqlengine.storage.stored_catalog import StoredCatalog


class State:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.catalog = StoredCatalog(database)
        self.settings = Settings()
        self.stamps = Stamps()
        self.revision = 0  # rises with every commit that changes rows or tables
        self.installs = -1
        self.is_tentative = False  # it may know of writes that have not committed
        self._data_version = -1
        self._tables: dict[int, PhysicalTable] = {}
        self.refresh()

    def physical(self, table: Table) -> PhysicalTable:
        if (physical := self._tables.get(table.id)) is None:
            physical = PhysicalTable(self.database, table, layout.table_name(table))
            physical.reload()
            self._tables[table.id] = physical
        return physical

    def is_current(self, physical: PhysicalTable) -> bool:
        """False once definitions have changed, after which what it knows must not be saved."""
        return self._tables.get(physical.table.id) is physical

    def refresh(self) -> None:
        """Catches up with other processes' commits, and with a rollback that Stop may have cut short."""
        version = self.database.value("PRAGMA data_version")
        if self.is_tentative or version != self._data_version:
            self.reload()
            self._data_version, self.is_tentative = version, False

    def reload(self) -> None:
        self.revision, installs, row_version, settings = self.database.query("SELECT * FROM company")[0]
        self.settings = serial.load(Settings, settings)
        self.stamps.row_version = max(self.stamps.row_version, row_version)
        if installs != self.installs:
            self.installs, self.catalog = installs, StoredCatalog(self.database)
            self._tables.clear()
        self.database.plans.clear()
        for physical in self._tables.values():
            physical.reload()

    def forget_rehearsal(self) -> None:
        """A rehearsal leaves no trace, not even in the counters."""
        for physical in self._tables.values():
            physical.statistics = Statistics()
        self.reload()
