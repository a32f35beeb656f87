"""Storage and retrieval behind one protocol: a SQLite file, or an index on Elasticsearch or OpenSearch."""

import re
from pathlib import Path

from odmiana.engines.protocol import Engine, SourceReader

__all__ = ["Engine", "is_server", "open_engine"]

# Near misses (another scheme, or host:port/index with none) count as addresses, so that they are refused
# as such, and not made into a file whose name may hold a password.
_ADDRESS = re.compile(r"cloud:|[a-z][a-z0-9+]+:/|[^/\\]+:\d+/|[^/\\]+:[^/\\]+@", re.IGNORECASE)


def is_server(target: str | Path) -> bool:
    return bool(_ADDRESS.match(str(target)))


def open_engine(target: str | Path, *, client: object | None = None, reader: SourceReader | None = None) -> Engine:
    """The index at a file path, at a URL such as `http://localhost:9200/news`, or at `cloud:news`.

    With an application's own `Elasticsearch` or `OpenSearch` client, `target` is the index's name.
    With a `reader`, an application's enriched index opens too, for reading only.
    Nothing is read, created or contacted until the first call. One engine can serve many threads.
    """
    if client is None and not is_server(target):
        from odmiana.engines.sqlite.engine import SqliteEngine

        return SqliteEngine(Path(target))

    from odmiana.engines.server.choosing import engine_by_mapping
    from odmiana.engines.server.connection import connect
    from odmiana.engines.server.engine import ServerEngine

    connection = connect(str(target), client)
    return ServerEngine(connection) if reader is None else engine_by_mapping(connection, reader)
