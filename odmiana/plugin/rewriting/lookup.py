"""What an enriched index knows of a query's persons. One `Lookup` serves one set of credentials."""

from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar, cast

from odmiana.engines.server.connection import Connection, RefusedError
from odmiana.engines.server.enriched import Enrichment, enrichments
from odmiana.errors import AuthenticationError, MissingIndexError

Value = TypeVar("Value")

FRESH_SECONDS = 10.0
MOST_REMEMBERED = 512
_MAPPING = "mapping"


class Lookup:
    """All that it remembers is forgotten at once, so that nothing is older than FRESH_SECONDS."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._remembered: dict[object, Any] = {}
        self._until = 0.0

    def remember(self, key: object, work_out: Callable[[], Value]) -> Value:
        if monotonic() >= self._until or len(self._remembered) >= MOST_REMEMBERED:
            self._remembered, self._until = {}, monotonic() + FRESH_SECONDS
        remembered = self._remembered
        if key not in remembered:
            remembered[key] = work_out()
        return cast(Value, remembered[key])

    def recall(self, key: object) -> Any:
        """What is remembered, or None. It never waits for the server."""
        return self._remembered.get(key) if monotonic() < self._until else None

    def enrichments(self) -> list[Enrichment]:
        return self.remember(_MAPPING, self._read_enrichments)

    @property
    def is_known_plain(self) -> bool:
        return bool(self.recall(_MAPPING) == [])

    def _read_enrichments(self) -> list[Enrichment]:
        try:
            found = enrichments(self.connection).values()
        except (AuthenticationError, MissingIndexError, RefusedError):
            # A caller may have the right to search and not to see mappings, and a remote cluster shows none.
            return []
        return list({tuple(sorted(each.fields)): each for each in found if each}.values())
