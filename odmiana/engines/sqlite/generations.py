"""Builds of the index `news.db`, in files beside it: the draft, and the build that the last swap replaced.

Renaming a file under its readers would leave them on the old one, and mix up the two files' logs. So a swap
copies the draft's pages over the live file's, in one transaction.
"""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from odmiana.engines.changes import Checkpoint, Slice
from odmiana.engines.rebuilding import StoredDocument
from odmiana.engines.sqlite import database, writing
from odmiana.engines.sqlite.database import Database
from odmiana.engines.sqlite.engine import SqliteEngine
from odmiana.engines.sqlite.erasing import BUILD_BYTES, DRAFT, beside, kept_builds
from odmiana.engines.sqlite.journal import SqliteJournal, replace_journal
from odmiana.engines.sqlite.schema import decode_body, json_list
from odmiana.errors import EngineError, MissingIndexError
from odmiana.model import Document

_PLAN, _BUILD = ".plan", ".build"
_PAGE = 250
# Fewer pages than an empty index has, so that a backup's first step is never its last.
_STEP_PAGES = 8


class SqliteGeneration:
    """One build of the index in a file, which a rebuild can read from or write to."""

    def __init__(self, path: Path) -> None:
        self.engine = SqliteEngine(path)
        self.database = self.engine.database

    def mark(self) -> Checkpoint:
        with self.database.transaction() as connection:
            last, build = writing.last_number(connection), _hidden(connection, _BUILD)
            (count,) = connection.execute("SELECT count(*) FROM documents").fetchone()
        # Each build numbers its documents anew.
        return Checkpoint({build: last}, {build: last, "documents": count})

    def changed(self, since: Checkpoint, now: Checkpoint, part: Slice) -> Iterator[StoredDocument]:
        ((build, last),) = now.stored.items()
        after = since.stored.get(build, 0)
        statement = """SELECT doc, id, body, lang FROM documents CROSS JOIN bodies USING (doc)
            WHERE doc > ? AND doc <= ? ORDER BY doc LIMIT ?"""
        # Each page has its own transaction, since a long one would let the writers' log grow without end.
        while True:
            with self.database.transaction() as connection:
                rows = connection.execute(statement, [after, last, _PAGE]).fetchall()
            if not rows:
                return
            yield from (StoredDocument(decode_body(document_id, body)[0], lang) for _, document_id, body, lang in rows)
            after = rows[-1][0]

    def present(self, ids: Sequence[str]) -> set[str]:
        statement = "SELECT documents.id FROM json_each(?) CROSS JOIN documents ON documents.id = value"
        with self.database.transaction() as connection:
            return {found for (found,) in connection.execute(statement, [json_list(list(ids))])}

    def fetch(self, ids: Sequence[str]) -> list[Document]:
        statement = """SELECT documents.id, body FROM json_each(?)
            CROSS JOIN documents ON documents.id = value CROSS JOIN bodies USING (doc)"""
        with self.database.transaction() as connection:
            return [decode_body(*row)[0] for row in connection.execute(statement, [json_list(list(ids))])]

    def ids(self) -> Iterator[str]:
        statement = "SELECT id FROM documents"
        with self.database.transaction() as connection, closing(connection.execute(statement)) as rows:
            yield from (document_id for (document_id,) in rows)

    def languages(self) -> list[str]:
        with self.database.transaction() as connection:
            return sorted(lang for (lang,) in connection.execute("SELECT DISTINCT lang FROM bodies"))

    def count(self) -> int:
        return self.engine.info().documents

    def hidden(self, key: str) -> str | None:
        """A setting that rebuilding keeps for itself. It is empty if unset, and None if there is no index yet."""
        with suppress(MissingIndexError), self.database.transaction() as connection:
            return _hidden(connection, key)
        return None


class SqliteGenerations:
    """Makes a draft of an index's file, swaps it with the live build, and keeps that one for a rollback."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self.live = SqliteGeneration(path)
        self._draft: SqliteGeneration | None = None
        self._open = ExitStack()

    def draft(self, plan: str, *, shared: bool) -> SqliteGeneration:
        """Resume the draft that was begun for this plan, or start an empty one."""
        self._lock()
        path = self._beside(DRAFT)
        draft = self._draft = SqliteGeneration(path)
        if draft.hidden(_PLAN) != plan:  # raises if the file is not our index
            draft.engine.close()
            _delete(path)
            self._reserve(path)
            draft.engine.create()
            draft.engine.save_settings({_PLAN: plan})
        return draft

    def has_previous(self) -> bool:
        """Whether there is an earlier build to roll back to."""
        return self._beside(self.live.hidden(_BUILD) or "").exists()

    def previous(self) -> SqliteGeneration:
        """Take the previous build as the draft, so that the next swap rolls back to it."""
        self._lock()
        self._draft = SqliteGeneration(self._beside(self.live.hidden(_BUILD) or ""))
        return self._draft

    def swap(self, finish: Callable[[], None], entries: Sequence[str] = ()) -> None:
        """Keep a copy of the live build and overwrite it with the draft. `finish` runs once writers are locked out."""
        draft, build = self._draft, secrets.token_hex(BUILD_BYTES)
        assert draft is not None
        current = self.live.hidden(_BUILD)
        if current is not None:
            self._delete_builds(but=current)  # a killed run's copy may take the room that this one needs

        def locked() -> None:
            draft.engine.save_settings({_BUILD: build})
            finish()
            kept = () if current is None else SqliteJournal(self.live.database).entries()
            replace_journal(draft.database, [*kept, *entries])

        try:
            # The old build's file is named after the new build, so the commit also says which file to roll back to.
            # It is copied before the lock is taken, since a rollback catches up with later writes anyway.
            if current is not None:
                self._reserve(self._beside(build))
                _keep(self.live.database, Database(self._beside(build)))
            self.live.database.prepare()
            _overwrite(draft.database, self.live.database, locked)
        except BaseException:
            if self.live.hidden(_BUILD) != build:
                _delete(self._beside(build))
            raise
        draft.engine.close()
        _delete(self._beside(DRAFT))
        self._delete_builds(but=build)
        self.live.database.empty_log(wait=False)

    def close(self) -> None:
        for generation in filter(None, (self.live, self._draft)):
            generation.engine.close()
        self._open.close()

    def _beside(self, suffix: str) -> Path:
        return beside(self._path, suffix)

    def _delete_builds(self, *, but: str) -> None:
        for path in kept_builds(self._path):
            if path != self._beside(but):
                _delete(path)

    def _reserve(self, path: Path) -> None:
        """Create the file with the index's permissions, so that a copy is no more readable than the original."""
        with Database(path).explained(), suppress(FileNotFoundError):
            path.touch(self._path.stat().st_mode & 0o777)

    def _lock(self) -> None:
        """Keep other rebuilds out. SQLite's own lock works on every system, and is released when the process ends."""
        lock = Database(self._beside("lock"))
        with lock.explained():
            connection = self._open.enter_context(closing(lock.connect("rwc")))
            connection.execute("PRAGMA busy_timeout = 0")
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise EngineError(f"another process is rebuilding {self.live.engine.location}") from None
                raise


def _hidden(connection: sqlite3.Connection, key: str) -> str:
    return str(connection.execute("SELECT ifnull(max(value), '') FROM settings WHERE key = ?", [key]).fetchone()[0])


def _keep(source: Database, target: Database) -> None:
    with target.explained(), closing(source.connect("rw")) as reading, closing(target.connect("rwc")) as copy:
        reading.backup(copy)


def _overwrite(source: Database, target: Database, when_locked: Callable[[], None]) -> None:
    """Copy the source over the target, and call `when_locked` once no one else can write to the target.

    A backup holds the target's write lock from its first step, and starts anew when the source changes.
    """
    pending, deadline = [when_locked], time.monotonic() + database.LOCK_WAIT_SECONDS

    def after_step(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_OK and pending:
            pending.pop()()
        elif status == sqlite3.SQLITE_BUSY and time.monotonic() > deadline:
            raise EngineError(f"{target.path} is locked by another writer: try again when it has finished")

    with target.explained(), closing(source.connect("rw")) as reading, closing(target.connect("rw")) as writing_to:
        writing_to.execute("PRAGMA synchronous = FULL")
        reading.backup(writing_to, pages=_STEP_PAGES, progress=after_step)


def _delete(path: Path) -> None:
    # The logs go first, or a new file of the same name could take them for its own.
    with Database(path).explained():
        for suffix in ("-wal", "-shm", "-journal", ""):
            path.with_name(path.name + suffix).unlink(missing_ok=True)
