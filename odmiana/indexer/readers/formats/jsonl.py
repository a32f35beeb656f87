"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator

import msgspec

from odmiana.errors import InputError
from odmiana.indexer.readers.fields import USUAL, known_keys
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import READ_ERRORS, UNDECODED, Stream, bounded_lines, describe
from odmiana.model import Rejection

TOO_LONG = f"the row is longer than {MAX_DOCUMENT_SIZE:,} characters"
TOO_DEEP = f"the row is nested deeper than {MAX_NESTING} levels"
# What real exporters write though JSON forbids it: NaN, raw tabs and half of an emoji.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

_LIST_NAMES = ("articles", "artykuły", "artykuly", "data", "documents", "entries", "items", "posts", "results", "rows")


def read_jsonl(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a row or a rejection for each line."""
    place, number = stream.file.place, 0
    try:
        for number, line in enumerate(bounded_lines(stream.text(newline=None)), 1):
            if len(line) > MAX_DOCUMENT_SIZE + line.endswith("\n"):
                yield Rejection(f"{place}:{number}", TOO_LONG)
            elif not line.isspace():
                yield from read_value(line, f"{place}:{number}", stream)
    except READ_ERRORS as error:
        yield Rejection(f"{place}:{number + 1}", describe(error))


def read_value(source: str, place: str, stream: Stream) -> list[Row | Rejection]:
    """The row in a piece of JSON, or the rows that it wraps."""
    try:
        value = _decode(source)
    except UnicodeEncodeError:
        return [Rejection(place, stream.encoding.complaint)]
    except RecursionError:
        return [Rejection(place, TOO_DEEP)]
    except InputError as error:
        return [Rejection(place, str(error))]
    if wrapped := _wrapped_rows(value):
        return [_row(item, f"{place}, item {number}") for number, item in enumerate(wrapped, 1)]
    return [_row(value, place)]


def _row(value: object, place: str) -> Row | Rejection:
    if isinstance(value, dict):
        return Row(place, value, user_named=True)
    return Rejection(place, 'the row is not a JSON object, such as {"id": "1", "text": "…"}')


def _wrapped_rows(value: object) -> list[object]:
    """APIs answer with `{"articles": […]}`. An object with an id or a text of its own is a row, whatever it lists."""
    if isinstance(value, dict):
        for name in _LIST_NAMES:
            if isinstance(items := value.get(name), list) and items and isinstance(items[0], dict):
                own = {field for field, _ in known_keys(tuple(value), USUAL)}
                return items if own.isdisjoint(("id", "text", "html")) else []
    return []


def _decode(source: str) -> object:
    try:
        return msgspec.json.decode(source)
    except msgspec.DecodeError:
        pass
    try:
        # Joining files with `cat` leaves byte-order marks, and cutting up an array leaves commas.
        row = LENIENT.decode(source.lstrip("\ufeff").rstrip().removesuffix(","))
        return msgspec.json.decode(UNDECODED.sub("\ufffd", json.dumps(row, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}") from None
    except (ValueError, msgspec.DecodeError):
        raise InputError("a number in the row is too large") from None
