"""Running the application."""

import os
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress

import uvicorn

from odmiana.errors import InputError, MissingIndexError
from odmiana.index import Index
from odmiana.web.search.app import create_app


def serve(
    index: Index,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_hosts: Iterable[str] = (),
    allow_missing: bool = False,
    on_start: Callable[[str], None] | None = None,
) -> None:
    """Serve the search page and its API until interrupted. `on_start` gets the page's address."""
    with suppress(*[MissingIndexError] * allow_missing):
        # A bad target fails here, and the first visitor does not wait for the language to load.
        index.search("Odmiana", size=1)
    config = uvicorn.Config(
        create_app(index, allow_hosts=[host, *allow_hosts]), log_level="warning", server_header=False, ws="none"
    )
    with _listen(host, port) as listener, suppress(KeyboardInterrupt):
        if on_start:
            on_start(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    if not host:
        raise InputError("the host is empty: give an address, such as 127.0.0.1")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number).lower() if number > 0 else "no such address"
        raise InputError(f"cannot listen on {host} port {port}: {cause}") from error
    # Connections inherit this. Without it, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
