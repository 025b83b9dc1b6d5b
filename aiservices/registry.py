"""The provider rows that the user has set up."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from aiservices.errors import AiError
from aiservices.providers.endpoints import base_url
from aiservices.providers.keys import Keys
from aiservices.providers.presets import PRESETS, Preset
from aiservices.providers.provider import Provider
from aiservices.store import Store
from aiservices.tables import ProviderRow

if TYPE_CHECKING:
    from aiservices.wire.client import Client


class Providers:
    def __init__(self, store: Store) -> None:
        self.keys = Keys()
        self.watchers: list[Callable[[], None]] = []  # called when this process changes a row
        self._store = store
        self._rows = store.bind(ProviderRow)

    def all(self) -> list[Provider]:
        with self._store.reading():
            rows = {row.id: row for row in self._rows.select()}
        return [_provider(preset, rows.get(preset.id) or ProviderRow()) for preset in PRESETS.values()]

    def get(self, provider_id: str) -> Provider:
        found = next((each for each in self.all() if each.id == provider_id), None)
        if found is None:
            raise AiError(f"There is no AI provider {provider_id!r}.", f"Choose one of: {', '.join(PRESETS)}.")
        return found

    def active(self) -> Provider | None:
        """The row that has the ToolBox Agent toggle."""
        return next((each for each in self.all() if each.active), None)

    def update(
        self, provider_id: str, *, endpoint: str | None = None, model: str | None = None, active: bool | None = None
    ) -> Provider:
        """None keeps a setting, and an empty text restores the preset's. At most one row is active."""
        preset = self.get(provider_id).preset
        with self._store.writing():
            row = self._rows.get_or_none(id=provider_id) or self._rows.create(id=provider_id)
            if endpoint is not None:
                row.endpoint = endpoint.strip() and base_url(preset, endpoint)
            if model is not None:
                row.model = "" if model.strip() == preset.model else model.strip()  # a default follows updates
            if active:
                self._rows.update(active=False).execute()
            if active is not None:
                row.active = active
            row.save()
        for watcher in list(self.watchers):
            watcher()
        return _provider(preset, row)

    async def ready(self) -> list[Provider]:
        """The rows that have all that a request needs."""
        complete = [each for each in self.all() if each.endpoint and each.model]
        return await asyncio.to_thread(
            lambda: [each for each in complete if each.preset.self_hosted or self.keys.find(each)]
        )

    async def test(self, provider: Provider) -> str:
        """Says how it went, or raises AiError. Like `models`, it is never retried."""
        return await (await self.client(provider)).test()

    async def models(self, provider: Provider) -> list[str]:
        return await (await self.client(provider)).models()

    async def client(self, provider: Provider) -> "Client":
        """Loading the HTTP library and reading the keyring are slow enough to be felt, so a thread does both."""
        return await asyncio.to_thread(self._client, provider)

    def _client(self, provider: Provider) -> "Client":
        from aiservices.wire.client import Client

        provider.require("endpoint")
        return Client(provider, self.keys.require(provider))


def _provider(preset: Preset, row: ProviderRow) -> Provider:
    return Provider(preset, row.endpoint or preset.endpoint, row.model or preset.model, row.active)
