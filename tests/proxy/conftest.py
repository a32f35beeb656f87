import asyncio
import threading
from contextlib import AsyncExitStack, contextmanager

import pytest

import odmiana
from odmiana.web.proxy.server import listening
from tests.rewriting.site import site_index


@contextmanager
def running(upstream, rewriter=None, **options):
    """Yields the URL of a proxy in a thread of its own."""
    loop, stack = asyncio.new_event_loop(), AsyncExitStack()
    port = loop.run_until_complete(
        stack.enter_async_context(
            listening(upstream, rewriter or odmiana.Rewriter("pl", surname_alone=True), **options)
        )
    )
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.run_until_complete(stack.aclose())
        loop.close()


@pytest.fixture(scope="module")
def proxy(server_url):
    with running(server_url) as url:
        yield url


@pytest.fixture(scope="module")
def index(server_url):
    with site_index(server_url) as name:
        yield name
