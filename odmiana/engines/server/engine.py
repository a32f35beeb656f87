"""The engine protocol on an Elasticsearch or OpenSearch index."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import wraps
from typing import ParamSpec, TypeVar

from odmiana.engines.common import check_format, screen, well_formed
from odmiana.engines.protocol import (
    Counts,
    Detail,
    EngineHit,
    EngineInfo,
    EnginePage,
    Order,
    Record,
    SettingsChange,
    Survey,
)
from odmiana.engines.query import Clause, Filters, Query
from odmiana.engines.server import allocation, bulk, counting, documents, erasing, paging
from odmiana.engines.server.attachments import ServerAttachments
from odmiana.engines.server.connection import Connection, Json, PartialError, RefusedError, describe, will_pass
from odmiana.engines.server.names import names_under, names_with_both
from odmiana.engines.server.queries import SORTS, Translator
from odmiana.errors import AuthenticationError, EngineError, MissingIndexError
from odmiana.model import Document, Rejection

P = ParamSpec("P")
T = TypeVar("T")

_SETTINGS_ROUNDS = 5


def _across_a_swap(call: Callable[P, T]) -> Callable[P, T]:
    """Retry a call once, since it fails if a rebuild swaps the index while it is under way."""

    @wraps(call)
    def twice(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return call(*arguments, **options)
        except (MissingIndexError, PartialError, RefusedError) as error:
            if isinstance(error, RefusedError) and will_pass(error.status, None):  # it has had its tries
                raise
        return call(*arguments, **options)

    return twice


class ServerEngine(ServerAttachments):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self._known_ours = False
        self._tells_revisions = True

    @property
    def location(self) -> str:
        return self._connection.location

    def create(self) -> None:
        with suppress(MissingIndexError):
            allocation.check_room(self._connection.to(max(self._metadata_by_index())))
            return
        allocation.create_index(self._connection, documents.INDEX_DEFINITION)
        self._metadata()

    def settings(self) -> dict[str, str]:
        return dict(self._metadata()["odmiana"]["settings"])

    def save_settings(self, settings: Mapping[str, str]) -> None:
        metadata = self._metadata()
        metadata["odmiana"]["settings"].update(well_formed(settings))
        self._request("PUT", "/_mapping", {"_meta": metadata})

    @_across_a_swap
    def update_settings(self, change: SettingsChange) -> bool:
        """A save may overwrite another writer's, so the documents' languages are checked after each one."""
        held: list[str] = []
        for number in range(_SETTINGS_ROUNDS):
            metadata = self._metadata()
            saved = metadata["odmiana"]["settings"]
            settings = well_formed(change(dict(saved), held))
            if settings.items() <= saved.items():
                return number > 0
            saved.update(settings)
            self._request("PUT", "/_mapping", {"_meta": metadata})
            self._request("POST", "/_refresh")
            held = counting.languages(self._connection)
        return True

    @_across_a_swap
    def write(self, records: Sequence[Record]) -> list[Rejection]:
        accepted, rejections = screen(records)
        # Checked before every write, since a bulk request would silently create a missing index.
        self._metadata()
        actions = (bulk.index_action(record.document.id, documents.to_source(record)) for record in accepted)
        return rejections + [
            Rejection(document_id, describe(result["error"]))
            for document_id, result in bulk.run(self._connection, actions).items()
            if "error" in result
        ]

    @_across_a_swap
    def delete(self, ids: Sequence[str]) -> list[str]:
        distinct = list(dict.fromkeys(well_formed(list(ids))))
        return erasing.delete_everywhere(self._connection, self._metadata_by_index(), distinct)

    @_across_a_swap
    def refresh(self) -> None:
        self._check_ours()
        self._request("POST", "/_refresh")

    @_across_a_swap
    def revision(self) -> Hashable:
        self._check_ours()
        if self._tells_revisions:
            try:
                return counting.revision(self._connection)
            except (PartialError, RefusedError) as error:
                if not ("_seq_no" in str(error) or (isinstance(error, RefusedError) and error.status == 400)):
                    raise
                self._tells_revisions = False
        # Nothing else shows that a document was replaced, so every call counts as a change.
        return object()

    @_across_a_swap
    def names(self, keys: Sequence[str], filters: Filters, *, prefix: bool = False) -> dict[str, int]:
        self._check_ours()
        return names_under(self._connection, well_formed(list(keys)), well_formed(filters), prefix)

    @_across_a_swap
    def names_with_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        self._check_ours()
        return names_with_both(self._connection, well_formed(list(keys)), well_formed(list(qualifiers)))

    @_across_a_swap
    def count_names(self, queries: Sequence[Query], limit: int) -> list[dict[str, int]]:
        self._check_ours()
        translated = [self._translator(query).query(query) for query in well_formed(list(queries))]
        return counting.count_names(self._connection, translated, limit)

    @_across_a_swap
    def commonest_under(self, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
        self._check_ours()
        return counting.commonest_under(self._connection, well_formed(prefix), well_formed(filters), limit)

    @_across_a_swap
    def count(self, query: Query, parts: Sequence[Clause]) -> Counts:
        self._check_ours()
        return counting.count(self._connection, self._translator(query), well_formed(query), well_formed(list(parts)))

    @_across_a_swap
    def count_values(self, query: Query, fields: Sequence[str], limit: int) -> list[dict[str, int]]:
        self._check_ours()
        translated = self._translator(query).query(well_formed(query))
        return counting.count_values(self._connection, translated, well_formed(list(fields)), limit)

    @_across_a_swap
    def survey(self, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
        self._check_ours()
        return counting.survey(self._connection, self._translator(query), well_formed(query), forms_of, limit)

    @_across_a_swap
    def search(
        self, query: Query, *, offset: int, limit: int | None, detail: Detail, order: Order = "score"
    ) -> EnginePage:
        self._check_ours()
        body = self._translator(query).search(well_formed(query)) | {"track_scores": True}
        found = paging.page(self._connection, body | self._hit_options(detail, order), offset, limit)
        marked, unmarked = 0, found.total
        if query.marking:
            marked, unmarked = (bucket["doc_count"] for bucket in found.aggregations[documents.MARKED]["buckets"])
        return EnginePage(found.total, self._hits(found.hits), marked, unmarked)

    def scan(self) -> Iterator[Document]:
        self._check_ours()
        with closing(paging.scroll(self._connection, {"sort": ["_doc"]})) as hits:
            for hit in hits:
                yield documents.to_document(hit["_source"])

    @_across_a_swap
    def info(self) -> EngineInfo:
        version = self._format_version()
        count = self._request("POST", "/_search", {"size": 0, "track_total_hits": True})["hits"]["total"]
        return EngineInfo(self._product(), count["value"], self._size(), version)

    def close(self) -> None:
        self._connection.sender.close()

    def _request(self, method: str, endpoint: str, body: Json | None = None) -> Json:
        return self._connection.request(method, self._connection.index_path + endpoint, body)

    def _translator(self, query: Query) -> Translator:
        return Translator()

    def _hit_options(self, detail: Detail, order: Order) -> Json:
        return {"sort": SORTS[order]} | documents.fetch_options(detail)

    def _hits(self, hits: Sequence[Json]) -> list[EngineHit]:
        return list(map(documents.to_hit, hits))

    def _format_version(self) -> int:
        return int(self._metadata()["odmiana"]["format_version"])

    def _check_ours(self) -> None:
        if not self._known_ours:
            self._metadata()

    def _metadata(self) -> Json:
        return next(iter(self._metadata_by_index().values()))

    def _metadata_by_index(self) -> dict[str, Json]:
        """The mapping's `_meta`, once the index (or each one behind an alias) has proved to be ours."""
        found: dict[str, Json] = {
            name: index.get("mappings", {}).get("_meta", {}) if isinstance(index, dict) else {}
            for name, index in self._request("GET", "/_mapping").items()
        }
        for metadata in found.values() or [{}]:
            if "format_version" not in metadata.get("odmiana", {}):
                raise EngineError(f"{self.location} is not an Odmiana index")
            check_format(metadata["odmiana"]["format_version"], self.location)
        self._known_ours = True
        return found

    def _size(self) -> int | None:
        try:
            return int(self._request("GET", "/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"])
        except RefusedError as error:
            if error.is_absent_api:
                return None
            raise

    def _product(self) -> str:
        try:
            try:
                version = self._connection.request("GET", "/")["version"]
            except RefusedError:  # Elasticsearch's minimal distribution has no root endpoint
                nodes = self._connection.request("GET", "/_nodes/_local?filter_path=nodes.*.version")["nodes"]
                version = {"number": next(iter(nodes.values()))["version"]}
        except (AuthenticationError, RefusedError):  # the credentials, or the service, may hide the cluster
            return "Elasticsearch or OpenSearch"
        product = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
        return f"{product} {version['number']}"
