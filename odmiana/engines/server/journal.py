"""The log of the index `news`, in the hidden index `news.odmiana-corrections`, which no rebuild touches.

The entries have the ids 1, 2 and so on. Only one writer can create a given id, and a fetch by id sees a write
at once, so the log needs neither a lock nor a refresh.
"""

import re
from contextlib import suppress
from time import monotonic

from odmiana.engines.server.allocation import create_index
from odmiana.engines.server.connection import Connection, Json, RefusedError, attempts
from odmiana.errors import AuthenticationError, MissingIndexError

SUFFIX = ".odmiana-corrections"
NAMES_SECONDS = 10.0
"""How long the index's other names are remembered."""
_PAGE = 200
_CONFLICT = 409
_DEFINITION: Json = {
    "settings": {"index.hidden": True, "number_of_shards": 1, "auto_expand_replicas": "0-1"},
    "mappings": {"enabled": False},
}
# A field and not `_meta`, because a server merges fields, and so two writers cannot undo each other's change.
_MARK = {"properties": {"odmiana": {"properties": {"corrected": {"type": "keyword"}}}}}
_ONE_NAME = re.compile(r"[^*,:<_-][^*,:<]*")


class ServerJournal:
    """A `Journal` on a server. It writes under the name given, and also reads the logs of the index's other names."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known: dict[str, tuple[str, ...]] = {}
        self._logs: list[str] = []
        self._logs_expire = 0.0

    def entries(self) -> tuple[str, ...]:
        known = {log: self._known.get(log, ()) for log in self._log_names()}
        # The last known entry is asked for too, which shows whether the log was deleted.
        ends = self._fetch([(log, len(own) + step) for log, own in known.items() for step in (0, 1)], source=False)
        for log, last, following in zip(list(known), ends[::2], ends[1::2], strict=True):
            if known[log] and not last.get("found"):
                known[log] = self._read_on(log, ())
            elif following.get("found"):
                known[log] = self._read_on(log, known[log])
        self._known = known
        return tuple(entry for own in known.values() for entry in own)

    def append(self, entry: str, *, marks: bool = True) -> None:
        """A rebuild marks its draft itself, since the index may not exist yet."""
        log = self._connection.to(self._connection.index_name + SUFFIX)
        create_hidden(log)
        if marks:
            mark_corrected(self._connection)
        known = self._known.get(log.index_name, ())
        while entry not in (known := self._read_on(log.index_name, known)):
            try:
                log.request("PUT", f"{log.index_path}/_create/{len(known) + 1}", {"entry": entry})
                return
            except RefusedError as error:
                if error.status != _CONFLICT:
                    raise

    def close(self) -> None:
        self._connection.sender.close()

    def _log_names(self) -> list[str]:
        """A search may come under an alias or a pattern, while the corrections were made under another name."""
        if monotonic() >= self._logs_expire:
            names = set(self._connection.index_name.split(","))
            with suppress(AuthenticationError, MissingIndexError, RefusedError):
                for name, index in self._connection.request("GET", f"{self._connection.index_path}/_alias").items():
                    names |= {name, *index.get("aliases", ())}
            self._logs = sorted(name + SUFFIX for name in names if _ONE_NAME.fullmatch(name))
            self._logs_expire = monotonic() + NAMES_SECONDS
        return self._logs

    def _read_on(self, log: str, known: tuple[str, ...]) -> tuple[str, ...]:
        while True:
            for found in self._fetch([(log, len(known) + step + 1) for step in range(_PAGE)], source=True):
                if not found.get("found"):
                    return known
                known += (found["_source"]["entry"],)

    def _fetch(self, places: list[tuple[str, int]], *, source: bool) -> list[Json]:
        wanted = [{"_index": log, "_id": str(number), "_source": source} for log, number in places]
        found: list[Json] = []
        for _ in attempts():  # A log that is being created has no shard to answer from yet.
            try:
                found = self._connection.request("POST", "/_mget", {"docs": wanted})["docs"] if wanted else []
            except AuthenticationError:
                found = [{"error": {"type": "security_exception"}}] * len(wanted)
            errors = {own["error"].get("type"): own["error"] for own in found if "error" in own}
            errors.pop("index_not_found_exception", None)
            if errors.keys() <= {"security_exception"}:
                break
        if errors.pop("security_exception", None) and not self._may_go_without(found):
            raise AuthenticationError(
                f"{self._connection.location} has corrections that these credentials may not read: "
                f"let them read {self._connection.index_name}{SUFFIX}"
            )
        for error in errors.values():
            raise self._connection.failure(500, error)
        return found

    def _may_go_without(self, found: list[Json]) -> bool:
        """Credentials for the index alone are enough until it has corrections."""
        if any(own.get("found") for own in found):
            return True
        with suppress(AuthenticationError, MissingIndexError):
            fields = self._connection.request("GET", f"{self._connection.index_path}/_mapping/field/odmiana.corrected")
            return not any(index.get("mappings") for index in fields.values())
        return True


def create_hidden(log: Connection, definition: Json = _DEFINITION) -> None:
    """Create a small hidden index whose documents are only fetched by id, unless it exists."""
    try:
        create_index(log, definition)
    except RefusedError as error:
        if "serverless" in str(error).removeprefix(log.location) and definition is _DEFINITION:
            # Such a service chooses the shards itself.
            create_hidden(log, _DEFINITION | {"settings": {"index.hidden": True}})
        else:
            raise


def mark_corrected(connection: Connection) -> None:
    """Note in an index's mapping that it has a log, for the readers who may not see the log itself."""
    connection.request("PUT", f"{connection.index_path}/_mapping", _MARK)
