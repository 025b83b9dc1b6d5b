"""Client secrets and access keys. Like an API key, each is kept for one origin, and only in the system's keyring."""

import os

from aiservices import vault
from toolbox_desktop.transfer.live.connection import Connection

VARIABLE = "TOOLBOX_BC_SECRET"
_SERVICE = "ToolBox Desktop: Business Central"


def find_secret(connection: Connection) -> str:
    """The one that was given, else the environment's, else the one that was saved for this origin and account."""
    return connection.secret or os.environ.get(VARIABLE, "").strip() or vault.read(_SERVICE, _entry(connection))


def save_secret(connection: Connection) -> bool:
    """False where there is no keyring."""
    return vault.write(_SERVICE, _entry(connection), connection.secret)


def _entry(connection: Connection) -> str:
    return f"{connection.origin} {connection.account}"
