"""The app store, `toolbox.db`, with the tables of every package that keeps something in it."""

from aiservices import tables
from aiservices.store import Store
from toolbox_desktop.designer import tables as designer
from toolbox_desktop.workspace import scripts
from toolbox_desktop.workspace.home import Home


def open_store(home: Home) -> Store:
    return Store(home.path / "toolbox.db", [*tables.MIGRATIONS, *scripts.MIGRATIONS, *designer.MIGRATIONS])
