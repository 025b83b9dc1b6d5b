"""Reading the many ways in which providers say no, as a cause, a remedy and a kind of trouble."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from enum import Enum
from typing import Any

from aiservices.errors import ProviderError, Trouble
from aiservices.messages import Json, well_formed
from aiservices.providers.presets import Quirk
from aiservices.providers.provider import Provider

DEFAULT_WAIT = 10.0
DROPPED_WAIT = 1.0
LONGEST_WAIT = 600.0
_QUOTED = 400  # characters of the provider's own words


class Failure(Enum):
    QUOTA = ("has no quota or credit left for this key", "Check the account, or use another provider.", Trouble.SETUP)
    KEY = ("refused the key", "Check the key in AI Providers.", Trouble.SETUP)
    NOT_FOUND = ("does not know this model or endpoint", "Check both in AI Providers.", Trouble.SETUP)
    REDIRECT = ("answered with a redirect, which is never followed", "Correct the endpoint.", Trouble.SETUP)
    NOT_A_STREAM = ("did not answer as an AI service does", "Check the endpoint; most end in /v1.", Trouble.SETUP)
    UNREACHABLE = ("cannot be reached", "Check the endpoint, the network and that the server runs.", Trouble.SETUP)
    SILENT = ("did not answer in time", "Retry, or choose a faster model.", Trouble.OTHER)
    RATE = ("is limiting requests", "Retry in a while.", Trouble.BUSY)
    OVERLOAD = ("is overloaded or failing", "Retry in a while.", Trouble.BUSY)
    DROPPED = ("dropped the connection", "Check the network and retry.", Trouble.BUSY)
    TOO_LONG = ("cannot fit this conversation", "Choose a model with a larger context.", Trouble.TOO_LONG)
    MEDIA = ("refused an attached file", "Choose a model that takes it.", Trouble.MEDIA)
    STALE = ("refused its earlier reasoning", "Start a new conversation.", Trouble.STALE_REASONING)
    FILTERED = ("declined to answer", "Put the request another way.", Trouble.OTHER)
    CUT_OFF = ("stopped at the limit for one reply", "Retry lets it go on.", Trouble.OTHER)
    GARBLED = ("sent a reply that cannot be used", "Retry, or choose another model.", Trouble.OTHER)
    REFUSED = ("refused the request", "Retry, or choose another model.", Trouble.OTHER)

    def of(self, provider: Provider, detail: str = "", wait: float = DEFAULT_WAIT) -> ProviderError:
        what, remedy, trouble = self.value
        words = well_formed(" ".join(detail.split())[:_QUOTED]).rstrip(".")
        return ProviderError(f"{provider.name} {what}{f': {words}' if words else ''}.", remedy, trouble, wait)


_CODES = {
    "zhipu": {
        **dict.fromkeys((1113, *range(1308, 1312), *range(1313, 1322)), Failure.QUOTA),
        1301: Failure.FILTERED,
        1302: Failure.RATE,
        1305: Failure.OVERLOAD,
    },
    "minimax": {1002: Failure.RATE, 1004: Failure.KEY, 1008: Failure.QUOTA, 1039: Failure.TOO_LONG, 2049: Failure.KEY},
    "moonshot": {403: Failure.QUOTA},
}
_PHRASES = {
    Failure.QUOTA: r"insufficient_quota|credit_balance_exhausted|billing_(hard_limit|error)|spend_limit_|Arrearage"
    r"|usage_limit_exceeded|credit balance is too low|API usage limits|quotaId\W+\w*PerDay|available credits"
    r"|exceeded_current_quota",
    Failure.KEY: r"API_KEY_INVALID|invalid_api_key|authentication_error|incorrect API key",
    Failure.TOO_LONG: r"context[ _](length|size|window)|prompt[ _](is )?too[ _]long|input token count"
    r"|maximum prompt length|exceeded model token limit|range of input length",
    Failure.STALE: r"bound to a different conversation|invalid.{1,3}signature|encrypted[ _]content",
    Failure.FILTERED: r"content_filter|data_inspection_failed",
}
_MEDIA = re.compile(r"\b(images?|vision|multimodal|pdf|(image|document)_url|input_(image|file))\b", re.IGNORECASE)
_TRANSIENT = re.compile(r"overloaded|rate_limit|server_error|api_error|unavailable", re.IGNORECASE)
_STATUSES = {
    401: Failure.KEY,
    402: Failure.QUOTA,
    403: Failure.KEY,
    404: Failure.NOT_FOUND,
    405: Failure.NOT_FOUND,
    408: Failure.OVERLOAD,
    409: Failure.OVERLOAD,
    413: Failure.TOO_LONG,
    429: Failure.RATE,
}
_FINISHES = {
    Failure.CUT_OFF: "length model_length max_tokens max_output_tokens continuation pause_turn",
    Failure.FILTERED: "content_filter refusal sensitive safety recitation prohibited_content blocklist spii",
    Failure.TOO_LONG: "model_context_window_exceeded",
    Failure.OVERLOAD: "network_error insufficient_system_resource",
    Failure.STALE: "missing_thought_signature",
    Failure.GARBLED: "error aborted schema_enforcement_failed",
}


def finish_failure(provider: Provider, finish: str) -> Failure | None:
    """What is wrong with a reply that ended for this reason. Gemini has one good reason and ever more bad ones."""
    known = next((failure for failure, words in _FINISHES.items() if finish.lower() in words.split()), None)
    return known or (Failure.GARBLED if provider.preset.wire == "gemini" and finish != "STOP" else None)


def is_error(event: Json) -> bool:
    failed = event.get("type") in ("error", "response.failed")
    return bool(failed or event.get("error") or (event.get("base_resp") or {}).get("status_code"))


def refusal(
    provider: Provider, status: int, body: str, headers: Mapping[str, str], otherwise: Failure = Failure.REFUSED
) -> ProviderError:
    """For an error response, or an error inside a 200. `body` must be free of the key."""
    message, code = _message_and_code(body)
    if status == 200 and 400 <= code < 600:
        status = code
    failure = _classify(provider, status, code, body) or (Failure.REFUSED if code else otherwise)
    wait = _wait(headers, body)
    error = failure.of(provider, message if status == 200 else f"HTTP {status}, {message}".rstrip(", "), wait)
    if error.trouble is Trouble.BUSY and (headers.get("x-should-retry") == "false" or wait > LONGEST_WAIT):
        error.trouble = Trouble.OTHER
    return error


def _classify(provider: Provider, status: int, code: int, body: str) -> Failure | None:
    own = _CODES.get(provider.id, {})
    if failure := own.get(code) or own.get(status):
        return failure
    if status == 429 and Quirk.QUOTA_MEANS_RATE in provider.preset.quirks:
        return Failure.RATE
    for failure, phrases in _PHRASES.items():
        if re.search(phrases, body, re.IGNORECASE) and (status != 429 or failure is Failure.QUOTA):
            return failure
    if status in (200, 400, 404, 415, 422, 500) and _MEDIA.search(body):
        return Failure.MEDIA
    if code == 2013:  # MiniMax's word for bad parameters, under any status
        return Failure.REFUSED
    if status >= 500 or (status == 200 and _TRANSIENT.search(body)):
        return Failure.OVERLOAD
    return Failure.REDIRECT if 300 <= status < 400 else _STATUSES.get(status)


def _message_and_code(body: str) -> tuple[str, int]:
    try:
        error: Any = json.loads(body)
    except (ValueError, RecursionError):
        return body, 0
    error = error[0] if error and isinstance(error, list) else error
    for wrapper in ("response", "error", "base_resp"):
        if isinstance(error, dict) and error.get(wrapper):
            error = error[wrapper]
    if not isinstance(error, dict):
        return str(error), 0
    message = str(error.get("message") or error.get("status_msg") or body)
    # MiniMax may give its code only at the end of the message, in brackets.
    code = re.fullmatch(r"(\d{3,4})", str(error.get("code") or error.get("status_code")))
    code = code or re.search(r"\((\d{4})\)$", message)
    return message, int(code[1]) if code else 0


def _wait(headers: Mapping[str, str], body: str) -> float:
    after = headers.get("retry-after", "")
    delay = re.search(r'"retryDelay":\s*"([^"]*)s"', body)
    for text, unit in ((headers.get("retry-after-ms", ""), 0.001), (after, 1), (delay[1] if delay else "", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", text):
            return float(text) * unit
    with suppress(ValueError):
        return max(parsedate_to_datetime(after).timestamp() - time.time(), 0)
    return DEFAULT_WAIT
