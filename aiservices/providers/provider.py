"""One provider row, as it is set up now."""

import re
from dataclasses import dataclass

from aiservices.errors import ProviderError, Trouble
from aiservices.providers.endpoints import host_of, is_local
from aiservices.providers.presets import Preset


@dataclass(frozen=True, slots=True)
class Provider:
    """It holds no key, so it is safe to show and to log."""

    preset: Preset
    endpoint: str
    model: str
    active: bool = False  # the ToolBox Agent toggle

    @property
    def id(self) -> str:
        return self.preset.id

    @property
    def name(self) -> str:
        return self.preset.name

    @property
    def label(self) -> str:
        return f"{self.name} · {self.model}" if self.model else self.name

    @property
    def host(self) -> str:
        return host_of(self.endpoint)

    @property
    def is_local(self) -> bool:
        """Whether the endpoint is on this machine."""
        return is_local(self.endpoint)

    @property
    def takes_images(self) -> bool:
        return not (self.preset.text_only and re.fullmatch(self.preset.text_only, self.model, re.IGNORECASE))

    @property
    def author(self) -> str:
        """Names who wrote a reply: nobody else can read its reasoning state."""
        return f"{self.id}/{self.model}"

    def require(self, setting: str) -> None:
        if not getattr(self, setting):
            remedy = f"Enter one in AI Providers, or run: toolbox provider set {self.id} --{setting} …"
            raise ProviderError(f"{self.name} has no {setting}.", remedy, Trouble.SETUP)
