"""WordPress exports (WXR): the published posts and pages, without their comments."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from odmiana.errors import InputError
from odmiana.indexer.readers.exports import is_public_post, without_shortcodes
from odmiana.indexer.readers.formats.html import html_to_text
from odmiana.indexer.readers.ids import short_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.markup import with_paragraphs
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import UNDECODED, Stream
from odmiana.model import Rejection

_PIECE_SIZE = 1 << 16
_WANTED = ("item", "language", "{*}base_blog_url")
# XML forbids these, and WordPress exports whatever was pasted into a post.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_wordpress(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield a row for each published post or page."""
    site: dict[str, str] = {}
    try:
        for element in _elements(stream):
            if element.tag != "item":
                site[_name(element)] = (element.text or "").strip()
                continue
            values = {_name(child): child.text or "" for child in element.iterchildren(etree.Element)}
            if _is_public_article(values):
                place = f"{stream.file.place}:{element.sourceline}"
                categories = [category.text for category in element.iterchildren("category") if category.text]
                try:
                    yield Row(place, _article(values, site) | {"category": categories})
                except InputError as error:
                    yield Rejection(place, str(error))
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError as error:
        yield Rejection(f"{stream.file.place}:{error.lineno}", f"not valid XML ({error.msg}); the rest is not read")


def _elements(stream: Stream) -> Iterator[Any]:
    parser = etree.XMLPullParser(tag=_WANTED, encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
    text, held = stream.text(newline=None), 0
    # Plugins print blank lines before the declaration.
    piece = text.read(_PIECE_SIZE).lstrip()
    while piece:
        if stream.encoding.rivals and UNDECODED.search(piece):
            raise InputError(stream.encoding.complaint)
        held += len(piece)
        if held > MAX_DOCUMENT_SIZE:
            raise InputError(f"a post is longer than {MAX_DOCUMENT_SIZE:,} characters, and the rest is not read")
        try:
            parser.feed(UNDECODED.sub("\ufffd", _CONTROL.sub(" ", piece)).encode())
        finally:  # The posts before an error are whole.
            for _, element in parser.read_events():
                held = 0
                yield element
        piece = text.read(_PIECE_SIZE)
    parser.close()


def _name(element: Any) -> str:
    """Name an element by its prefix, since the namespace changes with the version of the export."""
    local: str = element.tag.rpartition("}")[2]
    return f"{element.prefix}:{local}" if element.prefix else local


def _is_public_article(item: dict[str, str]) -> bool:
    return is_public_post(item.get("wp:status"), item.get("wp:post_type"), bool(item.get("wp:post_password")))


def _article(item: dict[str, str], site: dict[str, str]) -> dict[str, Any]:
    # The guid is the last resort, because a copied post keeps its original's.
    home, number = site.get("wp:base_blog_url"), item.get("wp:post_id")
    name = f"{home.rstrip('/')}/?p={number}" if home and number else item.get("guid") or item.get("link", "")
    # An undated post has the year -0001 in one field and 0000 in the other.
    dates = [item.get("pubDate", ""), item.get("wp:post_date", "")]
    return {
        "id": short_id(name.strip()),
        "title": html_to_text(item.get("title", "")),
        "snippet": html_to_text(item.get("excerpt:encoded", "")),
        "html": with_paragraphs(without_shortcodes(item.get("content:encoded", ""))),
        "url": item.get("link", "").strip(),
        "date": next((date for date in dates if date and " -0001 " not in date and not date.startswith("0000")), None),
        "author": item.get("dc:creator", ""),
        "lang": site.get("language"),
    }
