"""The search page on a port of its own."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress

from aiohttp import web

from odmiana.errors import MissingIndexError
from odmiana.index import Index
from odmiana.web.listening import forever, open_port, run_until_stopped
from odmiana.web.search.site import Site


def serve(
    index: Index,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_hosts: Iterable[str] = (),
    show: Sequence[str] = (),
    allow_missing: bool = False,
    on_start: Callable[[str], None] | None = None,
) -> None:
    """Serve the search page and its API until interrupted. `on_start` gets the page's address.

    `show` names the only fields that visitors may see and filter by.
    """
    with suppress(*[MissingIndexError] * allow_missing):
        # A bad target fails here, and the first visitor does not wait for the language to load.
        index.search("Odmiana", size=1)
        if not allow_missing:
            index.check_fields(show)
    site = Site(index, [host, *allow_hosts], show)

    async def handle(request: web.Request) -> web.StreamResponse:
        url = request.rel_url
        reply = await site.answer(request.method, request.headers.get("host", ""), url.path, url.raw_query_string)
        # Without a value of ours, aiohttp would name its own version and Python's.
        headers = reply.headers | {"Server": "Odmiana"}
        if reply.rest is None:
            return web.Response(body=reply.body, status=reply.status, headers=headers)
        response = web.StreamResponse(status=reply.status, headers=headers)
        with suppress(ConnectionError):  # The visitor cancelled the download.
            await response.prepare(request)
            if request.method != "HEAD":
                await response.write(reply.body)
                async for part in reply.rest:
                    await response.write(part)
        return response

    async def listen() -> None:
        app = web.Application()
        app.router.add_route("*", r"/{path:[\s\S]*}", handle)
        async with open_port(app, host, port, log=logging.getLogger(__name__), signals=True) as opened:
            if on_start:
                on_start(f"http://{f'[{host}]' if ':' in host else host}:{opened}/")
            await forever()

    with closing(site):
        run_until_stopped(listen())
