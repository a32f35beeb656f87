"""Noticing when two different documents have the same id."""

import sqlite3

import msgspec

from odmiana.errors import InputError
from odmiana.model import Document, Rejection


class SeenIds:
    """Keeps a hash and a place for each id of a run, in a temporary database that spills to the disk."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("PRAGMA cache_size = -16000")
        self._seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, content INTEGER, place TEXT) WITHOUT ROWID")

    def close(self) -> None:
        self._seen.close()

    def clash(self, document: Document, place: str) -> Rejection | None:
        """The report on an earlier document that this one displaces. A repeat of the same one displaces nothing."""
        rest = msgspec.json.encode((document.date, document.fields), order="sorted")
        content = hash((document.text, document.title, document.snippet, document.url, rest))
        try:
            earlier = self._seen.execute("SELECT content, place FROM seen WHERE id = ?", [document.id]).fetchone()
            self._seen.execute("REPLACE INTO seen VALUES (?, ?, ?)", [document.id, content, place])
        except sqlite3.OperationalError as error:
            raise InputError(f"{place}: cannot keep the ids in a temporary file: {error}") from error
        if earlier is None or earlier[0] == content:
            return None
        return Rejection(
            earlier[1], f"a different row at {place} has the same id {document.id!r}; an index holds only one"
        )
