"""What the search page answers to a request, whichever server carried it."""

import asyncio
import logging
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from odmiana.errors import InputError, MissingIndexError, OdmianaError
from odmiana.index import Index
from odmiana.web.search import api, guard
from odmiana.web.search.openapi import describe
from odmiana.web.search.parameters import read_parameters

AT_ONCE = 8
"""Searches that run side by side. More would not be faster, and each needs a connection with a cache of its own."""

_STATIC = Path(__file__).with_name("static")
# The system's own table is not used: Windows may call scripts plain text, which browsers then refuse to run.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_log = logging.getLogger(__name__)


class HttpReply(msgspec.Struct, frozen=True):
    """A whole response, ready for a server to send."""

    body: bytes
    status: int = 200
    media_type: str = "application/json"

    @property
    def headers(self) -> dict[str, str]:
        allowed = {"Allow": "GET, HEAD"} if self.status == 405 else {}
        return {"Content-Type": self.media_type} | allowed | guard.HEADERS


class Site:
    """The page's files and the JSON API over one index. An error is answered as one line of JSON."""

    def __init__(self, index: Index, allow_hosts: Iterable[str]) -> None:
        self._index, self._hosts = index, guard.AllowedHosts(allow_hosts)
        self._fixed = {
            f"/{file.relative_to(_STATIC).as_posix()}": HttpReply(file.read_bytes(), 200, _MEDIA_TYPES[file.suffix])
            for file in _STATIC.rglob("*")
            if file.suffix in _MEDIA_TYPES
        }
        self._fixed["/"] = self._fixed["/index.html"]
        self._fixed["/api/openapi.json"] = HttpReply(msgspec.json.encode(describe(api.ROUTES)))
        # The health check has a thread of its own, so that it never waits behind searches.
        self._search_threads, self._health_thread = ThreadPoolExecutor(AT_ONCE), ThreadPoolExecutor(1)

    async def answer(self, method: str, host: str, path: str, query: str) -> HttpReply:
        """`host` is the Host header. `path` is decoded, and `query` is still percent-encoded."""
        if host not in self._hosts:
            return _failure(421, "this host name is not allowed: name it with --allow-host")
        if method not in ("GET", "HEAD"):
            return _failure(405, "method not allowed")
        if route := api.ROUTES.get(path):
            threads = self._health_thread if route.answer is api.health else self._search_threads
            return await asyncio.get_running_loop().run_in_executor(threads, self._call, route, query)
        return self._fixed.get(path) or _failure(404, "not found")

    def close(self) -> None:
        """Let the running searches finish, and drop those that wait."""
        for threads in (self._search_threads, self._health_thread):
            threads.shutdown(cancel_futures=True)

    def _call(self, route: api.ApiRoute, query: str) -> HttpReply:
        try:
            return HttpReply(msgspec.json.encode(route.answer(self._index, read_parameters(query, route.parameters))))
        except InputError as error:
            return _failure(400, str(error))
        except MissingIndexError:
            return _failure(503, "there is no index yet")
        except OdmianaError as error:
            # Paths and addresses are for the operator, not for visitors.
            _log.error("%s", error)
            return _failure(503, "the index cannot be read: the server's log has the cause")
        except Exception:
            _log.exception("a request failed")
            return _failure(500, "the request failed: the server's log has the cause")


def _failure(status: int, message: str) -> HttpReply:
    return HttpReply(msgspec.json.encode(api.Failure(message)), status)
