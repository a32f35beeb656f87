"""The engine protocol, for reading only, on an application's index that `enrich` has run on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import NoReturn

from msgspec import Struct
from msgspec.structs import replace

from odmiana.engines.common import well_formed
from odmiana.engines.protocol import Detail, EngineHit, Order, Record, SettingsChange, SourceReader, Survey
from odmiana.engines.query import Filters, Query
from odmiana.engines.server import paging
from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.documents import bare_hit
from odmiana.engines.server.engine import ServerEngine
from odmiana.engines.server.enriched import FIELD, Enrichment, enrichment_of
from odmiana.engines.server.enriched_queries import EnrichedTranslator, not_served, refuse_filters
from odmiana.engines.server.text_fields import TextField, text_fields_of
from odmiana.errors import EngineError
from odmiana.model import Document, Rejection

SAMPLED_DOCUMENTS = 100


class EnrichedMapping(Struct, frozen=True):
    """What the mappings behind one name say together."""

    enrichment: Enrichment
    """Its fields are those of all the indexes, and its settings those of the first."""
    text_fields: tuple[TextField, ...]


def read_enriched(connection: Connection) -> EnrichedMapping | None:
    """None unless some index behind the connection's name is enriched."""
    answer = connection.request("GET", f"{connection.index_path}/_mapping")
    mappings = [index.get("mappings", {}) for _, index in sorted(answer.items()) if isinstance(index, dict)]
    found = [enrichment for own in mappings if (enrichment := enrichment_of(own, connection.location))]
    if not found:
        return None
    paths = tuple(dict.fromkeys(path for enrichment in found for path in enrichment.fields))
    return EnrichedMapping(replace(found[0], fields=paths), text_fields_of(mappings, paths))


class EnrichedEngine(ServerEngine):
    """Names come from our fields, and words and ids from the application's. Tied hits keep the index's order."""

    def __init__(self, connection: Connection, mapping: EnrichedMapping, reader: SourceReader) -> None:
        super().__init__(connection)
        self._mapping, self._reader = mapping, reader

    def create(self) -> None:
        self._refuse_writing()

    def save_settings(self, settings: Mapping[str, str]) -> None:
        self._refuse_writing()

    def update_settings(self, change: SettingsChange) -> bool:
        self._refuse_writing()

    def write(self, records: Sequence[Record]) -> list[Rejection]:
        self._refuse_writing()

    def delete(self, ids: Sequence[str]) -> list[str]:
        self._refuse_writing()

    def settings(self) -> dict[str, str]:
        """Reads the mapping anew, so a long-running program follows a later `enrich`."""
        mapping = read_enriched(self._connection)
        if mapping is None:
            raise EngineError(f"{self.location} is no longer enriched: run `odmiana enrich`, or open it again")
        self._mapping = mapping
        return self._reader.completed(mapping.enrichment.settings, self._sample)

    def _sample(self) -> list[Document]:
        shuffled = {"function_score": {"random_score": {"seed": 1, "field": "_seq_no"}}}
        body = {"query": shuffled, "size": SAMPLED_DOCUMENTS, "_source": self._source_paths()}
        return list(map(self._document, self._request("POST", "/_search", body)["hits"]["hits"]))

    def names(self, keys: Sequence[str], filters: Filters, *, prefix: bool = False) -> dict[str, int]:
        refuse_filters(filters)
        return super().names(keys, filters, prefix=prefix)

    def commonest_under(self, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
        refuse_filters(filters)
        return super().commonest_under(prefix, filters, limit)

    def count_values(self, query: Query, fields: Sequence[str], limit: int) -> list[dict[str, int]]:
        raise not_served("counted by field")

    def survey(self, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
        """It has no days and no forms, which our fields do not record."""
        return super().survey(query, (), limit)

    def scan(self) -> Iterator[Document]:
        with closing(paging.scroll(self._connection, {"sort": ["_doc"], "_source": self._source_paths()})) as hits:
            yield from map(self._document, hits)

    def _translator(self, query: Query) -> EnrichedTranslator:
        return EnrichedTranslator(self._mapping.text_fields, well_formed(query.typed))

    def _hit_options(self, detail: Detail, order: Order) -> Json:
        if order == "date":
            raise not_served("sorted by date")
        options: Json = {"sort": [{"_score": "desc"}, "_doc"], "_source": detail == "document" and self._source_paths()}
        return options if detail == "id" else options | {"docvalue_fields": [f"{FIELD}.ranked_names"]}

    def _hits(self, hits: Sequence[Json]) -> list[EngineHit]:
        bare = [bare_hit(hit, hit["_id"]) for hit in hits]
        if not any("_source" in hit for hit in hits):
            return bare
        documents = list(map(self._document, hits))
        found = self._reader.mentions(documents, self._mapping.enrichment.settings, self)
        return [
            replace(hit, document=document, mentions=mentions)
            for hit, document, mentions in zip(bare, documents, found, strict=True)
        ]

    def _source_paths(self) -> list[str]:
        return [*self._mapping.enrichment.fields, "lang"]

    def _document(self, hit: Json) -> Document:
        return self._reader.document(hit["_id"], hit.get("_source", {}), self._mapping.enrichment.fields)

    def _format_version(self) -> int:
        self.settings()
        return self._mapping.enrichment.format_version

    def _check_ours(self) -> None:
        """The mapping was checked when it was read."""

    def _refuse_writing(self) -> NoReturn:
        raise EngineError(
            f"{self.location} is an application's enriched index, whose documents only the application changes: "
            "write them there, and run `odmiana enrich`"
        )
