"""What every request must pass, and what every response carries."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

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


class AllowedHosts:
    """The Host headers that are answered. A hostile page could point any other name, its own, at this server.

    >>> "localhost:8000" in AllowedHosts([]), "example.org" in AllowedHosts([])
    (True, False)
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {"localhost", *map(_host_name, names)} - {""}

    def __contains__(self, header: str) -> bool:
        host = _host_name(header)
        try:
            ip_address(host)  # An address is safe, since no DNS answer can change where it leads.
        except ValueError:
            return host in self._names
        return True


def _host_name(header: str) -> str:
    match = _HOST.fullmatch(header)
    return (match[1] or match[2]).lower().removesuffix(".") if match else ""
