"""What is new for a list of queries. The ids already told are kept, so a document that is indexed late counts too."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from datetime import date
from hashlib import blake2b
from pathlib import Path
from typing import Any

from msgspec import Struct

from odmiana.errors import InputError, UnknownFieldError
from odmiana.index import Index
from odmiana.model import Rejection, field_tags
from odmiana.plugin.results import FoundAs, Hit

_APPLICATION_ID = int.from_bytes(b"OdmW")


class News(Struct, frozen=True):
    """A document that no earlier run has told, with the watched queries that find it."""

    queries: tuple[str, ...]
    hit: Hit


def watch(
    index: Index,
    queries: Iterable[str],
    state: str | Path,
    *,
    start: date | str | None = None,
    fields: Mapping[str, Any] | None = None,
    only: FoundAs | None = None,
    show: Sequence[str] = (),
    on_reject: Callable[[Rejection], None] | None = None,
) -> Iterator[News]:
    """Yield each new document once. It is saved as told in the file `state` when the next is asked for.

    The first run of a query tells nothing, or only the hits that are dated from `start` on.
    A query that cannot be run goes to `on_reject`. Without that it raises InputError.
    """
    if isinstance(queries, str):
        raise InputError("watch takes several queries: pass a list")

    def ids(query: str, since: date | str | None = None) -> set[str]:
        found = index.search(query, size=None, snippets=False, since=since, fields=fields, only=only)
        return {hit.id for hit in found.hits}

    try:
        with closing(_Memory(Path(state))) as memory:
            finders: dict[str, list[str]] = defaultdict(list)
            keys, earlier = [], set()
            for query in dict.fromkeys(queries):
                try:
                    new = memory.untold(ids(query))
                except InputError as error:
                    if on_reject is None or isinstance(error, UnknownFieldError):
                        raise
                    on_reject(Rejection(query[:100], str(error)))
                    continue
                if not memory.has_run(key := _key(query, fields, only)):
                    keys.append(key)
                    earlier |= new
                    new &= ids(query, start) if start else set()
                for document_id in new:
                    finders[document_id].append(query)
            # A query that is new on the list must not swallow what is news for another.
            memory.save(earlier - finders.keys(), keys)
            for query in dict.fromkeys(own for found_by in finders.values() for own in found_by):
                untold = memory.untold(own for own, found_by in finders.items() if query in found_by)
                for hit in index.hits(query, ids=untold, fields=fields, only=only, show=show):
                    yield News(tuple(finders[hit.id]), hit)
                    memory.save([hit.id])
    except sqlite3.Error as error:
        is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        raise InputError(f"{state}: {'another run is using it' if is_busy else error}") from error


def _key(query: str, fields: Mapping[str, Any] | None, only: FoundAs | None) -> bytes:
    """What the state file knows a query and its filters by. It is a hash, so that the file names nobody."""
    return blake2b(ascii((query, sorted(field_tags(fields or {})), only)).encode(), digest_size=16).digest()


class _Memory:
    """The queries that have run and the documents that were told, in a SQLite file that one run holds at a time."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(path, timeout=0)
        try:
            self._prepare(path)
        except BaseException:
            self.close()
            raise

    def _prepare(self, path: Path) -> None:
        run = self._connection.execute
        is_ours = run("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID
        if not is_ours and run("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
            raise InputError(f"{path} is not the state of a watch list")
        self._connection.executescript(
            f"""PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; PRAGMA application_id = {_APPLICATION_ID};
            CREATE TABLE IF NOT EXISTS queries (key BLOB PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE IF NOT EXISTS told (id TEXT PRIMARY KEY) WITHOUT ROWID; COMMIT"""
        )

    def has_run(self, key: bytes) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM queries WHERE key = ?", [key]).fetchone())

    def untold(self, ids: Iterable[str]) -> set[str]:
        return {own for own in ids if not self._connection.execute("SELECT 1 FROM told WHERE id = ?", [own]).fetchone()}

    def save(self, ids: Iterable[str], keys: Iterable[bytes] = ()) -> None:
        with self._connection:
            self._connection.executemany("INSERT OR IGNORE INTO told VALUES (?)", zip(ids))
            self._connection.executemany("INSERT OR IGNORE INTO queries VALUES (?)", zip(keys))

    def close(self) -> None:
        self._connection.close()
