"""The APIs and the OData services of one company in Business Central."""

import re
from functools import cached_property
from urllib.parse import quote

from toolbox_desktop.transfer.live.client import Client, Entity
from toolbox_desktop.transfer.live.connection import PullError
from toolbox_desktop.transfer.live.metadata import Metadata

STANDARD = "api/v2.0"
_ODATA = "ODataV4"
_STEP = r"\w[\w.-]*"
_ENTITY = re.compile(rf"(?:(odata|v2\.0|{_STEP}/{_STEP}/{_STEP})/)?(\w+)", re.IGNORECASE)


def located(entity: str) -> tuple[str, str]:
    """The service's path beneath the root, and the entity set."""
    if not (found := _ENTITY.fullmatch(entity)):
        raise PullError(f"Write {entity} like customers, PUBLISHER/GROUP/VERSION/NAME or odata/SERVICE.")
    route = found[1] or "v2.0"
    return _ODATA if route.lower() == "odata" else f"api/{route}", found[2]


class Services:
    def __init__(self, client: Client, company: str) -> None:
        self.client = client
        self._wanted = company
        self._metadata: dict[str, Metadata] = {}

    def metadata(self, service: str) -> Metadata:
        if service not in self._metadata:
            self._metadata[service] = Metadata(self.client.content(f"{service}/$metadata"), service)
        return self._metadata[service]

    def path(self, service: str, entity_set: str) -> str:
        company = self._published_company if service == _ODATA else self._api_company
        return f"{service}/{company}/{quote(entity_set)}"

    @cached_property
    def _api_company(self) -> str:
        return f"companies({quote(self._choose(f'{STANDARD}/companies').get('id', ''), safe='')})"

    @cached_property
    def _published_company(self) -> str:
        """Asked of OData itself, since a server can have its APIs switched off."""
        name = self._choose(f"{_ODATA}/Company").get("name", "").replace("'", "''")
        return f"Company('{quote(name, safe='')}')"

    def _choose(self, path: str) -> dict[str, str]:
        companies, wanted = list(map(_described, self.client.rows(path))), self._wanted.casefold()
        for key in ("name", "id", "displayname"):
            if len(found := [each for each in companies if wanted in ("", each.get(key, "").casefold())]) == 1:
                return found[0]
        names = ", ".join(each.get("name", "") for each in companies) or "none"
        cause = f"has no company {self._wanted}" if wanted else "needs to be told which company to read"
        raise PullError(f"Business Central {cause}. It has: {names}.")


def _described(company: Entity) -> dict[str, str]:
    """OData says Display_Name where the API says displayName."""
    return {key.lower().replace("_", ""): str(value) for key, value in company.items()}
