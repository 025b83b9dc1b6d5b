"""Base URLs: checking what the user typed, and telling where one leads."""

import ipaddress
import re
from urllib.parse import SplitResult, urlsplit

from aiservices.errors import AiError
from aiservices.providers.presets import Preset

_OPERATION = re.compile(r"/(chat/completions|responses|messages|models)$")


def base_url(preset: Preset, typed: str) -> str:
    """`typed` may be the full address of an operation. Errors do not repeat it, since it may hold a key."""
    url = _split(typed.strip())
    if url.scheme == "http" and not (preset.self_hosted or is_local(url.geturl())):
        raise AiError(f"{preset.name} cannot be reached over plain HTTP, which would expose the key.", "Use https://.")
    if preset.id == "azure" and (url.netloc.endswith(".azure.com") or url.path.startswith("/openai/deployments")):
        return f"{url.scheme}://{url.netloc}/openai/v1"
    if url.query or url.fragment:
        raise AiError("An endpoint cannot have a query.", "Leave out everything from the ? or # on.")
    return f"{url.scheme}://{url.netloc}{_OPERATION.sub('', url.path.rstrip('/'))}"


def _split(typed: str) -> SplitResult:
    if not is_web_address(typed) or re.search(r"[\s\\]", typed):
        raise AiError("The endpoint is not a web address.", "Write it like https://host/v1.")
    if "@" in (url := urlsplit(typed)).netloc:
        raise AiError("An endpoint cannot hold a user name or password.", "Enter the secret as the key.")
    return url


def is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def host_of(endpoint: str) -> str:
    return urlsplit(endpoint).hostname or ""


def origin_of(endpoint: str) -> str:
    """Scheme, host and port: what a key belongs to."""
    url = urlsplit(endpoint)
    return f"{url.scheme}://{url.netloc.lower()}"


def is_local(endpoint: str) -> bool:
    host = host_of(endpoint)
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
