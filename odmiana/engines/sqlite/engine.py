"""The engine protocol on a SQLite file."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from odmiana.engines.common import screen, well_formed
from odmiana.engines.protocol import (
    Detail,
    EngineHit,
    EngineInfo,
    EnginePage,
    Filters,
    Order,
    Query,
    Record,
    SettingsChange,
    Survey,
)
from odmiana.engines.sqlite import counting, queries, writing
from odmiana.engines.sqlite.database import Database
from odmiana.engines.sqlite.schema import decode_body, json_list
from odmiana.model import Document, Rejection


class SqliteEngine:
    def __init__(self, path: Path) -> None:
        self.database = Database(path)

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

    def write(self, records: Sequence[Record]) -> list[Rejection]:
        accepted, rejections = screen(records)
        with self.database.transaction(write=True) as connection:
            writing.remove(connection, [record.document.id for record in accepted])
            writing.insert(connection, accepted)
        return rejections

    def delete(self, ids: Sequence[str]) -> list[str]:
        with self.database.transaction(write=True) as connection:
            return writing.remove(connection, well_formed(list(ids)))

    def refresh(self) -> None:
        """Writes are visible once they return, which leaves only the tidying."""
        with self.database.transaction() as connection:
            due = writing.needs_purge(connection)
        if due:
            with self.database.transaction(write=True) as connection:
                writing.purge(connection)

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

    def count_groups(self, query: Query, groups: Sequence[Sequence[str]]) -> tuple[int, list[int]]:
        with self.database.transaction() as connection:
            return counting.count_groups(connection, well_formed(query), groups)

    def survey(self, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
        with self.database.transaction() as connection:
            return counting.survey(connection, well_formed(query), forms_of, limit)

    def search(
        self, query: Query, *, offset: int, limit: int | None, detail: Detail, order: Order = "score"
    ) -> EnginePage:
        query = well_formed(query)
        with self.database.transaction() as connection:
            rows = connection.execute(*queries.page(query, offset, limit, order)).fetchall()
            if not rows:
                skipped_any = offset > 0 or limit == 0
                total = connection.execute(*queries.total(query)).fetchone()[0] if skipped_any else 0
                return EnginePage(total, [])
            names = _names_by_doc(connection, [] if detail == "id" else [row[0] for row in rows])
            hits = [
                EngineHit(document_id, score, names[doc], *decode_body(document_id, _body(connection, doc)))
                if detail == "document"
                else EngineHit(document_id, score, names[doc])
                for doc, document_id, score, _ in rows
            ]
        return EnginePage(rows[0][3], hits)

    def scan(self) -> Iterator[Document]:
        statement = "SELECT id, body FROM bodies CROSS JOIN documents USING (doc)"
        with self.database.transaction() as connection, closing(connection.execute(statement)) as rows:
            for document_id, body in rows:
                yield decode_body(document_id, body)[0]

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


def _names_by_doc(connection: sqlite3.Connection, docs: list[int]) -> defaultdict[int, dict[str, int]]:
    names: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for doc, name, prominence in connection.execute(
        """SELECT doc, name, prominence FROM json_each(?)
        CROSS JOIN postings ON doc = value CROSS JOIN names USING (name_id)""",
        [json_list(docs)],
    ):
        names[doc][name] = prominence
    return names


def _body(connection: sqlite3.Connection, doc: int) -> bytes:
    body: bytes = connection.execute("SELECT body FROM bodies WHERE doc = ?", [doc]).fetchone()[0]
    return body
