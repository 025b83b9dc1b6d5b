"""Client secrets and access keys. Like an API key, each is kept for one origin, and only in the system's keyring.

The keyring may wait for the user to unlock it, and its backends raise their platform's own errors.
"""

import os
from contextlib import suppress

from toolbox_desktop.transfer.live.connection import Connection

VARIABLE = "TOOLBOX_BC_SECRET"
_SERVICE = "ToolBox Desktop: Business Central"


def find_secret(connection: Connection) -> str:
    """The one that was given, else the environment's, else the one that was saved for this origin and account."""
    import keyring

    if secret := connection.secret or os.environ.get(VARIABLE, "").strip():
        return secret
    with suppress(Exception):
        return keyring.get_password(_SERVICE, _entry(connection)) or ""
    return ""


def save_secret(connection: Connection) -> bool:
    """False where there is no keyring."""
    import keyring

    with suppress(Exception):
        keyring.set_password(_SERVICE, _entry(connection), connection.secret)
        return True
    return False


def _entry(connection: Connection) -> str:
    return f"{connection.origin} {connection.account}"
