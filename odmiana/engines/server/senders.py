"""The two ways to reach a server: through our own connection, or through the application's client."""

import inspect
import os
import ssl
from typing import Any, Protocol

import elastic_transport
import msgspec
from elastic_transport import HttpHeaders, NodeConfig, Urllib3HttpNode

from odmiana.engines.server.address import Address
from odmiana.errors import EngineError, InputError

TIMEOUT_SECONDS = 120.0
CONNECTIONS = 32


def _exact_number(written: str) -> float | msgspec.Raw:
    """Decode a number as a float only if it would be written back unchanged. Otherwise keep its text."""
    number = float(written)
    is_plain = number == 0 or 1e-3 <= abs(number) < 1e7
    return number if is_plain and repr(number) == written else msgspec.Raw(written.encode())


_DECODER = msgspec.json.Decoder()
# Whole documents may be written back, so their numbers must not be rounded.
_EXACT_DECODER = msgspec.json.Decoder(float_hook=_exact_number)


class Sender(Protocol):
    """Carries one HTTP request to a server."""

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, Any]:
        """Return the status and the parsed answer. This raises only if no answer comes."""

    def close(self) -> None: ...


class DirectSender:
    """Sends plain JSON through elastic-transport, since the official client refuses to talk to OpenSearch."""

    def __init__(self, address: Address, authorization: str | None) -> None:
        self._location = address.location
        config = NodeConfig(
            address.scheme,
            address.host,
            address.port,
            path_prefix=address.path_prefix,
            headers={"authorization": authorization} if authorization else {},
            connections_per_node=CONNECTIONS,
            request_timeout=TIMEOUT_SECONDS,
            ca_certs=ca_file() if address.scheme == "https" else None,
        )
        self._node = Urllib3HttpNode(config)

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, Any]:
        try:
            meta, answer = self._node.perform_request(method, path, body, HttpHeaders(headers))
        except elastic_transport.TransportError as error:
            raise EngineError(f"cannot reach {self._location}: {_cause(error)}") from error
        try:
            return meta.status, (_EXACT_DECODER if path.endswith("/_mget") else _DECODER).decode(answer)
        except ValueError:  # such as a proxy's error page
            return meta.status, None

    def close(self) -> None:
        self._node.close()


def ca_file() -> str | None:
    """The file of trusted certificates that `ODMIANA_CA_FILE` names, if it is set. An unusable file raises."""
    path = os.environ.get("ODMIANA_CA_FILE") or None
    if path:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
        except OSError as error:
            raise InputError(f"ODMIANA_CA_FILE: {path} is not a readable file of PEM certificates") from error
    return path


def _cause(error: elastic_transport.TransportError) -> str:
    if isinstance(error, elastic_transport.ConnectionTimeout):
        return "it did not answer in time"
    if isinstance(error, elastic_transport.TlsError):
        if "CERTIFICATE_VERIFY_FAILED" in error.message or "doesn't match" in error.message:
            return "its certificate is not trusted for this host (set ODMIANA_CA_FILE to its authority's)"
        return "the TLS handshake failed (does the server use http://?)"
    if "RemoteDisconnected" in error.message or "ConnectionResetError" in error.message:
        return "it closed the connection (does the server use https://?)"
    # The system's own words, such as "Connection refused", follow urllib3's.
    return str(error.message).rpartition("] ")[2].rstrip(")\"'")


class ClientSender:
    """Sends through an `elasticsearch` or `opensearch-py` client, with its own credentials, nodes and time-outs."""

    def __init__(self, client: Any, location: str) -> None:
        transport_request = getattr(getattr(client, "transport", None), "perform_request", None)
        if transport_request is None or inspect.iscoroutinefunction(transport_request):
            raise InputError("client must be a synchronous Elasticsearch or OpenSearch client")
        # Elasticsearch keeps the credentials in the client, and OpenSearch below its transport.
        self._request = getattr(client, "perform_request", transport_request)
        self._location = location

    def send(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, Any]:
        try:
            answer = self._request(method, path, body=body, headers=headers)
        except Exception as error:  # the two libraries share no base class, and we import neither
            status = getattr(error, "status_code", None)
            if isinstance(status, int) and status >= 300:
                return status, error.body if hasattr(error, "body") else getattr(error, "info", None)
            raise EngineError(f"the client cannot reach {self._location}: {type(error).__name__}") from error
        return 200, getattr(answer, "body", answer)

    def close(self) -> None:
        """The client belongs to the application, and stays open."""
