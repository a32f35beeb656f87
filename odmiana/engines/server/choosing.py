"""Chooses between our own engine and the enriched one, by the index's mapping."""

from contextlib import suppress
from typing import Any, cast

from odmiana.engines.protocol import Engine, SourceReader
from odmiana.engines.server.connection import Connection, RefusedError
from odmiana.engines.server.engine import ServerEngine
from odmiana.engines.server.enriched_engine import EnrichedEngine, read_enriched
from odmiana.errors import MissingIndexError


def engine_by_mapping(connection: Connection, reader: SourceReader) -> Engine:
    """An engine that reads the mapping at its first call, so that opening it contacts no server."""
    return cast(Engine, _Undecided(connection, reader))


class _Undecided:
    def __init__(self, connection: Connection, reader: SourceReader) -> None:
        self._connection, self._reader = connection, reader
        self._own = ServerEngine(connection)
        self._chosen: Engine | None = None
        self.location, self.close = self._own.location, self._own.close

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if self._chosen is None:
            # Our own engine creates a missing index or reports the fault, and the next call chooses again.
            with suppress(MissingIndexError, RefusedError):
                found = read_enriched(self._connection)
                self._chosen = EnrichedEngine(self._connection, found, self._reader) if found else self._own
        return getattr(self._chosen or self._own, name)
