"""What every chat in a process shares."""

import getpass

from aiservices.conversations import Conversations
from aiservices.registry import Providers
from aiservices.store import Store


class AiServices:
    """`store` must have had `aiservices.tables.MIGRATIONS`. The user defaults to the one who is logged in."""

    def __init__(self, store: Store, user: str | None = None) -> None:
        self.providers = Providers(store)
        self.conversations = Conversations(store, user or getpass.getuser(), self.providers.keys.scrub)
