"""The cluster behind the proxy. It is only ever sent a caller's credentials, and never any of ours."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import aiohttp
from yarl import URL

from odmiana.engines.server.connection import Connection, will_pass
from odmiana.engines.server.senders import ca_file
from odmiana.errors import EngineError
from odmiana.plugin.rewriting.lookup import Lookup
from odmiana.web.proxy.nodes import Rotation, UpstreamNode, is_repeatable

Headers = list[tuple[str, str]]

CONNECT_SECONDS = 10
HEALTH_SECONDS = 3
WATCH_SECONDS = 5
MOST_CALLERS = 64
_NODE_FAULTS = (502, 503, 504)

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


class AnswerLostError(aiohttp.ClientError):
    """The connection broke after a request may have arrived."""


async def _at_most_once(request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
    """Rename a broken connection's error, on which aiohttp would by itself send a PUT or a DELETE again."""
    try:
        return await send(request)
    except aiohttp.ClientConnectorError:
        raise
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise AnswerLostError from error


class Upstream:
    """The nodes behind the proxy. Call `open` inside the event loop before sending anything."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._rotation = Rotation(urls)
        self._nodes = self._rotation.nodes
        self.location = ",".join(node.address.location for node in self._nodes)
        self.has_path_prefix = any(node.address.path_prefix for node in self._nodes)
        self._lookups = lru_cache(maxsize=MOST_CALLERS)(self._new_lookup)

    async def open(self) -> None:
        is_secure = any(node.address.scheme == "https" for node in self._nodes)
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
        self._watching = asyncio.create_task(self._watch())

    async def close(self) -> None:
        self._watching.cancel()
        await asyncio.wait([self._watching])
        await self._session.close()
        for node in self._nodes:
            node.sender.close()

    async def count_up(self) -> int:
        """Ask every node now, and return how many answer."""
        return sum(await asyncio.gather(*map(self._probe, self._nodes)))

    async def _probe(self, node: UpstreamNode) -> bool:
        """A refusal counts as up: the proxy has no credentials, so a secured server always refuses it."""
        try:
            async with asyncio.timeout(HEALTH_SECONDS), self._session.head(f"{node.address.location}/") as reply:
                node.report(is_up=reply.status < 500)
        except (aiohttp.ClientError, TimeoutError):
            node.report(is_up=False)
        return node.is_up

    async def _watch(self) -> None:
        """Notice a node that is back, and one that takes connections and never answers."""
        while len(self._nodes) > 1:
            await asyncio.sleep(WATCH_SECONDS)
            await self.count_up()

    async def send(
        self, method: str, target: str, headers: Headers, body: bytes | AsyncIterator[bytes] | None
    ) -> aiohttp.ClientResponse:
        """`target` is a path and a query string, which go on as they were encoded.

        Any request goes to the next node if no connection could be made. Once it may have arrived, only a read does.
        """
        may_repeat = is_repeatable(method, target) and not isinstance(body, AsyncIterator)

        async def send_to(node: UpstreamNode) -> aiohttp.ClientResponse:
            url = URL(f"{node.address.location}/{target.removeprefix('/')}", encoded=True)
            once = () if may_repeat else (_at_most_once,)
            return await self._session.request(
                method, url, headers=headers, data=body, allow_redirects=False, middlewares=once
            )

        *others, last = self._rotation.in_turn()
        for node in others:
            try:
                reply = await send_to(node)
            except aiohttp.ClientError as error:
                is_unsent = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
                if not (is_unsent or may_repeat):
                    raise
                node.report(is_up=False)
            else:
                if not (may_repeat and reply.status in _NODE_FAULTS):
                    return reply
                reply.close()
        return await send_to(last)

    def lookup(self, index: str, headers: Headers) -> Lookup:
        """Return this caller's own look-up of names, so that one caller's answers never serve another."""
        identity = ((key.lower(), value) for key, value in headers if not key.lower().startswith(_NOT_IDENTITY))
        return self._lookups(index, tuple(sorted(identity)))

    def _new_lookup(self, index: str, identity: tuple[tuple[str, str], ...]) -> Lookup:
        return Lookup(Connection(_AsCaller(self._rotation, dict(identity)), index, self.location))


class _AsCaller:
    """Sends the proxy's own look-ups with the credentials of the caller whose search needs them."""

    def __init__(self, rotation: Rotation, identity: dict[str, str]) -> None:
        self._rotation, self._identity = rotation, identity

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, Any]:
        for node in self._rotation.in_turn(is_lookup=True)[: None if is_repeatable(method, path) else 1]:
            with suppress(EngineError):
                status, answer = node.sender.send(method, path, body, self._identity | headers)
                if not will_pass(status, None):
                    return status, answer
        # A waiting search cannot afford the connection's back-off.
        raise EngineError("no node of the upstream answered a look-up")

    def close(self) -> None:
        """The connections are shared."""
