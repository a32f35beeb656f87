"""JSON that is not one object a line: arrays, and indented objects. One item is in memory at a time."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import RowLayout
from odmiana.indexer.readers.formats.jsonl import LENIENT, TOO_DEEP, TOO_LONG, read_value
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import READ_ERRORS, Stream, describe
from odmiana.model import Rejection

_PIECE_SIZE = 1 << 16
_BETWEEN_ITEMS = re.compile(r"[\s,\ufeff]*")


def read_json(stream: Stream, layout: RowLayout) -> Iterator[Row | Rejection]:
    """Yield a row for each item of a JSON array, or for each indented object."""
    place, items = stream.file.place, _Items(stream.text(newline=None))
    try:
        for number, source in enumerate(items, 1):
            yield from read_value(source, f"{place}:{items.line}, item {number}", stream, layout)
    except READ_ERRORS as error:
        yield Rejection(f"{place}:{items.line}", describe(error))


class _Items:
    """The source text of each item. The standard parser finds where one ends."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._pending = ""
        self.line = 1

    def __iter__(self) -> Iterator[str]:
        in_array = False
        while first := self._next_character():
            if first == ("]" if in_array else "["):
                in_array = not in_array
                self._drop(1)
            else:
                end = self._item_end()
                yield self._pending[:end]
                self._drop(end)
        if in_array:
            raise InputError("the JSON array is cut short: it has no closing ]")

    def _next_character(self) -> str:
        while True:
            gap = _BETWEEN_ITEMS.match(self._pending)
            self._drop(gap.end() if gap else 0)
            if self._pending or not self._read_more():
                return self._pending[:1]

    def _item_end(self) -> int:
        while True:
            try:
                return LENIENT.raw_decode(self._pending)[1]
            except json.JSONDecodeError as error:
                if self._read_more():
                    continue
                ran_out = error.msg.startswith("Unterminated") or error.pos >= len(self._pending) - len("\\u0000")
                if ran_out and len(self._pending) > MAX_DOCUMENT_SIZE:
                    raise InputError(f"{TOO_LONG}, and the rest is not read") from None
                self.line += error.lineno - 1
                raise InputError(f"not valid JSON ({error.msg.removesuffix(' at')}); the rest is not read") from None
            except RecursionError:
                raise InputError(f"{TOO_DEEP}, and the rest is not read") from None
            except ValueError:
                raise InputError("a number in the row is too large, and the rest is not read") from None

    def _read_more(self) -> bool:
        held = len(self._pending)
        self._pending += self._text.read(min(max(_PIECE_SIZE, held), MAX_DOCUMENT_SIZE + 1 - held))
        return len(self._pending) > held

    def _drop(self, length: int) -> None:
        self.line += self._pending.count("\n", 0, length)
        self._pending = self._pending[length:]
