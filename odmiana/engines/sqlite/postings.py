"""The documents of each phrase and name. One search asks for the same ones in several transactions."""

from array import array
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from threading import Lock
from weakref import WeakKeyDictionary

import msgspec

from odmiana.engines.common import bounded_words
from odmiana.engines.sqlite.schema import json_list

MOST_REMEMBERED = 500_000
"""How many documents' numbers one connection keeps, at 8 bytes each."""
_NUMBERS_PER_ENTRY = 50
"""A list takes the room of so many numbers even when it is empty."""

_OF_PHRASES = "SELECT (SELECT json_group_array(rowid) FROM words WHERE words MATCH value) FROM json_each(?)"
_OF_NAMES = """SELECT (
    SELECT json_group_array(doc) FROM names CROSS JOIN postings USING (name_id) WHERE name = value
) FROM json_each(?)"""

numbers = msgspec.json.Decoder(list[int]).decode


class _Remembered(dict[tuple[str, str], Sequence[int]]):
    """Lists of documents, by the statement that read them and its argument."""

    def __init__(self, version: tuple[int, int]) -> None:
        self.version, self.size = version, 0


_BY_CONNECTION: WeakKeyDictionary[Connection, _Remembered] = WeakKeyDictionary()
_LOCK = Lock()


class Postings:
    """Serves one transaction. What its connection read earlier is used again if nobody has written since."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # The first number changes with the other connections' writes, and the second with this one's.
        version = connection.execute("PRAGMA data_version").fetchone()[0], connection.total_changes
        with _LOCK:
            known = _BY_CONNECTION.get(connection)
            if known is None or known.version != version or known.size > MOST_REMEMBERED:
                known = _BY_CONNECTION[connection] = _Remembered(version)
        self._known = known

    def of_phrases(self, phrases: Iterable[str]) -> dict[str, Sequence[int]]:
        """For each phrase that some documents have, their numbers. Removed documents may be among them."""
        distinct = list(filter(None, dict.fromkeys(phrases)))
        found = self._lists(_OF_PHRASES, list(map(quoted, distinct)))
        return {phrase: docs for phrase, docs in zip(distinct, found, strict=True) if docs}

    def of_names(self, names: Iterable[str]) -> list[Sequence[int]]:
        return self._lists(_OF_NAMES, list(names))

    def _lists(self, statement: str, wanted: list[str]) -> list[Sequence[int]]:
        known = self._known
        if new := [own for own in wanted if (statement, own) not in known]:
            for own, (listed,) in zip(new, self._connection.execute(statement, [json_list(new)]), strict=True):
                docs = known[statement, own] = array("q", numbers(listed))
                known.size += len(docs) + _NUMBERS_PER_ENTRY
        return [known[statement, own] for own in wanted]


def quoted(phrase: str) -> str:
    """The phrase in FTS5's syntax. Quotes keep its operators as text, and NUL would end the expression early."""
    escaped = bounded_words(phrase).replace('"', '""').replace("\0", " ")
    return f'"{escaped}"'
