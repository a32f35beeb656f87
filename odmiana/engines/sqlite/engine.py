"""The engine protocol on a SQLite file."""

import sqlite3
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from odmiana.engines.common import screen, well_formed
from odmiana.engines.protocol import Counts, Detail, EngineInfo, EnginePage, Order, Record, SettingsChange, Survey
from odmiana.engines.query import Clause, Filters, Query
from odmiana.engines.sqlite import counting, erasing, paging, queries, writing
from odmiana.engines.sqlite.database import Database
from odmiana.engines.sqlite.facets import ValueCounter
from odmiana.engines.sqlite.schema import decode_body
from odmiana.model import Document, Rejection

_SCAN_PAGE = 250
# The first file creates the table, so indexes of format 1 need no upgrade.
_ATTACHMENTS = "CREATE TABLE IF NOT EXISTS attachments (digest TEXT PRIMARY KEY, content BLOB NOT NULL)"


class SqliteEngine:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)
        self._values = ValueCounter()

    @property
    def location(self) -> str:
        return str(self.database.path)

    def create(self) -> None:
        self.database.create()

    def settings(self) -> dict[str, str]:
        with self.database.transaction() as connection:
            return _settings(connection)

    def save_settings(self, settings: Mapping[str, str]) -> None:
        with self.database.transaction(write=True) as connection:
            _save(connection, settings)

    def update_settings(self, change: SettingsChange) -> bool:
        saved = self.settings()
        if change(saved, ()).items() <= saved.items():
            return False
        with self.database.transaction(write=True) as connection:
            _save(connection, change(_settings(connection), ()))
        return True

    def attach(self, digest: str, content: bytes) -> None:
        with self.database.transaction(write=True) as connection:
            connection.execute(_ATTACHMENTS)
            connection.execute("INSERT OR IGNORE INTO attachments VALUES (?, ?)", [digest, content])

    def attachment(self, digest: str) -> bytes | None:
        with self.database.transaction() as connection:
            if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'attachments'").fetchone():
                return None
            row = connection.execute("SELECT content FROM attachments WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def write(self, records: Sequence[Record]) -> list[Rejection]:
        accepted, rejections = screen(records)
        with self.database.transaction(write=True) as connection:
            writing.remove(connection, [record.document.id for record in accepted])
            writing.insert(connection, accepted)
        return rejections

    def delete(self, ids: Sequence[str]) -> list[str]:
        return erasing.delete_everywhere(self.database, well_formed(list(ids)))

    def refresh(self) -> None:
        """Writes are visible at once, so this only frees what replaced documents left behind, and the log."""
        with self.database.transaction() as connection:
            due = writing.needs_purge(connection)
        if due:
            with self.database.transaction(write=True) as connection:
                erasing.purge(connection)
        self.database.empty_log(wait=False)

    def revision(self) -> Hashable:
        # A file's time can miss a quick second write, and the numbers alone would miss a rebuild.
        with self.database.transaction() as connection:
            (removed,) = connection.execute("SELECT count(*) FROM removed").fetchone()
            return writing.last_number(connection), removed, self.database.stamp()

    def names(self, keys: Sequence[str], filters: Filters, *, prefix: bool = False) -> dict[str, int]:
        return self._names(queries.names_under(well_formed(list(keys)), well_formed(filters), prefix))

    def names_with_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        return self._names(queries.names_under(well_formed(list(keys)), Filters(), False, well_formed(qualifiers)))

    def _names(self, statement: queries.Statement) -> dict[str, int]:
        with self.database.transaction() as connection:
            return {name: documents for name, documents in connection.execute(*statement) if documents}

    def count_names(self, queries: Sequence[Query], limit: int) -> list[dict[str, int]]:
        with self.database.transaction() as connection:
            return [counting.count_names(connection, well_formed(query), limit) for query in queries]

    def commonest_under(self, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
        with self.database.transaction() as connection:
            return counting.commonest_under(connection, well_formed(prefix), well_formed(filters), limit)

    def count(self, query: Query, parts: Sequence[Clause]) -> Counts:
        with self.database.transaction() as connection:
            return counting.count(connection, well_formed(query), well_formed(list(parts)))

    def count_values(self, query: Query, fields: Sequence[str], limit: int) -> list[dict[str, int]]:
        with self.database.transaction() as connection:
            return self._values.count(connection, well_formed(query), fields, limit)

    def survey(self, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
        with self.database.transaction() as connection:
            return counting.survey(connection, well_formed(query), forms_of, limit)

    def search(
        self, query: Query, *, offset: int, limit: int | None, detail: Detail, order: Order = "score"
    ) -> EnginePage:
        with self.database.transaction() as connection:
            return paging.page(connection, well_formed(query), offset, limit, detail, order)

    def scan(self) -> Iterator[Document]:
        # Each page has its own transaction, since a delete cannot empty the log while an older one is open.
        statement = "SELECT id, body FROM documents CROSS JOIN bodies USING (doc) WHERE id >= ? ORDER BY id LIMIT ?"
        start = ""
        while True:
            with self.database.transaction() as connection:
                rows = connection.execute(statement, [start, _SCAN_PAGE + 1]).fetchall()
            yield from (decode_body(*row)[0] for row in rows[:_SCAN_PAGE])
            if len(rows) <= _SCAN_PAGE:
                return
            start = rows[-1][0]

    def info(self) -> EngineInfo:
        with self.database.transaction() as connection:
            documents, size, version = connection.execute(
                """SELECT (SELECT count(*) FROM documents), page_count * page_size, user_version
                FROM pragma_page_count, pragma_page_size, pragma_user_version"""
            ).fetchone()
        return EngineInfo(f"SQLite {sqlite3.sqlite_version}", documents, size, version)

    def close(self) -> None:
        self.database.close()


def _settings(connection: sqlite3.Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT key, value FROM settings WHERE key NOT LIKE '.%'"))


def _save(connection: sqlite3.Connection, settings: Mapping[str, str]) -> None:
    connection.executemany("REPLACE INTO settings VALUES (?, ?)", well_formed(settings).items())
