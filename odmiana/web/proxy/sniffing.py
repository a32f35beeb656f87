"""Keeps a client that sniffs on the proxy. It asks the cluster for its nodes, and would then talk to them directly."""

import re

import msgspec
from aiohttp import web
from yarl import URL

_NODE_INFO = re.compile(r"/_nodes(?:/(?!stats/|usage/)[^/]+)?/(?:\w+,)*http(?:,\w+)*/?")
_MANAGING_ROLES = frozenset({"master", "cluster_manager", "voting_only"})


def is_sniffing(method: str, path: str) -> bool:
    """Whether a request asks for the nodes' HTTP addresses.

    >>> is_sniffing("GET", "/_nodes/_all/http"), is_sniffing("GET", "/_nodes/stats/http")
    (True, False)
    """
    return method == "GET" and bool(_NODE_INFO.fullmatch(path))


def address_called(request: web.Request) -> str:
    """The proxy's `host:port` as this caller knows it, which holds behind a balancer or a published port too."""
    is_secure = request.secure or request.headers.get("x-forwarded-proto") == "https"
    url = URL.build(scheme="https" if is_secure else "http", authority=request.host)
    return f"{url.host_subcomponent}:{url.port}"


def with_only_the_proxy(answer: bytes, address: str) -> bytes:
    """Turn the cluster's list of nodes into a list of one, at the proxy's address."""
    listing = msgspec.json.decode(answer)
    nodes = {key: node for key, node in listing.get("nodes", {}).items() if "http" in node}
    if not nodes:
        return answer
    # Clients pass over a node that only manages the cluster.
    key = max(sorted(nodes), key=lambda key: not _MANAGING_ROLES.issuperset(nodes[key].get("roles", ())))
    http = nodes[key]["http"] | {"publish_address": address, "bound_address": [address]}
    return msgspec.json.encode(listing | {"nodes": {key: nodes[key] | {"http": http}}})
