"""Sends requests to a server, retries passing failures, and turns the others into errors of one line."""

import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import msgspec

from odmiana.engines.server.address import check_index_name, parse_target
from odmiana.engines.server.senders import ClientSender, DirectSender, Sender
from odmiana.errors import AuthenticationError, EngineError, MissingIndexError

Json = dict[str, Any]

BACKOFF_SECONDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0)
_PASSING_STATUSES = frozenset({429, 502, 503, 504})


class RefusedError(EngineError):
    """The server refused a request. The caller can tell from `status` and `kind` whether it expected that."""

    def __init__(self, message: str, status: int = 0, kind: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind

    @property
    def is_absent_api(self) -> bool:
        """Whether the service lacks the endpoint. Elastic Cloud Serverless says so with 410, and once did with 404."""
        return self.status in (404, 410)


class PartialError(EngineError):
    """Some shards did not answer."""


class Connection:
    """Requests to one index or alias on a server."""

    def __init__(self, sender: Sender, index_name: str, location: str, *, must_be_alias: bool = False) -> None:
        self.must_be_alias = must_be_alias
        self.sender = sender
        self.location = location
        self.index_name = index_name
        self.index_path = "/" + quote(index_name, safe="")

    def to(self, index_name: str, *, must_be_alias: bool = False) -> "Connection":
        """A connection to another index on the same server, through the same sender."""
        location = self.location.removesuffix(self.index_name) + index_name
        return Connection(self.sender, index_name, location, must_be_alias=must_be_alias)

    def request(self, method: str, path: str, body: Json | bytes | None = None) -> Json:
        """Send a dict as JSON, or bytes as JSON Lines, and return the answer. A failed or partial answer raises."""
        headers = {"accept": "application/json"}
        if body is not None:
            headers["content-type"] = "application/x-ndjson" if isinstance(body, bytes) else "application/json"
        payload = msgspec.json.encode(body) if isinstance(body, dict) else body
        for _ in attempts():
            status, answer = self.sender.send(method, path, payload, headers)
            error = answer.get("error") if isinstance(answer, dict) else None
            if not will_pass(status, error):
                break
        if status >= 300:
            raise self.failure(status, error)
        if not isinstance(answer, dict):
            raise EngineError(f"{self.location} does not answer like Elasticsearch or OpenSearch")
        self._check_whole(answer)
        return answer

    def failure(self, status: int, error: object) -> EngineError:
        """The exception that explains a server's error to the user."""
        kind = _kind(error)
        if kind == "index_not_found_exception":
            return MissingIndexError(f"there is no index at {self.location}")
        if _is_write_block(error):
            return EngineError(f"{self.location} has a write block; if `odmiana reindex` was cut short, run it again")
        if _is_lasting_block(status, error):
            return EngineError(f"{self.location} is blocked (is the server's disk full?): {describe(error)}")
        if kind == "index_create_block_exception":
            return EngineError(
                f"{self.location} cannot be created, as happens above the server's disk watermark: {describe(error)}"
            )
        if status == 503 and any(sign in str(error) for sign in ("no_shard_available", "unavailable_shards")):
            return RefusedError(
                f"{self.location} has a shard that is not running: a node is down, or its disk is above the watermark",
                status,
                kind,
            )
        if status == 401:
            return AuthenticationError(
                f"{self.location} wants valid credentials: "
                "check ODMIANA_API_KEY, or ODMIANA_USERNAME and ODMIANA_PASSWORD"
            )
        if status == 403:
            return AuthenticationError(f"{self.location} forbids this to these credentials: {describe(error)}")
        return RefusedError(f"{self.location} answered {status}: {describe(error)}", status, kind)

    def _check_whole(self, answer: Json) -> None:
        """Refuse a partial answer. Servers report time-outs and failed shards with status 200."""
        if answer.get("timed_out"):
            raise EngineError(f"{self.location} ran out of time and gave only part of the answer")
        shards = answer.get("_shards", {})
        # A search does not count a shard with no live copy as failed.
        absent = shards.get("total", 0) - shards.get("successful", 0) if "hits" in answer else 0
        if failed := shards.get("failed") or absent:
            reason = (shards.get("failures") or [{}])[0].get("reason")
            raise PartialError(f"{self.location}: {failed} of {shards['total']} shards failed: {describe(reason)}")


def connect(target: str, client: object | None) -> Connection:
    """Connect to a target. With the application's own client, the target is only an index's name."""
    if client is not None:
        return Connection(ClientSender(client, check_index_name(target)), target, target)
    address, authorization = parse_target(target)
    return Connection(DirectSender(address, authorization), address.index_name, address.location)


def attempts() -> Iterator[None]:
    """Pace a loop of retries: yield at once, and then after each of a few growing pauses."""
    yield
    for seconds in BACKOFF_SECONDS:
        time.sleep(seconds)
        yield


def will_pass(status: int, error: object) -> bool:
    """Whether trying again may help. A full disk also says 429, but waiting does not empty it."""
    return _is_write_block(error) or (status in _PASSING_STATUSES and not _is_lasting_block(status, error))


def _is_lasting_block(status: int, error: object) -> bool:
    """Whether waiting will not lift a block. One with status 503 passes: the server is starting or has no master."""
    return _kind(error) == "cluster_block_exception" and status != 503


def _is_write_block(error: object) -> bool:
    """Whether this is the write block that a rebuild sets briefly while it swaps indexes."""
    return _kind(error) == "cluster_block_exception" and "FORBIDDEN/8/" in describe(error)


def describe(error: object) -> str:
    """The cause of a server's error, in one short line."""
    if isinstance(error, dict):
        # A search's outer error says only "all shards failed".
        cause = (error.get("root_cause") or [error])[0]
        if not cause.get("reason"):
            cause = error.get("caused_by", cause)
        error = cause.get("reason") or cause.get("type")
    return " ".join(str(error or "no reason given").split())[:300]


def _kind(error: object) -> str:
    return error.get("type", "") if isinstance(error, dict) else ""
