"""An append-only log that belongs to an index and outlives its rebuilds. Entries are opaque strings here."""

from pathlib import Path
from typing import Protocol

from odmiana.engines import is_server


class Journal(Protocol):
    """One index's log. Any number of threads and hosts may read and write it."""

    def entries(self) -> tuple[str, ...]:
        """All the entries at this moment, oldest first. Only those that are new since the last call are fetched."""

    def append(self, entry: str) -> None:
        """Store an entry durably, after every entry that is there."""

    def close(self) -> None: ...


def open_journal(target: str | Path, *, client: object | None = None) -> Journal:
    """The log of the index that `open_engine` opens with the same arguments."""
    if client is None and not is_server(target):
        from odmiana.engines.sqlite.database import Database
        from odmiana.engines.sqlite.journal import SqliteJournal

        return SqliteJournal(Database(Path(target)))

    from odmiana.engines.server.connection import connect
    from odmiana.engines.server.journal import ServerJournal

    return ServerJournal(connect(str(target), client))
