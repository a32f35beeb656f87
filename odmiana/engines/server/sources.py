"""Reads a server's indexes as the source of a rebuild."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from odmiana.engines.changes import Checkpoint, Slice
from odmiana.engines.rebuilding import StoredDocument
from odmiana.engines.server import counting, documents, foreign, paging, shards
from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.engine import ServerEngine
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.errors import EngineError
from odmiana.model import Document

Convert = Callable[[str, Json], Document | None]
_ID_ONLY: Json = {"_source": False, "stored_fields": "_none_", "docvalue_fields": ["id"]}


def check_rebuildable(connection: Connection) -> None:
    """Refuse a service on which a copy cannot be proved complete."""
    if not shards.has_statistics(connection):
        raise EngineError(
            f"{connection.location} has no statistics API (is it serverless?), which `reindex` needs to lose no write; "
            "nothing was changed: run `odmiana index` into a new index instead"
        )


class _Indexes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._indexes: list[ConcreteIndex] = []

    def mark(self) -> Checkpoint:
        self._indexes = shards.indexes_behind(self._connection)
        return shards.mark(self._indexes)

    def count(self) -> int:
        return sum(index.count() for index in self._indexes)

    def _changed(self, since: Checkpoint, now: Checkpoint, part: Slice) -> Iterator[Json]:
        for index in self._indexes:
            yield from shards.changed(index, {}, since, now, part)

    def _with_ids(self, ids: Sequence[str], options: Json) -> Iterator[Json]:
        # This is a search because getting by id would need each document's routing.
        for index in self._indexes:
            body = options | {"query": index.query({"ids": {"values": list(ids)}}), "sort": ["_doc"]}
            window = int(index.settings.get("index.max_result_window", paging.WINDOW))
            if window < paging.WINDOW:
                yield from paging.scroll(index.connection, body, size=window)
            else:
                yield from paging.page(index.connection, body, 0, None)[1]


class ForeignSource(_Indexes):
    """An application's index, read for copying. `convert` returns None for a document that it reported as unusable."""

    def __init__(self, connection: Connection, paths: Sequence[str], convert: Convert) -> None:
        super().__init__(connection)
        self._paths, self._convert = paths, convert

    def changed(self, since: Checkpoint, now: Checkpoint, part: Slice) -> Iterator[StoredDocument]:
        for index in self._indexes:
            foreign.check_readable(index, self._paths)
        converted = (self._convert(hit["_id"], hit["_source"]) for hit in self._changed(since, now, part))
        return (StoredDocument(document) for document in converted if document)

    def present(self, ids: Sequence[str]) -> set[str]:
        return {hit["_id"] for hit in self._with_ids(ids, {"_source": False})}


class ServerGeneration(_Indexes):
    """One build of our own index on a server, which a rebuild can read from or write to."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.engine = ServerEngine(connection)

    def changed(self, since: Checkpoint, now: Checkpoint, part: Slice) -> Iterator[StoredDocument]:
        for hit in self._changed(since, now, part):
            yield StoredDocument(
                documents.to_document(hit["_source"]), hit["_source"].get("odmiana", {}).get("lang", "")
            )

    def languages(self) -> list[str]:
        return counting.languages(self._connection)

    def present(self, ids: Sequence[str]) -> set[str]:
        return {hit["fields"]["id"][0] for hit in self._with_ids(list(map(documents.server_id, ids)), _ID_ONLY)}

    def fetch(self, ids: Sequence[str]) -> list[Document]:
        hits = self._with_ids(list(map(documents.server_id, ids)), {})
        return [documents.to_document(hit["_source"]) for hit in hits]

    def ids(self) -> Iterator[str]:
        with closing(paging.scroll(self._connection, _ID_ONLY | {"sort": ["_doc"]})) as hits:
            for hit in hits:
                yield hit["fields"]["id"][0]
