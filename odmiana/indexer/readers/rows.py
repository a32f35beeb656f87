"""From a row of named values, in whatever format it came, to a Document."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from odmiana import packs
from odmiana.errors import InputError
from odmiana.indexer.readers.bodies import likely_body
from odmiana.indexer.readers.dates import excel_date, parse_date
from odmiana.indexer.readers.exports import check_published
from odmiana.indexer.readers.fields import (
    ALIASES,
    TEXT_FIELDS,
    USUAL,
    DateOrder,
    RowLayout,
    heading_key,
    known_keys,
    listed,
    with_nested,
)
from odmiana.indexer.readers.ids import given_id, with_content_id
from odmiana.indexer.readers.limits import MAX_NESTING
from odmiana.indexer.readers.markup import visible_text
from odmiana.indexer.readers.wrapping import mend_words
from odmiana.indexer.reporting import log_warning
from odmiana.model import Document

_NO_TEXT = "no text field; we read " + ", ".join(name for field in TEXT_FIELDS for name in ALIASES[field])
_TEASER_RATIO = 3
"""A text may be only a teaser if another field has so many times as much prose."""
_FLAG_NAMES = ("published", "highlight", "lead")
"""Names of a date or a snippet that some systems give to a yes-or-no column."""
_FLAG_VALUES = frozenset({"0", "1", "true", "false", "t", "f", "yes", "no", "tak", "nie"})

UNREAD_DATE = "unread_date"
"""The field that keeps a date which could not be read."""


class UnknownBodyError(InputError):
    """A row has no text that we know of, and another of its fields looks like the article."""


class Row(NamedTuple):
    """What every reader yields."""

    place: str
    values: Mapping[str, Any]
    user_named: bool = False
    """True where the file names the fields, as JSON and tables do, so that the user's layout applies."""


def to_document(
    row: Mapping[str, Any], layout: RowLayout = USUAL, on_notice: Callable[[str], object] = log_warning
) -> Document:
    """Build a Document from a row. An InputError or a notice names only the cause, and the caller adds the place."""
    if not hasattr(row, "keys"):
        raise InputError(f"a row is a mapping such as {{'id': '1', 'text': '…'}}, and this is a {type(row).__name__}")
    check_published(row)
    others = with_nested(row, layout)
    found: dict[str, Any] = {}
    for field, key in known_keys(tuple(others), layout):
        if found.get(field) in (None, "") and not _is_homonym(field, key, others[key]):
            found[field] = others.pop(key)
    for field, name in layout.names:
        if field in ("id", "text", "html") and field not in found:
            raise InputError(f"no field {name!r} to read the {field} from; the row has {listed(row)}")
    _check_has_text(found, others)
    for field in ("url", "date"):  # Solr and Elasticsearch's `fields` put even a single value in a list.
        if isinstance(values := found.get(field), list) and len(values) == 1:
            found[field] = values[0]
    if found.get("lang") not in (None, ""):
        others["lang"] = found["lang"]

    is_verbatim = layout.is_plain or (layout.keeps_text and found.get("text") is row.get("text"))
    shown = str if layout.is_plain else visible_text
    text = mend_words(_string(found, "text") if is_verbatim else shown(_string(found, "text")))
    if layout.keeps_html and (html := _string(found, "html")):
        others["html"] = html
    elif not text and (html := _string(found, "html")):
        from odmiana.indexer.readers.formats.html import html_to_text

        text = html_to_text(html)
    for key, value in others.items():
        if isinstance(value, dict | list) and _deeper_than(value, MAX_NESTING):
            raise InputError(f"the field {key[:50]!r} is nested deeper than {MAX_NESTING} levels")
    if not (layout.is_plain or "html" in others) and (body := likely_body(others, _TEASER_RATIO * len(text))):
        advice = f"the field {body[:50]!r} looks like the article; to read it, pass --text-field {body[:50]!r}"
        if found.keys().isdisjoint(("text", "html")):
            raise UnknownBodyError(f"no text field, but {advice}, or else name the field that is the text")
        if dict(layout.names).keys().isdisjoint(("text", "html")):
            on_notice(f"the text is {'short' if text else 'empty'}, but {advice}")
    date = None
    try:
        date = _date(found.get("date"), layout.date_order, layout.lang or _bundled(str(found.get("lang") or "")[:20]))
    except InputError as error:
        others[UNREAD_DATE] = str(found["date"])
        on_notice(f"read with no date: {error}")
    document = Document(
        id=given_id(found.get("id")),
        text=text,
        title=shown(_string(found, "title")),
        snippet=shown(_string(found, "snippet")),
        url=_string(found, "url"),
        date=date,
        fields=others,
    )
    document = document if document.id else with_content_id(document)
    return replace(document, id=given_id(layout.id_prefix + document.id)) if layout.id_prefix else document


def _is_homonym(field: str, key: str, value: object) -> bool:
    """Whether a known name means something else here. `data` is Polish for "date", but anything in an English row."""
    if field == "date" and isinstance(value, dict | list):
        return heading_key(key) == "data"
    if field == "date" and isinstance(value, bool):
        return True
    is_flag = field in ("date", "snippet") and isinstance(value, int | str) and str(value)[:6].lower() in _FLAG_VALUES
    return is_flag and heading_key(key) in _FLAG_NAMES


def _check_has_text(found: Mapping[str, Any], others: Mapping[str, Any]) -> None:
    if not found.keys().isdisjoint(TEXT_FIELDS):
        return
    # A bare link is a document, but a link beside unknown strings is likelier an article we would lose.
    if "url" not in found or any(isinstance(value, str) for value in others.values()):
        body = likely_body(others)
        raise InputError(f"{_NO_TEXT}; name another with --text-field" + (f", such as {body[:50]!r}" if body else ""))


def _string(found: Mapping[str, Any], field: str) -> str:
    value = found.get(field)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if field != "url" and isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    if isinstance(value, bool | dict | list):
        raise InputError(f"the {field} must be a string")
    return str(value)


@lru_cache(maxsize=64)
def _bundled(declared: str) -> str:
    """The code of a row's language if it is bundled, or else nothing. A row must never name a pack's file."""
    code = packs.code_of(declared)
    return code if code in packs.languages() else ""


def _date(value: object, order: DateOrder | None, lang: str) -> datetime | None:
    text = "" if value is None else str(value)
    return (excel_date(text) or parse_date(text, order, lang)) if text.strip() else None


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(item, levels - 1) for item in items)
