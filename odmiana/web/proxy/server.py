"""Starting the proxy, and serving its health and metrics pages."""

import ssl
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from odmiana.plugin.rewriting.rewriter import Rewriter
from odmiana.web.listening import forever, open_port, run_until_stopped, tls_context
from odmiana.web.proxy.languages import IndexRewriters
from odmiana.web.proxy.metrics import Metrics
from odmiana.web.proxy.recording import Recorder
from odmiana.web.proxy.relay import Relay, log
from odmiana.web.proxy.upstream import Upstream


def proxy(
    upstream: str | Sequence[str],
    lang: str | Path | Rewriter = "pl",
    *,
    host: str = "127.0.0.1",
    port: int = 9280,
    shadow: bool = False,
    rerank: bool = True,
    index_langs: Mapping[str, str | Path | Rewriter] | None = None,
    tls_cert: str | Path | None = None,
    tls_key: str | Path | None = None,
    record: str | Path | None = None,
) -> None:
    """Serve until interrupted. In place of a language, `lang` may be a `Rewriter` with options of its own.

    `upstream` is a URL, or those of several nodes of one cluster.
    `index_langs` gives other languages by an index's name or pattern, as in `{"zpravy-*": "cs"}`.
    With `tls_cert` and `tls_key`, which are PEM files, callers use HTTPS.
    """
    tls, index_langs = tls_context(tls_cert, tls_key), index_langs or {}
    rewriters = {own: own if isinstance(own, Rewriter) else Rewriter(own) for own in {lang, *index_langs.values()}}
    rewriter, by_index = rewriters[lang], {pattern: rewriters[own] for pattern, own in index_langs.items()}
    for each in rewriters.values():
        each.warm_up()

    async def serve() -> None:
        async with listening(
            upstream,
            rewriter,
            host=host,
            port=port,
            shadow=shadow,
            rerank=rerank,
            record=record,
            by_index=by_index,
            tls=tls,
            signals=True,
        ):
            await forever()

    run_until_stopped(serve())


@asynccontextmanager
async def listening(
    urls: str | Sequence[str],
    rewriter: Rewriter,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    shadow: bool = False,
    rerank: bool = True,
    record: str | Path | None = None,
    by_index: Mapping[str, Rewriter] | None = None,
    tls: ssl.SSLContext | None = None,
    signals: bool = False,
) -> AsyncIterator[int]:
    """Run the proxy inside an event loop that is already running, and yield its port."""
    recorder = Recorder(record) if record else None
    upstream, metrics = Upstream([urls] if isinstance(urls, str) else urls), Metrics()
    rewriters = IndexRewriters(rewriter, by_index or {})

    async def health(_: web.Request) -> web.Response:
        is_up = await upstream.count_up() > 0
        return web.json_response({"status": "ok" if is_up else "upstream down"}, status=200 if is_up else 503)

    async def measures(_: web.Request) -> web.Response:
        return web.Response(body=metrics.text(), headers={"content-type": "text/plain; version=0.0.4; charset=utf-8"})

    app = web.Application()
    app.router.add_get("/_odmiana/health", health)
    app.router.add_get("/_odmiana/metrics", measures)
    app.router.add_route(
        "*",
        r"/{path:[\s\S]*}",
        Relay(upstream, rewriters, metrics, shadow=shadow, rerank=rerank, recorder=recorder).handle,
    )
    await upstream.open()
    try:
        # When a caller hangs up, so does the proxy, and the upstream then cancels the search.
        async with open_port(app, host, port, log=log, signals=signals, cancel_on_hang_up=True, tls=tls) as port:
            role = "shadowing" if shadow else "listening"
            log.info("%s on %s://%s:%d for %s", role, "https" if tls else "http", host, port, upstream.location)
            yield port
    finally:
        await upstream.close()
