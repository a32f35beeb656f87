"""Starting the proxy, and serving its health and metrics pages."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
from aiohttp import web

from odmiana.plugin.rewriting.rewriter import Rewriter
from odmiana.web.listening import forever, open_port, run_until_stopped
from odmiana.web.proxy.metrics import Metrics
from odmiana.web.proxy.recording import Recorder
from odmiana.web.proxy.relay import Relay, log
from odmiana.web.proxy.upstream import Upstream

HEALTH_SECONDS = 3


def proxy(
    upstream: str,
    lang: str | Path | Rewriter = "pl",
    *,
    host: str = "127.0.0.1",
    port: int = 9280,
    shadow: bool = False,
    rerank: bool = True,
    record: str | Path | None = None,
) -> None:
    """Serve until interrupted. In place of a language, `lang` may be a `Rewriter` with options of its own."""
    rewriter = lang if isinstance(lang, Rewriter) else Rewriter(lang)

    rewriter.warm_up()

    async def serve() -> None:
        async with listening(
            upstream, rewriter, host=host, port=port, shadow=shadow, rerank=rerank, record=record, signals=True
        ):
            # The caches hold many objects and no cycles, and each collection would walk them while searches wait.
            gc.freeze()
            gc.set_threshold(50_000)
            await forever()

    run_until_stopped(serve())


@asynccontextmanager
async def listening(
    url: str,
    rewriter: Rewriter,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    shadow: bool = False,
    rerank: bool = True,
    record: str | Path | None = None,
    signals: bool = False,
) -> AsyncIterator[int]:
    """Run the proxy inside an event loop that is already running, and yield its port."""
    recorder = Recorder(record) if record else None
    upstream, metrics = Upstream(url), Metrics()

    async def health(_: web.Request) -> web.Response:
        """A refusal counts as up: the proxy has no credentials, so a secured server always refuses it."""
        try:
            async with asyncio.timeout(HEALTH_SECONDS), await upstream.send("HEAD", "/", [], None) as reply:
                is_up = reply.status < 500
        except (aiohttp.ClientError, TimeoutError):
            is_up = False
        return web.json_response({"status": "ok" if is_up else "upstream down"}, status=200 if is_up else 503)

    async def measures(_: web.Request) -> web.Response:
        return web.Response(body=metrics.text(), headers={"content-type": "text/plain; version=0.0.4; charset=utf-8"})

    app = web.Application()
    app.router.add_get("/_odmiana/health", health)
    app.router.add_get("/_odmiana/metrics", measures)
    app.router.add_route(
        "*",
        r"/{path:[\s\S]*}",
        Relay(upstream, rewriter, metrics, shadow=shadow, rerank=rerank, recorder=recorder).handle,
    )
    await upstream.open()
    try:
        # When a caller hangs up, so does the proxy, and the upstream then cancels the search.
        async with open_port(app, host, port, log=log, signals=signals, cancel_on_hang_up=True) as port:
            role = "shadowing" if shadow else "listening"
            log.info("%s on http://%s:%d for %s", role, host, port, upstream.location)
            yield port
    finally:
        await upstream.close()
