"""Opens transactions on an index's file from any thread, and explains SQLite's failures to the user."""

import os
import sqlite3
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Lock
from weakref import WeakSet

from odmiana.engines.common import check_format
from odmiana.engines.sqlite.schema import APPLICATION_ID, SCHEMA
from odmiana.errors import EngineError, MissingIndexError

LOCK_WAIT_SECONDS = 30.0
CACHE_KIB = 32_000

_FAILURES = {
    sqlite3.SQLITE_BUSY: "{path} is locked by another writer: try again when it has finished",
    sqlite3.SQLITE_FULL: "cannot write to {path}: the disk is full",
    sqlite3.SQLITE_IOERR: "cannot use {path}: input/output error (is the disk full?)",
    sqlite3.SQLITE_READONLY: "cannot write to {path}: the file or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot open {path}: it must be a file in an existing, writable folder",
    sqlite3.SQLITE_NOTADB: "{path} is not an Odmiana index",
    sqlite3.SQLITE_CORRUPT: "{path} is damaged: restore it, or index the documents into a new file",
}


_POOLS: WeakSet["Database"] = WeakSet()
_POOLS_LOCK = Lock()


class _Pooled(sqlite3.Connection):
    inode: int | None = None
    """Tells the file that it opened from a later one at the same path."""


class Database:
    """One index's SQLite file, with a pool of connections to it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.absolute()
        # Threads share a pool of connections, since web servers may start a new thread for each request.
        self._idle: deque[_Pooled] = deque()
        with _POOLS_LOCK:
            _POOLS.add(self)

    def create(self) -> None:
        """Create the file and its tables, unless it holds an index already."""
        with self.explained(), closing(self._connect_to_write("rwc")) as connection:
            if self._holds_index(connection):
                return
            _set_up(connection)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                if not self._holds_index(connection):  # another process may have got the lock first
                    for statement in SCHEMA:
                        connection.execute(statement)

    def prepare(self) -> None:
        """Make a file that holds no index yet, but can be read while one is copied into it."""
        with self.explained(), closing(self._connect_to_write("rwc")) as connection:
            if not self._holds_index(connection):
                _set_up(connection)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Lend a connection that sees one snapshot of the index. Its writes are stored whole or not at all."""
        with self.explained():
            connection = self._idle_connection()
            if connection is None:
                if not write and self._is_read_only() and self._log_size() is None:
                    yield from self._without_locks()
                    return
                connection = self._open_index()
            try:
                with connection:
                    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    if write:  # a newer Odmiana may have rebuilt it since it was opened
                        check_format(connection.execute("PRAGMA user_version").fetchone()[0], str(self.path))
                    yield connection
            finally:
                self._idle.append(connection)

    def _idle_connection(self) -> _Pooled | None:
        """A pooled connection, unless the file was deleted or replaced since it was opened."""
        try:
            connection = self._idle.pop()
        except IndexError:
            return None
        if connection.inode == self._inode():
            return connection
        connection.close()
        # While any connection to the old file is open, SQLite would take that file's shared memory for the new one's.
        with _POOLS_LOCK:
            for pool in _POOLS:
                if pool._file == self._file:
                    pool.close()
        return None

    def _inode(self) -> int | None:
        with suppress(FileNotFoundError):
            return self._file.stat().st_ino
        return None

    def empty_log(self, *, wait: bool) -> bool:
        """Move the write-ahead log into the file and cut it to nothing. False if others were using it."""
        deadline = time.monotonic() + (LOCK_WAIT_SECONDS if wait else 0)
        with self.explained(), closing(self.connect("rw")) as connection:
            # SQLite's own waiting would hold the other writers back.
            connection.execute("SELECT 1 FROM sqlite_master").fetchall()
            connection.execute("PRAGMA busy_timeout = 0")
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.01)
        return True

    def close(self) -> None:
        """Close the idle connections. A later transaction opens a new one."""
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def stamp(self) -> tuple[int, ...]:
        """The times at which the file and its log were last written."""
        times = []
        for path in (self._file, Path(f"{self._file.resolve()}-wal")):
            with suppress(FileNotFoundError):
                times.append(path.stat().st_mtime_ns)
        return tuple(times)

    def _is_read_only(self) -> bool:
        file, effective = self._file.resolve(), os.access in os.supports_effective_ids
        return file.is_file() and not all(
            os.access(own, os.W_OK, effective_ids=effective) for own in (file, file.parent)
        )

    def _log_size(self) -> int | None:
        """The size of the write-ahead log. None means that nobody has the file open, and it holds every write."""
        with suppress(FileNotFoundError):
            return Path(f"{self._file.resolve()}-wal").stat().st_size
        return None

    def _without_locks(self) -> Iterator[sqlite3.Connection]:
        """Read without locks, for a user who may not write, and raise if the file changed meanwhile.

        Locks need a write-ahead log. Such a user cannot create one, or would create one that the owner cannot use.
        """
        before = self._file.stat()
        try:
            with closing(self._open_index(unlocked=True)) as connection:
                yield connection
        finally:
            after = self._file.stat()
            if (before.st_mtime_ns, before.st_size) != (after.st_mtime_ns, after.st_size):
                raise EngineError(f"{self.path} was written while this user, who cannot lock it, read it: try again")

    def _connect_to_write(self, mode: str) -> _Pooled:
        # A reader of a deleted file keeps that file's log in place, and a new file would take it for its own.
        logs = [log for end in ("-wal", "-shm") if (log := Path(f"{self._file.resolve()}{end}")).exists()]
        if mode == "rwc" and not self._file.exists():
            for log in logs:
                log.unlink(missing_ok=True)
        if self._log_size() is None:
            if self._is_read_only():
                raise EngineError(_FAILURES[sqlite3.SQLITE_READONLY].format(path=self.path))
        elif self._file.exists():
            # Closing a connection that may write folds the log into the file, even into one that we refuse.
            with closing(self.connect("ro")) as looking:
                self._holds_index(looking)
        return self.connect(mode)

    def _open_index(self, *, unlocked: bool = False) -> _Pooled:
        missing = MissingIndexError(f"there is no index at {self.path}")
        if (inode := self._inode()) is None:
            raise missing
        connection = self.connect("ro&immutable=1") if unlocked else self._connect_to_write("rw")
        connection.inode = inode
        try:
            if not self._holds_index(connection):
                raise missing
            connection.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")  # overwrites the text of a replaced document
        except BaseException:
            connection.close()
            raise
        return connection

    def connect(self, mode: str) -> _Pooled:
        """Open a connection outside the pool, in a mode of SQLite's such as `ro`. The file's content is not checked."""
        return sqlite3.connect(
            f"{self._file.as_uri()}?mode={mode}",
            uri=True,
            timeout=LOCK_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=_Pooled,
        )

    def _holds_index(self, connection: sqlite3.Connection) -> bool:
        """True for our index and False for an empty database. Anything else is refused."""
        application, version, page_size, tables = connection.execute(
            """SELECT application_id, user_version, page_size, (SELECT count(*) FROM sqlite_master)
            FROM pragma_application_id, pragma_user_version, pragma_page_size"""
        ).fetchone()
        if application == APPLICATION_ID:
            check_format(version, str(self.path))
            # SQLite does not notice a file that is cut short inside its last page.
            # A full disk can leave such a file too, but then the log still has that page.
            if self._file.stat().st_size % page_size and not self._log_size():
                raise EngineError(_FAILURES[sqlite3.SQLITE_CORRUPT].format(path=self.path))
            return True
        # SQLite takes a file of one byte for an empty database.
        if application or version or tables or self._file.stat().st_size == 1:
            raise EngineError(_FAILURES[sqlite3.SQLITE_NOTADB].format(path=self.path))
        return False

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's and the system's errors into an `EngineError` that names the file and the cause."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            message = _FAILURES.get(primary_code, "cannot use {path}: {error}")
            raise EngineError(message.format(path=self.path, error=error)) from error


def _set_up(connection: sqlite3.Connection) -> None:
    # Articles are too large to fill the default pages of 4 KiB well.
    connection.execute("PRAGMA page_size = 8192")
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:  # if two processes switch at once, one fails without waiting
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(0.01)
