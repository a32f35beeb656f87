"""A read-only map from many strings to few distinct values."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import marisa_trie
import msgspec

Value = TypeVar("Value")


class _Stored(msgspec.Struct, array_like=True):
    keys: bytes
    width: str
    rows: bytes
    values: list[msgspec.Raw]


class TrieTable(Generic[Value]):
    """Keys live in a trie and values are decoded on first use, so a large table opens in milliseconds."""

    def __init__(self, data: bytes, value_type: Any) -> None:
        stored = msgspec.msgpack.decode(data, type=_Stored)
        self._trie = marisa_trie.Trie().frombytes(stored.keys)
        self._rows = array(stored.width, stored.rows)
        self._encoded = stored.values
        self._decoded: list[Value | None] = [None] * len(stored.values)
        self._decode: Callable[[msgspec.Raw], Value] = msgspec.msgpack.Decoder(value_type).decode

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[str]:
        keys: list[str] = self._trie.keys()
        return iter(keys)

    def get(self, key: str) -> Value | None:
        position = self._trie.get(key)
        return None if position is None else self._at(position)

    def among(self, keys: Sequence[str]) -> list[tuple[int, Value]]:
        """The values of those keys that the table has, each with its key's place in the list."""
        return [(at, self._at(own)) for at, own in enumerate(map(self._trie.get, keys)) if own is not None]

    def items(self) -> Iterator[tuple[str, Value]]:
        return ((key, self._at(position)) for key, position in self._trie.iteritems())

    def _at(self, position: int) -> Value:
        row: int = self._rows[position]
        value = self._decoded[row]
        if value is None:
            value = self._decoded[row] = self._decode(self._encoded[row])
        return value

    def starting_with(self, prefix: str) -> list[str]:
        keys: list[str] = self._trie.keys(prefix)
        return keys

    def prefixes(self, text: str) -> list[str]:
        """The keys that the text starts with, shortest first."""
        keys: list[str] = self._trie.prefixes(text)
        return keys


def encode_table(entries: Mapping[str, Any]) -> bytes:
    """The bytes that `TrieTable` reads. Equal values are stored once."""
    trie = marisa_trie.Trie(sorted(entries))
    rows_by_value: dict[bytes, int] = {}
    rows = [
        rows_by_value.setdefault(msgspec.msgpack.encode(entries[trie.restore_key(position)]), len(rows_by_value))
        for position in range(len(trie))
    ]
    width = "H" if len(rows_by_value) <= 0xFFFF else "I"
    values = [msgspec.Raw(value) for value in rows_by_value]
    return msgspec.msgpack.encode(_Stored(trie.tobytes(), width, array(width, rows).tobytes(), values))
