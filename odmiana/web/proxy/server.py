"""Listening, and the proxy's own two pages."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp
from aiohttp import web

from odmiana.errors import InputError
from odmiana.plugin.rewriting.rewriter import Rewriter
from odmiana.web.proxy.metrics import Metrics
from odmiana.web.proxy.relay import Relay, log
from odmiana.web.proxy.upstream import Upstream

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

HEALTH_SECONDS = 3
LONGEST_HEADER = 1 << 15


def proxy(
    upstream: str,
    lang: str | Path | Rewriter = "pl",
    *,
    host: str = "127.0.0.1",
    port: int = 9280,
    shadow: bool = False,
    rerank: bool = True,
) -> None:
    """Serve until interrupted. In place of a language, `lang` may be a `Rewriter` with options of its own."""
    rewriter = lang if isinstance(lang, Rewriter) else Rewriter(lang)

    rewriter.warm_up()

    async def serve() -> None:
        async with listening(upstream, rewriter, host=host, port=port, shadow=shadow, rerank=rerank, signals=True):
            # The caches hold many objects and no cycles, and each collection would walk them while searches wait.
            gc.freeze()
            gc.set_threshold(50_000)
            await asyncio.Event().wait()

    with suppress(KeyboardInterrupt, web.GracefulExit):
        run(serve())


@asynccontextmanager
async def listening(
    url: str,
    rewriter: Rewriter,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    shadow: bool = False,
    rerank: bool = True,
    signals: bool = False,
) -> AsyncIterator[int]:
    """The proxy inside a running event loop. Yields its port."""
    upstream, metrics = Upstream(url), Metrics()

    async def health(_: web.Request) -> web.Response:
        """Any answer will do: with no credentials, a refusal is all that a secured server gives."""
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
        "*", r"/{path:[\s\S]*}", Relay(upstream, rewriter, metrics, shadow=shadow, rerank=rerank).handle
    )
    runner = web.AppRunner(
        app,
        handle_signals=signals,
        access_log=None,
        logger=_http_log(),
        auto_decompress=False,
        handler_cancellation=True,  # the server cancels a search whose connection closes
        max_line_size=LONGEST_HEADER,
        max_field_size=LONGEST_HEADER,
    )
    await upstream.open()
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
            raise InputError(f"cannot listen on {host}:{port}: {cause}") from error
        port = runner.addresses[0][1]
        log.info("%s http://%s:%d for %s", "shadowing on" if shadow else "listening on", host, port, upstream.location)
        yield port
    finally:
        await runner.cleanup()
        await upstream.close()


def _http_log() -> logging.Logger:
    logger = log.getChild("http")
    logger.addFilter(_without_details)
    return logger


def _without_details(record: logging.LogRecord) -> bool:
    """The error for a malformed request quotes it, credentials and all."""
    if record.exc_info and record.exc_info[0]:
        record.msg, record.args, record.exc_info = f"a request failed: {record.exc_info[0].__name__}", (), None
    return True
