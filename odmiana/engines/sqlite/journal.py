"""An index's log, in a table of its file. The first entry creates the table, so older files need no upgrade."""

import sqlite3
from collections.abc import Sequence

from odmiana.engines.sqlite.database import Database

_TABLE = "CREATE TABLE IF NOT EXISTS corrections (number INTEGER PRIMARY KEY, entry TEXT NOT NULL)"
_APPEND = "INSERT INTO corrections (entry) VALUES (?)"


class SqliteJournal:
    """A `Journal` in a SQLite file."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: tuple[str, ...] = ()

    def entries(self) -> tuple[str, ...]:
        known = self._known
        with self._database.transaction() as connection:
            # The last known entry is read again, which shows whether the file was made anew.
            last = known[-1:]
            found = tuple(_entries_after(connection, len(known) - len(last)))
            if found[: len(last)] != last:
                known = self._known = tuple(_entries_after(connection, 0))
            elif new := found[len(last) :]:
                known = self._known = (*known, *new)
        return known

    def append(self, entry: str) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(_TABLE)
            connection.execute(_APPEND, [entry])

    def close(self) -> None:
        self._database.close()


def replace_journal(target: Database, entries: Sequence[str]) -> None:
    """Put these entries in the place of a build's own, unless there are none."""
    if entries:
        with target.transaction(write=True) as connection:
            connection.execute(_TABLE)
            connection.execute("DELETE FROM corrections")
            connection.executemany(_APPEND, zip(entries))


def _entries_after(connection: sqlite3.Connection, number: int) -> list[str]:
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'corrections'").fetchone():
        return []
    rows = connection.execute("SELECT entry FROM corrections WHERE number > ? ORDER BY number", [number])
    return [entry for (entry,) in rows]
