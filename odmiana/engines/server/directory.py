"""The names in an enriched index, which has our name fields but the application's own text fields and ids."""

from collections.abc import Sequence

from odmiana.engines.protocol import EngineHit
from odmiana.engines.query import Filters, NameClause
from odmiana.engines.server import paging
from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.counting import count_names
from odmiana.engines.server.documents import prominences_of
from odmiana.engines.server.enriched import FIELD, Enrichment
from odmiana.engines.server.names import names_under, names_with_both
from odmiana.engines.server.queries import name_query

MOST_PHRASE_CLAUSES = 500


class EnrichedDirectory:
    """A `NameDirectory` that sees what the connection's credentials may see."""

    def __init__(self, connection: Connection, enrichments: Sequence[Enrichment]) -> None:
        self._connection = connection
        self._fields = sorted({field for enrichment in enrichments for field in enrichment.fields})

    def under(self, keys: Sequence[str]) -> dict[str, int]:
        return names_under(self._connection, keys, Filters(), prefix=False)

    def under_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        return names_with_both(self._connection, keys, qualifiers)

    def documents_with(self, phrases: Sequence[str]) -> int:
        choices = [
            {"multi_match": {"query": phrase, "type": "phrase", "fields": self._fields, "lenient": True}}
            for phrase in phrases[: MOST_PHRASE_CLAUSES // len(self._fields)]
        ]
        # Only enriched documents can be compared with the counts of names.
        query = {"bool": {"filter": [{"exists": {"field": f"{FIELD}.stamp"}}, {"bool": {"should": choices}}]}}
        return paging.page(self._connection, {"query": query}, 0, 0)[0]

    def companions(self, groups: Sequence[Sequence[str]], limit: int) -> list[dict[str, int]]:
        return count_names(self._connection, list(map(_naming, groups)), limit)

    def documents_naming(self, name: str) -> list[EngineHit]:
        body = {"query": _naming([name]), "_source": False, "docvalue_fields": [f"{FIELD}.ranked_names"]}
        hits = paging.page(self._connection, body, 0, None)[1]
        return [EngineHit(hit["_id"], 0.0, prominences_of(hit)) for hit in hits]

    def read(self, names: Sequence[str], limit: int, ids: Sequence[str] = ()) -> list[EngineHit]:
        return []


def _naming(names: Sequence[str]) -> Json:
    return name_query(NameClause(dict.fromkeys(names, 1.0)), "_id")
