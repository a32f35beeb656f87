"""Taking a deleted document's last bytes out of an index's file, its log, and the builds beside it."""

import glob
import secrets
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from odmiana.engines.sqlite import writing
from odmiana.engines.sqlite.database import Database
from odmiana.errors import EngineError, MissingIndexError

BUILD_BYTES = 4
DRAFT = "next"
# This setting stays from a purge until the file is rewritten, so the next delete finishes one that was cut short.
_UNERASED = ".unerased"


def beside(path: Path, suffix: str) -> Path:
    """The path of a file that belongs to the index at `path`."""
    return path.with_name(f"{path.name}.odmiana-{suffix}")


def kept_builds(path: Path) -> list[Path]:
    """The earlier builds of the index at `path`."""
    return list(path.parent.glob(glob.escape(beside(path, "").name) + "[0-9a-f]" * 2 * BUILD_BYTES))


def delete_everywhere(live: Database, ids: Sequence[str]) -> list[str]:
    """Erase the documents from the index, its draft and its earlier builds. Returns the ids that any of them had."""
    found, path = set(_delete(live, ids)), live.path.resolve()
    others = [other for other in (beside(path, DRAFT), *kept_builds(path)) if other.exists()]
    for other in others:
        try:
            with closing(Database(other)) as build, suppress(MissingIndexError):
                found.update(_delete(build, ids))
        except EngineError:
            if other.exists():  # or else a swap has just removed it
                raise
    if others:  # one of them may have been swapped in before we reached it
        found.update(_delete(live, ids))
    return [document_id for document_id in dict.fromkeys(ids) if document_id in found]


def purge(connection: sqlite3.Connection) -> None:
    """Take removed documents out of the tables, and note that the file's unused space may still hold them."""
    writing.purge(connection)
    connection.execute("REPLACE INTO settings VALUES (?, ?)", [_UNERASED, secrets.token_hex(8)])


def _delete(database: Database, ids: Sequence[str]) -> list[str]:
    with database.transaction(write=True) as connection:
        found = writing.remove(connection, ids)
        if connection.execute("SELECT 1 FROM removed").fetchone():
            purge(connection)
        unerased = connection.execute("SELECT key, value FROM settings WHERE key = ?", [_UNERASED]).fetchone()
    try:
        if unerased:
            # `secure_delete` is not enough: it misses the copies that rows leave when they move between pages.
            with database.explained(), closing(database.connect("rw")) as connection:
                connection.execute("VACUUM")
                connection.execute("DELETE FROM settings WHERE key = ? AND value = ?", unerased)
        if not database.empty_log(wait=True):
            raise EngineError(f"another process keeps reading an older state of {database.path}")
    except EngineError as error:
        raise EngineError(f"{error}; the documents are not yet erased from the disk, so delete them again") from error
    return found
