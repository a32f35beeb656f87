"""From a row of named values, in whatever format it came, to a Document."""

import unicodedata
from collections.abc import Mapping
from datetime import datetime
from functools import lru_cache
from typing import Any

from odmiana.errors import InputError
from odmiana.indexer.readers.dates import parse_date
from odmiana.indexer.readers.ids import given_id, with_content_id
from odmiana.indexer.readers.limits import MAX_NESTING
from odmiana.model import Document

# Where a row fills two names of one field, the earlier is read and the other stays in `fields`.
ALIASES = {
    "id": ("id", "_id", "doc_id", "document_id", "article_id", "guid", "uuid", "identyfikator"),
    "text": ("text", "content", "body", "article_body", "full_text", "treść", "tekst"),
    "html": ("html", "content_html", "body_html"),
    "title": ("title", "headline", "tytuł", "nagłówek"),
    "snippet": ("snippet", "highlight", "lead", "summary", "description", "excerpt", "zajawka", "opis"),
    "url": ("url", "link", "permalink"),
    "date": (
        *("date", "pub_date", "published", "published_at", "date_published", "publish_date"),
        *("published_date", "publication_date", "data_publikacji", "data"),
    ),
}
_TEXT_FIELDS = ("text", "html", "title", "snippet")
_NO_TEXT = "no text field; we read " + ", ".join(name for field in _TEXT_FIELDS for name in ALIASES[field])


def to_document(row: Mapping[str, Any]) -> Document:
    """Raises InputError with the cause; the caller knows the place."""
    others = dict(row)
    found: dict[str, Any] = {}
    for field, key in _known_keys(tuple(row)):
        # Polish for "date", but in an English row it is anything.
        if isinstance(row[key], dict | list) and _fold(key) == "data":
            continue
        if found.get(field) in (None, ""):
            found[field] = others.pop(key)
    _check_has_text(found, others)

    text = _string(found, "text")
    if not text and (html := _string(found, "html")):
        from odmiana.indexer.readers.html import html_to_text

        text = html_to_text(html)
    for key, value in others.items():
        if isinstance(value, dict | list) and _deeper_than(value, MAX_NESTING):
            raise InputError(f"the field {key[:50]!r} is nested deeper than {MAX_NESTING} levels")
    document = Document(
        id=given_id(found.get("id")),
        text=text,
        title=_string(found, "title"),
        snippet=_string(found, "snippet"),
        url=_string(found, "url"),
        date=_date(found.get("date")),
        fields=others,
    )
    return document if document.id else with_content_id(document)


def _fold(name: str) -> str:
    """Makes `pubDate`, `PUB_DATE` and `pub date` one name, as it does `Treść` and `tresc`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.lower().replace("ł", "l"))))


# `_id` folds to `id`, and so shares its rank.
_RANKED = {_fold(name): (rank, field) for field, names in ALIASES.items() for rank, name in enumerate(names)}


@lru_cache(maxsize=32)
def _known_keys(keys: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Pairs of field and key, preferred keys first. Cached, because a file's rows share their keys."""
    known = [
        (rank, key != field, field, key)
        for key in keys
        if (name := _fold(key)) in _RANKED
        for rank, field in [_RANKED[name]]
    ]
    return tuple((field, key) for _, _, field, key in sorted(known))


def _check_has_text(found: Mapping[str, Any], others: Mapping[str, Any]) -> None:
    if not found.keys().isdisjoint(_TEXT_FIELDS):
        return
    # A bare link is a document, but a link beside unknown strings is likelier an article we would lose.
    if "url" not in found or any(isinstance(value, str) for value in others.values()):
        raise InputError(_NO_TEXT)


def _string(found: Mapping[str, Any], field: str) -> str:
    value = found.get(field)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | dict | list):
        raise InputError(f"the {field} must be a string")
    return str(value)


def _date(value: object) -> datetime | None:
    text = "" if value is None else str(value)
    return parse_date(text) if text.strip() else None


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(item, levels - 1) for item in items)
