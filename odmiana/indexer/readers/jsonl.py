"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

import msgspec

from odmiana.errors import InputError
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING
from odmiana.indexer.readers.rows import to_document
from odmiana.indexer.readers.streams import READ_ERRORS, Stream, describe
from odmiana.model import Document, Rejection

_SURROGATE = re.compile("[\ud800-\udfff]")
_ARRAY_OR_INDENTED = re.compile(r'\s*+(?:\[\s*+[{\]]|\{[ \t]*+[\r\n]\s*+")')
_SKIP_SIZE = 1 << 20


def read_jsonl(stream: Stream) -> Iterator[Document | Rejection]:
    place = stream.file.place
    if _ARRAY_OR_INDENTED.match(stream.preview()):
        yield Rejection(place, "JSON, but not one object a line; convert it, an array with jq -c '.[]'")
        return
    number = 0
    try:
        for number, line in enumerate(_bounded_lines(stream.text(newline=None)), 1):
            if len(line) > MAX_DOCUMENT_SIZE + line.endswith("\n"):
                yield Rejection(f"{place}:{number}", f"the row is longer than {MAX_DOCUMENT_SIZE:,} characters")
            elif not line.isspace():
                yield _read_row(line, stream, number)
    except READ_ERRORS as error:
        yield Rejection(f"{place}:{number + 1}", describe(error))


def _bounded_lines(text: TextIO) -> Iterator[str]:
    """An overlong line is cut just past the limit, and its rest is skipped in pieces."""
    while line := text.readline(MAX_DOCUMENT_SIZE + 1):
        yield line
        while line and not line.endswith("\n"):
            line = text.readline(_SKIP_SIZE)


def _read_row(line: str, stream: Stream, number: int) -> Document | Rejection:
    try:
        return to_document(_decode(line))
    except UnicodeEncodeError:
        cause = stream.undecodable()
    except RecursionError:
        cause = f"the row is nested deeper than {MAX_NESTING} levels"
    except InputError as error:
        cause = str(error)
    return Rejection(f"{stream.file.place}:{number}", cause)


def _decode(line: str) -> dict[str, Any]:
    try:
        row = msgspec.json.decode(line)
    except msgspec.DecodeError:
        row = _decode_leniently(line)
    if not isinstance(row, dict):
        raise InputError('the row is not a JSON object, such as {"id": "1", "text": "…"}')
    return row


def _decode_leniently(line: str) -> object:
    """What real exporters write though JSON forbids it: NaN, raw tabs and half of an emoji.

    Joining files with `cat` also leaves byte-order marks at the starts of lines.
    """
    try:
        row = json.loads(line.strip("\ufeff\n"), strict=False, parse_constant=lambda _: None)
        return msgspec.json.decode(_SURROGATE.sub("\ufffd", json.dumps(row, ensure_ascii=False)))
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}") from None
    except (ValueError, msgspec.DecodeError):
        raise InputError("a number in the row is too large") from None
