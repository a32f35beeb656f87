"""What every request must pass, and what every response carries."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # A deleted document must not live on in a cache, nor an old script beside a new one.
    "Cache-Control": "no-cache",
}
_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d*)?")


class Guard:
    """Refuses unknown host names, by which a hostile page could point its own domain at this server."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app, self._hosts = app, {"localhost", *map(_host_name, hosts)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and not self._allows(_host_name(Headers(scope=scope).get("host", ""))):
            app = JSONResponse({"error": "this host name is not allowed: name it with --allow-host"}, 421)
        await app(scope, receive, send_with_headers)

    def _allows(self, host: str) -> bool:
        try:
            ip_address(host)  # no DNS is involved, so nothing can be rebound
        except ValueError:
            return host in self._hosts
        return True


def _host_name(header: str) -> str:
    match = _HOST.fullmatch(header)
    return (match[1] or match[2]).lower().removesuffix(".") if match else ""
