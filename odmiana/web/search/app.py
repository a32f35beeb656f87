"""The search page as an ASGI application, for a server or a framework of the user's choice."""

from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from typing import Any

from odmiana.index import Index
from odmiana.web.search.site import Site

AsgiMessage = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[AsgiMessage]]
Send = Callable[[AsgiMessage], Awaitable[None]]


def create_app(
    index: Index, *, allow_hosts: Iterable[str] = (), show: Iterable[str] = ()
) -> Callable[[AsgiMessage, Receive, Send], Awaitable[None]]:
    """A read-only ASGI application. It answers to IP addresses, `localhost` and the names in `allow_hosts`.

    `show` names the only fields that visitors may see and filter by.
    """
    site = Site(index, allow_hosts, show)

    async def app(scope: AsgiMessage, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await _answer(site, scope, send)
        elif scope["type"] == "lifespan":
            for stage in ("startup", "shutdown"):
                await receive()
                await send({"type": f"lifespan.{stage}.complete"})
        else:
            await send({"type": "websocket.close"})

    return app


async def _answer(site: Site, scope: AsgiMessage, send: Send) -> None:
    host = dict(scope["headers"]).get(b"host", b"").decode("latin-1")
    # When a framework mounts the application, the path begins with the mount point.
    path, mount = scope["path"], scope.get("root_path", "")
    if f"{path}/".startswith(f"{mount}/"):
        path = path.removeprefix(mount) or "/"
    reply = await site.answer(scope["method"], host, path, scope["query_string"].decode(errors="replace"))
    headers = reply.headers | ({} if reply.rest else {"Content-Length": str(len(reply.body))})
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": reply.status, "headers": encoded})
    body = b"" if scope["method"] == "HEAD" else reply.body
    if body and reply.rest:
        async for part in reply.rest:
            await send({"type": "http.response.body", "body": body, "more_body": True})
            body = part
    await send({"type": "http.response.body", "body": body})
