"""The nodes of the cluster behind the proxy: which to ask next, and which requests may be sent a second time."""

import logging
import re
from collections.abc import Sequence
from itertools import count
from urllib.parse import urlsplit

from odmiana.engines.server.address import Address
from odmiana.engines.server.senders import DirectSender
from odmiana.errors import InputError

log = logging.getLogger("odmiana.proxy")

_READ_BY_POST = re.compile(r"(?:/[^/]+)?/_(?:search|msearch|count|mget|field_caps)(?:/template)?/?")


def is_repeatable(method: str, target: str) -> bool:
    """Whether a request that may have arrived can be sent again. Repeating a scroll's step would skip a page.

    >>> is_repeatable("POST", "/news/_search?size=1"), is_repeatable("POST", "/news/_doc/_search")
    (True, False)
    """
    path = target.partition("?")[0]
    if method in ("GET", "HEAD"):
        return not path.startswith("/_search/scroll")
    return method == "POST" and bool(_READ_BY_POST.fullmatch(path))


class UpstreamNode:
    """One address of the cluster, and whether it answered when it was last asked."""

    def __init__(self, url: str) -> None:
        self.address = _address(url)
        self.sender = DirectSender(self.address, None)
        self.is_up = True

    def report(self, *, is_up: bool) -> None:
        if is_up != self.is_up:
            log.warning("%s is %s", self.address.location, "up again" if is_up else "down")
        self.is_up = is_up


class Rotation:
    """Lets the nodes take turns."""

    def __init__(self, urls: Sequence[str]) -> None:
        if not urls:
            raise InputError("the proxy needs an upstream")
        self.nodes = [UpstreamNode(url) for url in dict.fromkeys(urls)]
        self._turns = {False: count(), True: count()}

    def in_turn(self, *, is_lookup: bool = False) -> list[UpstreamNode]:
        """Every node, in the order to try them. Those that were down come last, since they may be back."""
        up = [node for node in self.nodes if node.is_up]
        # Look-ups are counted apart, or one before each search would send every search to the same node of two.
        first = next(self._turns[is_lookup]) % (len(up) or 1)
        return [*up[first:], *up[:first], *(node for node in self.nodes if node not in up)]


def _address(url: str) -> Address:
    if "@" in url:
        raise InputError("the upstream's URL must hold no credentials: the proxy forwards each caller's own")
    try:
        parts = urlsplit(url.rstrip("/"))
        usual_port = {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and not (parts.query or parts.fragment):
            return Address(parts.scheme, parts.hostname, parts.port or usual_port, parts.path, "", parts.geturl())
    except (ValueError, KeyError):
        pass
    raise InputError("the upstream is given as http://HOST:PORT or https://HOST:PORT")
