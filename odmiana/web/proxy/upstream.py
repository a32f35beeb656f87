"""The one server behind the proxy. It is only ever sent a caller's credentials, and never any of ours."""

import ssl
from collections.abc import AsyncIterator, Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import aiohttp
from yarl import URL

from odmiana.engines.server.address import Address
from odmiana.engines.server.connection import Connection, will_pass
from odmiana.engines.server.senders import DirectSender, ca_file
from odmiana.errors import EngineError, InputError
from odmiana.plugin.rewriting.lookup import Lookup

Headers = list[tuple[str, str]]

CONNECT_SECONDS = 10
MOST_CALLERS = 64

_HOP_BY_HOP = frozenset(
    {"connection", "keep-alive", "proxy-authenticate", "proxy-authorization", "te", "trailer", "transfer-encoding"}
    | {"upgrade", "host", "expect"}
)
# Any other header may be how a gateway or a security plugin knows the caller.
_TRACING = (
    "trace",
    "baggage",
    "elastic-apm-",
    "sentry-trace",
    "x-amzn-trace-id",
    "x-b3-",
    "x-datadog-",
    "x-request-id",
)
_NOT_IDENTITY = ("accept", "content-", "user-agent", "x-elastic-client-meta", "x-opaque-id", *_TRACING)


def end_to_end(headers: Iterable[tuple[str, str]], *, without: Iterable[str] = ()) -> Headers:
    """Keep the headers that a proxy passes on. Those about one connection are dropped, and so are `without`."""
    headers = list(headers)
    listed = (
        name.strip().lower() for key, value in headers if key.lower() == "connection" for name in value.split(",")
    )
    dropped = _HOP_BY_HOP.union(without, listed)
    return [(key, value) for key, value in headers if key.lower() not in dropped]


class Upstream:
    """The server behind the proxy. Call `open` inside the event loop before sending anything."""

    def __init__(self, url: str) -> None:
        self._address = _address(url)
        self.location = self._address.location
        self._sender = DirectSender(self._address, None)
        self._lookups = lru_cache(maxsize=MOST_CALLERS)(self._new_lookup)

    async def open(self) -> None:
        is_secure = self._address.scheme == "https"
        trust = ssl.create_default_context(cafile=ca_file()) if is_secure else True
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=trust),
            # How long an answer may take is for the caller to say, by hanging up.
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_SECONDS),
            # One caller's session cookie must never reach the server in another's request.
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("accept", "accept-encoding", "content-type", "user-agent"),
        )

    async def close(self) -> None:
        await self._session.close()
        self._sender.close()

    async def send(
        self, method: str, target: str, headers: Headers, body: bytes | AsyncIterator[bytes] | None
    ) -> aiohttp.ClientResponse:
        """`target` is a path and a query string, which go on as they were encoded."""
        url = URL(f"{self.location}/{target.removeprefix('/')}", encoded=True)
        return await self._session.request(method, url, headers=headers, data=body, allow_redirects=False)

    def lookup(self, index: str, headers: Headers) -> Lookup:
        """Return this caller's own look-up of names, so that one caller's answers never serve another."""
        identity = ((key.lower(), value) for key, value in headers if not key.lower().startswith(_NOT_IDENTITY))
        return self._lookups(index, tuple(sorted(identity)))

    def _new_lookup(self, index: str, identity: tuple[tuple[str, str], ...]) -> Lookup:
        return Lookup(Connection(_AsCaller(self._sender, dict(identity)), index, self.location))


class _AsCaller:
    """Sends the proxy's own look-ups with the credentials of the caller whose search needs them."""

    def __init__(self, sender: DirectSender, identity: dict[str, str]) -> None:
        self._sender, self._identity = sender, identity

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, Any]:
        status, answer = self._sender.send(method, path, body, self._identity | headers)
        if will_pass(status, None):  # a waiting search cannot afford the connection's back-off
            raise EngineError(f"the upstream answered a look-up with {status}")
        return status, answer

    def close(self) -> None:
        """The connections are shared."""


def _address(url: str) -> Address:
    if "@" in url:
        raise InputError("the upstream's URL must hold no credentials: the proxy forwards each caller's own")
    try:
        parts = urlsplit(url.rstrip("/"))
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and not (parts.query or parts.fragment):
            return Address(parts.scheme, parts.hostname, parts.port or usual_port, parts.path, "", parts.geturl())
    except (ValueError, KeyError):
        pass
    raise InputError("the upstream is given as http://HOST:PORT or https://HOST:PORT")
