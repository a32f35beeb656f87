"""What an enriched index knows of a query's persons. One `Lookup` serves one set of credentials."""

from collections.abc import Callable, Iterable
from time import monotonic
from typing import Any, TypeVar, cast

from odmiana.analyzers.names import Name
from odmiana.engines.protocol import Engine, EngineHit, Filters
from odmiana.engines.server import paging
from odmiana.engines.server.connection import Connection, Json, RefusedError
from odmiana.engines.server.counting import count_names
from odmiana.engines.server.documents import SEPARATOR
from odmiana.engines.server.enriched import FIELD, Enrichment, enrichments
from odmiana.engines.server.names import names_under, names_with_both
from odmiana.engines.server.queries import name_query
from odmiana.errors import AuthenticationError, MissingIndexError
from odmiana.plugin.register import Register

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


class EnrichedRegister(Register):
    """An enriched index has our name fields, but the application's own text fields and ids."""

    def __init__(self, connection: Connection, found: list[Enrichment]) -> None:
        super().__init__(cast(Engine, _Names(connection)), Filters())
        self._connection = connection
        self._fields = sorted({field for each in found for field in each.fields})

    def documents_with(self, phrases: Iterable[str]) -> int:
        choices = [
            {"multi_match": {"query": phrase, "type": "phrase", "fields": self._fields, "lenient": True}}
            for phrase in list(phrases)[: 500 // len(self._fields)]
        ]
        # Only enriched documents can be compared with the counts of names.
        query = {"bool": {"filter": [{"exists": {"field": f"{FIELD}.stamp"}}, {"bool": {"should": choices}}]}}
        return paging.page(self._connection, {"query": query}, 0, 0)[0]

    def companions(self, groups: Iterable[Iterable[Name]], limit: int) -> list[dict[str, int]]:
        return count_names(self._connection, list(map(self._naming, groups)), limit)

    def documents_naming(self, name: Name) -> list[EngineHit]:
        body = {"query": self._naming([name]), "_source": False, "docvalue_fields": [f"{FIELD}.ranked_names"]}
        return [
            EngineHit(hit["_id"], 0.0, _prominences(hit["fields"][f"{FIELD}.ranked_names"]))
            for hit in paging.page(self._connection, body, 0, None)[1]
        ]

    def _naming(self, names: Iterable[Name]) -> Json:
        return name_query(self._query(names).names[0], "_id")


def _prominences(ranked_names: list[str]) -> dict[str, int]:
    return {name: int(prominence) for name, _, prominence in (term.rpartition(SEPARATOR) for term in ranked_names)}


class _Names:
    """The calls of an engine that are left for the register to make."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def names(self, keys: list[str], filters: Filters, *, prefix: bool = False) -> dict[str, int]:
        return names_under(self._connection, keys, filters, prefix)

    def names_with_both(self, keys: list[str], qualifiers: list[str]) -> dict[str, int]:
        return names_with_both(self._connection, keys, qualifiers)
