"""A Business Central on loopback, and an identity provider that answers in place of Microsoft Entra ID."""

import base64
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import httpx

SECRET = "s3cret-access-key"
BASIC = "Basic " + base64.b64encode(f"ANN:{SECRET}".encode()).decode()
COMPANY = "O'Hara & Sons"


def metadata(enums=None, **sets):
    """Each set is `name:Type name:Type ...`, with a star before the properties of its key."""
    parts = []
    for name, declared in sets.items():
        pairs = [each.partition(":")[::2] for each in declared.split()]
        key = "".join(f'<PropertyRef Name="{each[1:]}"/>' for each, _ in pairs if each[0] == "*")
        typed = ((each.lstrip("*"), type if "." in type else f"Edm.{type or 'String'}") for each, type in pairs)
        properties = "".join(f'<Property Name="{each}" Type="{type}"/>' for each, type in typed)
        parts.append(f'<EntityType Name="{name}_"><Key>{key}</Key>{properties}</EntityType>')
        parts.append(f'<EntityContainer><EntitySet Name="{name}" EntityType="NAV.{name}_"/></EntityContainer>')
    for name, members in (enums or {}).items():
        listed = "".join(f'<Member Name="{member}" Value="{value}"/>' for member, value in members.items())
        parts.append(f'<EnumType Name="{name}">{listed}</EnumType>')
    return f'<Edmx><Schema xmlns="http://docs.oasis-open.org/odata/ns/edm">{"".join(parts)}</Schema></Edmx>'


class BusinessCentral:
    """Serves `rows` by entity set, two to a page. `interruptions` answer the next requests for rows instead."""

    def __init__(self):
        self.metadata, self.rows, self.interruptions, self.requests = {}, {}, [], []
        self.accepted = {BASIC}
        self.companies = [{"id": "c-1", "name": COMPANY}]
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.central = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/BC"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, address, headers):
        url = urlsplit(address)
        path, query = unquote(url.path).removeprefix("/BC/"), parse_qs(url.query)
        self.requests.append((path, query, headers))
        if headers["Authorization"] not in self.accepted:
            return 401, {}, {"error": {"message": f"Rejected {headers['Authorization']}."}}
        if path.endswith("/$metadata"):
            return 200, {}, self.metadata[path.removesuffix("/$metadata")]
        if path in ("api/v2.0/companies", "ODataV4/Company"):
            return 200, {}, {"value": self.companies}
        if self.interruptions:
            return self.interruptions.pop(0)()
        found = re.search(r"/(?:companies\(c-1\)|Company\('O''Hara & Sons'\))/(\w+)$", path)
        return self._page(url, found[1], int(query.get("$skiptoken", [0])[0])) if found else (404, {}, "")

    def _page(self, url, name, start):
        rows = self.rows.get(name, [])
        link = f"{self.origin}{url.path}?{re.sub('&.skiptoken=.*', '', url.query)}&$skiptoken={start + 2}"
        return 200, {}, {"value": rows[start : start + 2]} | ({"@odata.nextLink": link} if rows[start + 2 :] else {})


class _Handler(BaseHTTPRequestHandler):
    """Any method but GET is answered with 501."""

    def do_GET(self):
        status, headers, body = self.server.central.answer(self.path, self.headers)
        # A text between # signs stands for a number with more digits than a float has.
        content = (body if isinstance(body, str) else re.sub(r'"#(.*?)#"', r"\1", json.dumps(body))).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class IdentityProvider:
    """A transport for every address that is not on loopback, so that no request leaves the machine."""

    def __init__(self, central):
        self._central = central
        self.grants = []

    def client(self):
        return httpx.Client(
            transport=httpx.MockTransport(self._answer), mounts={self._central.origin: httpx.HTTPTransport()}
        )

    def _answer(self, request):
        base = f"https://{request.url.host}/{request.url.path.split('/')[1]}"
        if request.url.path.endswith("openid-configuration"):
            names = {"authorization_endpoint": "authorize", "token_endpoint": "token", "issuer": "v2.0"}
            names["device_authorization_endpoint"] = "devicecode"
            return httpx.Response(200, json={key: f"{base}/{name}" for key, name in names.items()})
        if request.url.path.endswith("devicecode"):
            flow = {"user_code": "AB-12", "device_code": "d", "verification_uri": "https://sign-in.test"}
            return httpx.Response(200, json={**flow, "expires_in": 60, "interval": 0})
        if request.url.path.endswith("/token"):
            return self._token({key: value for key, (value,) in parse_qs(request.content.decode()).items()})
        return httpx.Response(200, json={"metadata": []})

    def _token(self, form):
        if form.get("client_secret", SECRET) != SECRET:
            complaint = f"AADSTS7000215: {form['client_secret']} is invalid."
            return httpx.Response(401, json={"error": "invalid_client", "error_description": complaint})
        self.grants.append(form["grant_type"].rpartition(":")[2])
        token = {"access_token": f"token-{len(self.grants)}", "token_type": "Bearer", "expires_in": 3600}
        self._central.accepted = {f"Bearer {token['access_token']}"}
        user = {"scope": "https://api.businesscentral.dynamics.com/.default", "refresh_token": "r"}
        user |= {"client_info": base64.urlsafe_b64encode(b'{"uid":"u","utid":"t"}').decode()}
        return httpx.Response(200, json=token if "client_secret" in form else token | user)
