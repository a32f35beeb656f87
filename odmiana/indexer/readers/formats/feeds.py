"""RSS and Atom: a document for each entry."""

import io
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import feedparser

from odmiana.errors import InputError
from odmiana.indexer.readers.dates import parse_date
from odmiana.indexer.readers.formats.html import html_to_text
from odmiana.indexer.readers.ids import short_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE, MAX_WHOLE_FILE_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.decoding import decode_markup
from odmiana.indexer.readers.transport.streams import Stream
from odmiana.model import Rejection

_AS_UTF8 = {"content-type": "application/xml; charset=utf-8"}
_ENDINGS = ("</rss>", "</feed>", ":feed>", "RDF>")


def read_feed(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a row for each entry of an RSS or Atom feed."""
    text = decode_markup(stream.whole(MAX_WHOLE_FILE_SIZE), stream.named_encoding).lstrip()
    try:
        # Given anything but a stream, the library would take it for an address or a path.
        feed = feedparser.parse(
            io.BytesIO(text.encode()), response_headers=_AS_UTF8, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError) as error:  # A character reference that is no character.
        raise InputError(f"not a valid feed ({error})") from None
    links = Counter(entry.get("link") for entry in feed.entries)
    for number, entry in enumerate(feed.entries, 1):
        place = f"{stream.file.place}, item {number}"
        # Some feeds point every entry at one page.
        name = entry.get("id") or (entry.get("link", "") if links[entry.get("link")] == 1 else "")
        try:
            yield Row(place, {"id": short_id(name), **_values(entry, feed.feed.get("language"))})
        except InputError as error:
            yield Rejection(place, str(error))
    # The library reads on past a stray ampersand, and that loses nothing. A missing end does.
    if feed.bozo and not any(ending in text for ending in _ENDINGS):
        raise InputError("the feed is cut short, and the rest is lost")


def _values(entry: Any, feed_language: str | None) -> dict[str, Any]:
    # Atom may carry a picture or any other file as content.
    contents = [own for own in entry.get("content", ()) if own.type.startswith("text/") or "html" in own.type]
    body = max(contents, key=lambda content: len(content.value), default=None)
    text, summary = _text(body), _text(entry.get("summary_detail"))
    link = entry.get("link") or ""
    values = {
        "title": _text(entry.get("title_detail")),
        "text": text or summary,
        # A summary is often the text's own opening, cut short.
        "snippet": summary if text and not text.startswith(summary[:50]) else "",
        # The library takes the guid for a missing link, though many feeds put a bare number there.
        "url": link if link != entry.get("id") or "/" in link else "",
        "date": _date(entry),
        "lang": entry.get("language") or (body or {}).get("language") or feed_language,
    }
    if entry.get("author"):
        values["author"] = entry.author
    if categories := [tag.term for tag in entry.get("tags", ()) if tag.term]:
        values["category"] = categories
    return values


def _text(detail: Any) -> str:
    if not detail:
        return ""
    if len(detail.value) > MAX_DOCUMENT_SIZE:
        raise InputError(f"the entry is longer than {MAX_DOCUMENT_SIZE:,} characters")
    return html_to_text(detail.value) if "html" in detail.type else str(detail.value)


def _date(entry: Any) -> datetime | str | None:
    key = next((key for key in ("published", "created", "updated") if dict.get(entry, key)), None)
    if key is None:
        return None
    try:
        return parse_date(entry[key])
    except InputError:
        # The library knows more of RFC 822, such as two-digit years, but drops the zone.
        if not (parsed := entry.get(f"{key}_parsed")):
            return str(entry[key])  # It is reported when the row is converted.
        year, month, day, hour, minute, second = parsed[:6]
        return datetime(year, month, day, hour, minute, min(second, 59), tzinfo=UTC)
