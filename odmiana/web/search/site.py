"""What the search page answers to a request, whichever server carried it."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import msgspec

from odmiana.index import Index
from odmiana.web.search import api, guard
from odmiana.web.search.failures import Failure, failure_of
from odmiana.web.search.openapi import describe
from odmiana.web.search.parameters import read_parameters

AT_ONCE = 8
"""Searches that run side by side. More would not be faster, and each needs a connection with a cache of its own."""
LINES_AT_ONCE = 200

_STATIC = Path(__file__).with_name("static")
# The system's own table is not used: Windows may call scripts plain text, which browsers then refuse to run.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class HttpReply(msgspec.Struct, frozen=True):
    """A response, ready for a server to send."""

    body: bytes
    status: int = 200
    media_type: str = "application/json"
    file_name: str = ""
    rest: AsyncIterator[bytes] | None = None
    """What follows the body of a download. If it raises, the server must break the connection off."""

    @property
    def headers(self) -> dict[str, str]:
        allowed = {"Allow": "GET, HEAD"} if self.status == 405 else {}
        saved = {"Content-Disposition": f'attachment; filename="{self.file_name}"'} if self.file_name else {}
        return {"Content-Type": self.media_type} | saved | allowed | guard.HEADERS


class Site:
    """The page's files and the JSON API over one index. An error is answered as one line of JSON."""

    def __init__(self, index: Index, allow_hosts: Iterable[str], show: Iterable[str] = ()) -> None:
        self._archive, self._hosts = api.Archive(index, tuple(dict.fromkeys(show))), guard.AllowedHosts(allow_hosts)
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
            return _failed(Failure("this host name is not allowed: name it with --allow-host", "host_not_allowed"))
        if method not in ("GET", "HEAD"):
            return _failed(Failure("method not allowed", "method_not_allowed"))
        if route := api.ROUTES.get(path):
            threads = self._health_thread if route.answer is api.health else self._search_threads
            return await asyncio.get_running_loop().run_in_executor(threads, self._call, route, query)
        return self._fixed.get(path) or _failed(Failure("not found", "not_found"))

    def close(self) -> None:
        """Let the running searches finish, and drop those that wait."""
        for threads in (self._search_threads, self._health_thread):
            threads.shutdown(cancel_futures=True)

    def _call(self, route: api.ApiRoute, query: str) -> HttpReply:
        try:
            answer = route.answer(self._archive, read_parameters(query, route.parameters))
            if not isinstance(answer, api.Download):
                return HttpReply(msgspec.json.encode(answer))
            return HttpReply(_some(answer.pieces), 200, answer.media_type, answer.file_name, self._rest(answer.pieces))
        except Exception as error:
            return _failed(failure_of(error))

    async def _rest(self, pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
        """No thread is held between the parts, so a slow download keeps no search waiting."""
        while part := await asyncio.get_running_loop().run_in_executor(self._search_threads, _some, pieces):
            yield part


def _some(pieces: Iterator[bytes]) -> bytes:
    return b"".join(islice(pieces, LINES_AT_ONCE))


def _failed(failure: Failure) -> HttpReply:
    return HttpReply(msgspec.json.encode(failure), failure.status)
