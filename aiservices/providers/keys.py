"""API keys. Each belongs to one origin, so changing an endpoint never sends a key somewhere new.

The keyring may wait for the user to unlock it: in the window, call these from a thread.
"""

import os
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal

from aiservices import vault
from aiservices.errors import ProviderError, Trouble
from aiservices.providers.endpoints import host_of, origin_of
from aiservices.providers.presets import PRESETS
from aiservices.providers.provider import Provider

MASK = "[key]"
_SERVICE = "ToolBox Desktop"
_SHORTEST_REAL_KEY = 12  # local servers are given dummies such as "ollama", which are also ordinary words


@dataclass(frozen=True, slots=True)
class Key:
    secret: str = field(repr=False)
    source: Literal["keyring", "environment", "until exit"]

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[!-~]+", self.secret):
            raise ProviderError(
                "The key is empty or holds spaces or unusual characters.", "Copy it again.", Trouble.SETUP
            )


class Keys:
    def __init__(self) -> None:
        self._until_exit: dict[str, str] = {}
        self._seen = {os.environ.get(preset.key_variable, "").strip() for preset in PRESETS.values()}

    def scrub(self, text: str) -> str:
        """Takes out any key that this process has met, in case it was pasted into a chat or stands in a program."""
        for secret in tuple(self._seen):
            if len(secret) >= _SHORTEST_REAL_KEY:
                text = text.replace(secret, MASK)
        return text

    def find(self, provider: Provider) -> Key | None:
        """A key that was typed for this endpoint's origin, else the one in the environment."""
        if key := self._find(provider):
            self._seen.add(key.secret)
        return key

    def _find(self, provider: Provider) -> Key | None:
        prefix = _entry(provider, "")
        if (entry := self._until_exit.get(provider.id, "")).startswith(prefix):
            return Key(entry.removeprefix(prefix), "until exit")
        if (entry := vault.read(_SERVICE, provider.id)).startswith(prefix):
            return Key(entry.removeprefix(prefix), "keyring")
        secret = os.environ.get(provider.preset.key_variable, "").strip()
        return Key(secret, "environment") if secret and _may_have_environment_key(provider) else None

    def require(self, provider: Provider) -> Key | None:
        """Like `find`, but only a self-hosted server may go without a key."""
        key = self.find(provider)
        if key is None and not provider.preset.self_hosted:
            remedy = f"Enter one in AI Providers, or set {provider.preset.key_variable}"
            if not _may_have_environment_key(provider):
                remedy += f" and, to allow it for this host, {provider.preset.variable}_BASE_URL"
            raise ProviderError(f"{provider.name} has no key for {provider.host}.", f"{remedy}.", Trouble.SETUP)
        return key

    def save(self, provider: Provider, secret: str) -> Key:
        """Into the keyring or, where there is none, into memory. The result says which."""
        provider.require("endpoint")
        key = Key(secret.strip(), "keyring")
        self._seen.add(key.secret)
        if not vault.write(_SERVICE, provider.id, _entry(provider, key.secret)):
            self._until_exit[provider.id] = _entry(provider, key.secret)
            return Key(key.secret, "until exit")
        self._until_exit.pop(provider.id, None)
        return key

    def remove(self, provider: Provider) -> None:
        self._until_exit.pop(provider.id, None)
        vault.delete(_SERVICE, provider.id)


def describe_key(provider: Provider, key: Key | None) -> str:
    """Where the key is kept, in a sentence for the user."""
    variable = provider.preset.key_variable
    if key is None:
        return "No key; most such servers need none." if provider.preset.self_hosted else "No key for this endpoint."
    return {
        "keyring": f"Kept in the system keyring, for {provider.host} only.",
        "environment": f"Taken from the environment variable {variable}.",
        "until exit": f"There is no system keyring, so the key lasts until ToolBox exits. Set {variable} to keep it.",
    }[key.source]


def _entry(provider: Provider, secret: str) -> str:
    return f"{origin_of(provider.endpoint)} {secret}"


def _may_have_environment_key(provider: Provider) -> bool:
    """True of this machine, the vendor's hosts, and the host that the environment itself names."""
    preset = provider.preset
    vendor = any(fnmatchcase(provider.host, host) for host in (host_of(preset.endpoint), *preset.other_hosts))
    named = os.environ.get(f"{preset.variable}_BASE_URL", "")
    return provider.is_local or vendor or origin_of(named) == origin_of(provider.endpoint)
