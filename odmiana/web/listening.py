"""Opening a port, which the search page and the proxy do in the same way."""

import asyncio
import logging
import os
import ssl
import sys
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from aiohttp import web

from odmiana.errors import InputError

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

LONGEST_LINE = 1 << 16
"""The most bytes in a request's first line, or in one of its headers."""


def tls_context(certificate: str | Path | None, key: str | Path | None) -> ssl.SSLContext | None:
    """What a port needs to speak HTTPS, or None without a certificate. The key may be in the certificate's file."""
    if certificate is None:
        if key is not None:
            raise InputError("a TLS key needs its certificate")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # Without a password, OpenSSL would wait for one at the terminal.
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        cause = (
            "expected a PEM certificate and its own unencrypted key"
            if isinstance(error, ssl.SSLError)
            else error.strerror
        )
        raise InputError(f"cannot serve TLS with {certificate} and {key or 'no key file'}: {cause}") from error
    return context


@asynccontextmanager
async def open_port(
    app: web.Application,
    host: str,
    port: int,
    *,
    log: logging.Logger,
    signals: bool,
    cancel_on_hang_up: bool = False,
    tls: ssl.SSLContext | None = None,
) -> AsyncIterator[int]:
    """Serve `app` while the block runs, and yield the port. With `signals`, SIGINT and SIGTERM stop the event loop."""
    if not host:
        raise InputError("the host is empty: give an address, such as 127.0.0.1")
    http_log = log.getChild("http")
    http_log.addFilter(_without_details)
    runner = web.AppRunner(
        app,
        handle_signals=signals and threading.current_thread() is threading.main_thread(),
        access_log=None,
        logger=http_log,
        auto_decompress=False,
        handler_cancellation=cancel_on_hang_up,
        max_line_size=LONGEST_LINE,
        max_field_size=LONGEST_LINE,
    )
    await runner.setup()
    try:
        try:
            if not 0 <= port <= 65535:
                raise InputError(f"cannot listen on {host}:{port}: a port is a number from 0 to 65535")
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
        except (OSError, ValueError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else "no such address"
            raise InputError(f"cannot listen on {host}:{port}: {cause}") from error
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


def run_until_stopped(server: Coroutine[Any, Any, None]) -> None:
    """Run a server in a new event loop. Being stopped by a signal is its normal end."""
    with suppress(KeyboardInterrupt, web.GracefulExit):
        run(server)


async def forever() -> None:
    """Wait until the event loop is stopped."""
    await asyncio.Event().wait()


def _without_details(record: logging.LogRecord) -> bool:
    """Keep only an error's type, because the error for a malformed request quotes it with its credentials."""
    if record.exc_info and record.exc_info[0]:
        record.msg, record.args, record.exc_info = f"a request failed: {record.exc_info[0].__name__}", (), None
    return True
