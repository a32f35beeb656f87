"""Adding and removing documents, inside the caller's transaction."""

from collections.abc import Sequence
from sqlite3 import Connection

from odmiana.engines.common import bounded_term, bounded_words, forms_by_name, instant, prominences
from odmiana.engines.protocol import Record
from odmiana.engines.sqlite.schema import FORM_SEPARATOR, encode_body, json_list, tag_number

# A purge reads the whole word index, so after replacements it waits until that cost is spread over many.
PURGE_AT_SHARE = 0.2


def insert(connection: Connection, records: Sequence[Record]) -> None:
    """Store records whose ids are distinct and not in the index."""
    name_ids = _register_names(connection, records)
    last = last_number(connection)
    numbered = list(enumerate(records, last + 1))
    connection.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?)",
        (
            (doc, document.id, document.date.toordinal() if document.date else None, instant(document.date))
            for doc, document in enumerate((record.document for record in records), last + 1)
        ),
    )
    connection.executemany(
        "INSERT INTO bodies VALUES (?, ?, ?)",
        ((doc, record.lang, encode_body(record)) for doc, record in numbered),
    )
    connection.executemany(
        "INSERT OR IGNORE INTO tags VALUES (?, ?)",
        ((doc, tag_number(tag)) for doc, record in numbered for tag in record.tags),
    )
    connection.executemany(
        "INSERT INTO postings VALUES (?, ?, ?, ?)",
        (
            (doc, name_ids[name], prominence, FORM_SEPARATOR.join(forms.get(name, ())))
            for doc, record in numbered
            for forms in [forms_by_name(record)]
            for name, prominence in prominences(record).items()
        ),
    )
    connection.executemany(
        "INSERT INTO words (rowid, text) VALUES (?, ?)",
        ((doc, bounded_words(record.words)) for doc, record in numbered if record.words),
    )


def last_number(connection: Connection) -> int:
    """Numbers are never reused, since a removed document keeps its words for a while and rebuilds read by number."""
    (last,) = connection.execute(
        """SELECT max(
            ifnull((SELECT max(doc) FROM documents), 0),
            ifnull((SELECT max(doc) FROM removed), 0),
            ifnull((SELECT CAST(value AS INTEGER) FROM settings WHERE key = '.last_number'), 0)
        )"""
    ).fetchone()
    return int(last)


def _register_names(connection: Connection, records: Sequence[Record]) -> dict[str, int]:
    keys = {indexed.name: indexed.keys + indexed.qualifiers for record in records for indexed in record.names}
    name_ids: dict[str, int] = dict(
        connection.execute(
            "SELECT name, name_id FROM json_each(?) CROSS JOIN names ON name = value", [json_list(list(keys))]
        )
    )
    (last,) = connection.execute("SELECT ifnull(max(name_id), 0) FROM names").fetchone()
    new = list(enumerate((name for name in keys if name not in name_ids), last + 1))
    connection.executemany("INSERT INTO names VALUES (?, ?)", new)
    connection.executemany(
        "INSERT OR IGNORE INTO name_keys VALUES (?, ?)",
        ((bounded_term(key), name_id) for name_id, name in new for key in keys[name]),
    )
    return name_ids | {name: name_id for name_id, name in new}


def remove(connection: Connection, ids: Sequence[str]) -> list[str]:
    """Remove the documents, and return the ids that were there."""
    found = [
        row
        for document_id in ids
        for row in connection.execute("DELETE FROM documents WHERE id = ? RETURNING doc, id", [document_id])
    ]
    docs = [(doc,) for doc, _ in found]
    for table in ("bodies", "tags", "postings"):
        connection.executemany(f"DELETE FROM {table} WHERE doc = ?", docs)
    connection.executemany("INSERT INTO removed VALUES (?)", docs)
    return [document_id for _, document_id in found]


def needs_purge(connection: Connection) -> bool:
    (removed,) = connection.execute("SELECT count(*) FROM removed").fetchone()
    if not removed:
        return False
    (live,) = connection.execute("SELECT count(*) FROM documents").fetchone()
    return bool(removed > live * PURGE_AT_SHARE)


def purge(connection: Connection) -> None:
    """Free what removed documents left behind. Searches skip it anyway, by joining with live rows.

    Before SQLite 3.43, a row leaves a contentless FTS5 table only when it is given its words again.
    We keep no copy of them, so they are read back from the index itself.
    """
    connection.execute("REPLACE INTO settings VALUES ('.last_number', ?)", [last_number(connection)])
    for statement in (
        """CREATE TEMP TABLE removed_words AS
        SELECT doc, group_concat(term, ' ') AS text
        FROM (SELECT doc, term FROM word_instances WHERE +doc IN removed ORDER BY doc, offset)
        GROUP BY doc""",
        "INSERT INTO words (words, rowid, text) SELECT 'delete', doc, text FROM removed_words",
        "INSERT INTO words (words) VALUES ('optimize')",
        "DROP TABLE removed_words",
        "DELETE FROM removed",
        "DELETE FROM names WHERE NOT EXISTS (SELECT 1 FROM postings WHERE name_id = names.name_id)",
        "DELETE FROM name_keys WHERE name_id NOT IN (SELECT name_id FROM names)",
    ):
        connection.execute(statement)
