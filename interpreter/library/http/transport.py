"""The only place where AL reaches the network. httpx is slow to import, so each function that needs it does so."""

import time
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from interpreter.library.http.messages import (
    Client,
    Content,
    Cookie,
    Header,
    Headers,
    Request,
    Response,
    is_about_content,
)
from sqlengine.errors import DataError
from sqlengine.values import dates

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

MAX_REDIRECTS = 20
MAX_BODY = 150 * 2**20  # as in Business Central online

_WORKED_OUT = ("content-length", "transfer-encoding")


class BlockedError(DataError):
    """The Host did not allow a request."""


def exchange(client: Client, request: Request, allows: Callable[[str], bool]) -> Response:
    """Errors name the host at most, since the rest of an address may be secret."""
    import httpx

    deadline = time.monotonic() + client.timeout / 1000
    jar = client.cookies if client.keeps_cookies else None
    try:
        with httpx.Client(verify=client.validates_certificates and _system_trust(), cookies=jar) as connection:
            outgoing = _built(connection, client, request)
            secrets = {header.name for header in _headers(client, request) if header.secret}
            for _ in range(MAX_REDIRECTS + 1):
                _ask(allows, outgoing.url)
                answer, body = _sent(connection, outgoing, deadline)
                client.cookies = connection.cookies
                if answer.next_request is None or _is_downgrade(outgoing.url, answer.next_request.url):
                    return _response(answer, body)
                outgoing = _redirected(outgoing, answer.next_request, secrets)
    except (httpx.InvalidURL, UnicodeError):
        raise DataError("The request has an invalid address, or a header that cannot be encoded.") from None
    raise DataError(f"The request was redirected more than {MAX_REDIRECTS} times.")


@cache
def _system_trust() -> "SSLContext":
    import ssl

    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _headers(client: Client, request: Request) -> list[Header]:
    defaults = [header for header in client.headers.entries if not request.headers.named(header.name)]
    has_body = request.content.body or request.method.upper() in ("POST", "PUT", "PATCH")
    headers = [*defaults, *request.headers.entries, *(request.content.headers.entries if has_body else ())]
    if request.cookies:
        headers.append(Header("Cookie", "; ".join(f"{each.name}={each.value}" for each in request.cookies.values())))
    return [header for header in headers if header.name.lower() not in _WORKED_OUT]


def _built(connection: "httpx.Client", client: Client, request: Request) -> "httpx.Request":
    import httpx

    if not (request.method.isascii() and request.method.isalpha()):
        raise DataError(f"'{request.method}' is not an HTTP method.")
    address = httpx.URL(client.base_address).join(request.address)
    headers = [(header.name, header.value.strip()) for header in _headers(client, request)]
    return connection.build_request(request.method, address, headers=headers, content=request.content.body)


def _ask(allows: Callable[[str], bool], address: "httpx.URL") -> None:
    if address.scheme not in ("http", "https") or not address.host:
        raise DataError("An invalid request URI was provided: it must start with https:// or http://.")
    # In ASCII, so that a name in look-alike letters cannot pass for an allowed one.
    host = address.raw_host.decode("ascii")
    if not allows(host):
        raise BlockedError(f"The request was blocked: HTTP to {host} has not been allowed.")


def _sent(connection: "httpx.Client", outgoing: "httpx.Request", deadline: float) -> tuple["httpx.Response", bytes]:
    import httpx

    host, body = outgoing.url.host, bytearray()
    outgoing.extensions["timeout"] = httpx.Timeout(max(deadline - time.monotonic(), 0.001)).as_dict()
    try:
        answer = connection.send(outgoing, stream=True)
        for chunk in answer.iter_bytes():
            body += chunk
            if len(body) > MAX_BODY:
                raise DataError(f"The response from {host} is larger than {MAX_BODY >> 20} MB.")
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("")
    except httpx.TimeoutException:
        raise DataError(f"The request to {host} timed out.") from None
    except httpx.HTTPError as error:
        raise DataError(f"The request to {host} failed: {error}") from None
    return answer, bytes(body)


def _is_downgrade(old: "httpx.URL", new: "httpx.URL") -> bool:
    return old.scheme == "https" and new.scheme == "http"


def _redirected(old: "httpx.Request", new: "httpx.Request", secrets: set[str]) -> "httpx.Request":
    """httpx keeps Authorization from another server; this keeps every secret header from it."""
    if old.url.netloc != new.url.netloc:
        for name in secrets:
            new.headers.pop(name, None)
    return new


def _response(answer: "httpx.Response", body: bytes) -> Response:
    headers = [Header(name.decode("latin-1"), value.decode("latin-1")) for name, value in answer.headers.raw]
    content = Content(body, Headers([header for header in headers if is_about_content(header.name)], True))
    others = Headers([header for header in headers if not is_about_content(header.name)])
    cookies = {
        each.name: Cookie(
            each.name,
            each.value or "",
            each.domain,
            each.path,
            each.expires * 1000 + dates.UNIX_EPOCH if each.expires else 0,
            each.has_nonstandard_attr("HttpOnly"),
            each.secure,
        )
        for each in answer.cookies.jar
    }
    return Response(answer.status_code, answer.reason_phrase, content, others, cookies)
