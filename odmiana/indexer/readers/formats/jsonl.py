"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator

import msgspec

from odmiana.errors import InputError
from odmiana.indexer.readers.exports import plain_row, with_server_id
from odmiana.indexer.readers.fields import TEXT_FIELDS, USUAL, RowLayout, absent_names, known_keys
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import READ_ERRORS, UNDECODED, Stream, bounded_lines, describe
from odmiana.model import Rejection

TOO_LONG = f"the row is longer than {MAX_DOCUMENT_SIZE:,} characters"
TOO_DEEP = f"the row is nested deeper than {MAX_NESTING} levels"
# What real exporters write though JSON forbids it: NaN, raw tabs and half of an emoji.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

_LIST_NAMES = (
    *("articles", "artykuły", "artykuly", "data", "docs", "documents", "entries", "hits", "items", "posts"),
    *("results", "rows"),
)
_WRAPPER_LEVELS = 3
_BULK_ACTIONS = ("index", "create", "update", "delete")


def read_jsonl(stream: Stream, layout: RowLayout) -> Iterator[Row | Rejection]:
    """Yield a row or a rejection for each line. In a file for the bulk API, a line of action gives the next its id."""
    action: Row | None = None
    for row in _read_lines(stream, layout):
        if isinstance(row, Row) and _is_bulk_action(row):
            if action:
                yield Rejection(action.place, "no document follows this bulk action")
            action = None if "delete" in row.values else row
            if not action:
                yield Rejection(row.place, "a bulk delete is not carried out; use `odmiana delete`")
            continue
        if action and isinstance(row, Row):
            ((verb, details),) = action.values.items()
            if verb == "update":
                row = Rejection(action.place, "a bulk update holds only part of a document; export whole ones")
            else:
                row = row._replace(values=with_server_id(row.values, details.get("_id")))
        action = None
        yield row
    if action:
        yield Rejection(action.place, "no document follows this bulk action")


def _is_bulk_action(row: Row) -> bool:
    return len(row.values) == 1 and any(isinstance(row.values.get(verb), dict) for verb in _BULK_ACTIONS)


def _read_lines(stream: Stream, layout: RowLayout) -> Iterator[Row | Rejection]:
    place, number = stream.file.place, 0
    try:
        for number, line in enumerate(bounded_lines(stream.text(newline=None)), 1):
            if len(line) > MAX_DOCUMENT_SIZE + line.endswith("\n"):
                yield Rejection(f"{place}:{number}", TOO_LONG)
            elif not line.isspace():
                yield from read_value(line, f"{place}:{number}", stream, layout)
    except READ_ERRORS as error:
        yield Rejection(f"{place}:{number + 1}", describe(error))


def read_value(source: str, place: str, stream: Stream, layout: RowLayout) -> list[Row | Rejection]:
    """The row in a piece of JSON, or the rows that it wraps."""
    try:
        value = _decode(source)
    except UnicodeEncodeError:
        return [Rejection(place, stream.encoding.complaint)]
    except RecursionError:
        return [Rejection(place, TOO_DEEP)]
    except InputError as error:
        return [Rejection(place, str(error))]
    lists = dict(_wrapped_lists(value, "", _WRAPPER_LEVELS, layout))
    # An article whose text the user named may list its pictures or comments.
    if lists and _has_named_text(value, layout) and not any(_has_named_text(own[0], layout) for own in lists.values()):
        return [_row(value, place)]
    usual = [path for path in lists if path.rpartition(".")[2] in _LIST_NAMES]
    if not usual and not (lists and _fields_of(value).isdisjoint(TEXT_FIELDS) and len(lists) == 1):
        return [_row(value, place)]
    rows: list[Row | Rejection] = []
    for path, items in lists.items():
        if usual and path not in usual:  # It may be articles, but also their comments or categories.
            rows.append(Rejection(place, f"the list {path[:50]!r} is not read; if it holds articles, save it apart"))
        else:
            label = "item" if len(lists) == 1 else f"{path[:50]} item"
            rows += (_row(item, f"{place}, {label} {number}") for number, item in enumerate(items, 1))
    return rows


def _row(value: object, place: str) -> Row | Rejection:
    if isinstance(value, dict):
        return Row(place, value, user_named=True)
    return Rejection(place, 'the row is not a JSON object, such as {"id": "1", "text": "…"}')


def _wrapped_lists(value: object, path: str, levels: int, layout: RowLayout) -> Iterator[tuple[str, list[object]]]:
    """APIs answer with `{"articles": […]}`. An object with an id or a text of its own is a row, whatever it lists."""
    if not (levels and isinstance(value, dict)):
        return
    if not _fields_of(value).isdisjoint(("id", "text", "html")):
        return
    for name, inner in value.items():
        if not isinstance(inner, list):
            yield from _wrapped_lists(inner, f"{path}{name}.", levels - 1, layout)
        elif inner and isinstance(inner[0], dict) and (name in _LIST_NAMES or _has_text(inner[0], layout)):
            yield path + name, inner


def _has_text(value: object, layout: RowLayout) -> bool:
    return not _fields_of(value).isdisjoint(TEXT_FIELDS) or _has_named_text(value, layout)


def _has_named_text(value: object, layout: RowLayout) -> bool:
    named = {(field, name) for field, name in layout.names if field in ("text", "html")}
    return bool(named) and isinstance(value, dict) and not named <= absent_names(value, layout)


def _fields_of(value: object) -> set[str]:
    return {field for field, _ in known_keys(tuple(plain_row(value)), USUAL)} if isinstance(value, dict) else set()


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
