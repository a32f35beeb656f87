"""A search's hits as an Atom feed (RFC 4287)."""

import re
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from odmiana.plugin.results import Hit, Results

FEED_ENTRIES = 50
_UNDATED = datetime(1970, 1, 1, tzinfo=UTC)
"""Atom requires a date, and one that moved would make readers show the entry again."""
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def atom(results: Results, identity: str) -> bytes:
    """`identity` is any text that tells this search from others, and becomes the feed's id."""
    title = results.query
    for person in results.persons:
        title = title.replace(person.typed, person.name) if person.typed.startswith("person:") else title
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    updated = max(map(_updated, results.hits), default=_UNDATED)
    _add(feed, id=_urn(f"search:{identity}"), title=title.strip() or "Odmiana", updated=updated.isoformat())
    _add(SubElement(feed, "author"), name="Odmiana")
    for hit in results.hits:
        entry = SubElement(feed, "entry")
        _add(
            entry,
            id=_urn(f"document:{hit.id}:{hit.url}"),
            title=hit.title.text if hit.title else hit.id,
            updated=_updated(hit).isoformat(),
            content=" ".join(passage.text for passage in hit.snippets),
        )
        if hit.url.lower().startswith(("http://", "https://")):
            SubElement(entry, "link", href=_text(hit.url))
        for name, values in hit.fields.items():
            for value in values:
                SubElement(entry, "category", term=_text(value), label=_text(f"{name}: {value}"))
    return bytes(tostring(feed, encoding="utf-8", xml_declaration=True)) + b"\n"


def _add(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = _text(text)


def _text(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)


def _urn(name: str) -> str:
    return uuid5(NAMESPACE_URL, _text(f"odmiana:{name}")).urn


def _updated(hit: Hit) -> datetime:
    moment = hit.date or _UNDATED
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
