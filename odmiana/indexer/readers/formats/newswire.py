"""The news agencies' formats, NITF and NewsML-G2: a document for each text item."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from odmiana.errors import InputError
from odmiana.indexer.readers.ids import file_id, short_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.markup import visible_text
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.streams import Stream
from odmiana.indexer.reporting import Notice
from odmiana.model import Rejection

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_BLOCKS = ("p", "div", "br", "li", "td", "th", "dt", "dd", "block", "caption", "media-caption", "hl2", "h1", "h2", "h3")
_UNSEEN = ("script", "style", "media-metadata", "media-object", "alt-code")


def read_newswire(stream: Stream) -> Iterator[Row | Rejection]:
    """Yield the article of a NITF file, or each text item of a NewsML-G2 file."""
    root, place = _parse(stream), stream.file.place
    if root.tag == "nitf":
        name = _first(root, "head/docdata/doc-id/@id-string") or file_id(stream.file)
        yield Row(place, _nitf(root) | {"id": short_id(name)})
        return
    items = list(root.iter("newsItem"))
    if not items:
        raise InputError("the NewsML-G2 file holds no news item")
    for item in items:
        own_place = f"{place}:{item.sourceline}"
        status = _first(item, "itemMeta/pubStatus/@qcode").rpartition(":")[2]
        if status in ("canceled", "withheld"):
            yield Notice(own_place, f"skipped, as the item {item.get('guid')!r} is {status}; delete any earlier copy")
        elif item.xpath("contentSet/inlineXML | contentSet/inlineData[not(@encoding)]"):
            yield Row(own_place, _news_item(item))
        else:
            yield Notice(own_place, "skipped, as the item holds no text of its own")


def _parse(stream: Stream) -> Any:
    parser = etree.XMLParser(
        encoding=stream.named_encoding, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(stream.whole(MAX_DOCUMENT_SIZE).lstrip(), parser)
    except (etree.XMLSyntaxError, LookupError) as error:
        raise InputError(f"not valid XML ({error})") from None
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]  # The namespaces differ between versions and agencies.
        if element.tag in _BLOCKS:
            element.text, element.tail = "\u2029" + (element.text or ""), "\u2029" + (element.tail or "")
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    return root


def _nitf(root: Any) -> dict[str, Any]:
    return {
        "title": _first(root, "body/body.head/hedline/hl1", "head/title"),
        "snippet": _first(root, "body/body.head/abstract", "body/body.head/hedline/hl2"),
        "text": "\n".join(map(_text, root.xpath("body/body.content"))),
        "url": _first(root, "head/pubdata/@ex-ref"),
        "date": _first(
            root, "head/pubdata/@date.publication", "head/docdata/date.release/@norm", "head/docdata/date.issue/@norm"
        ),
        "lang": _first(root, "@xml:lang", "body/@xml:lang"),
        "author": _first(root, "body/body.head/byline"),
    }


def _news_item(item: Any) -> dict[str, Any]:
    inner = item.find("contentSet/inlineXML/nitf")
    if inner is None:
        bodies = item.xpath("contentSet/inlineXML/html/body") or item.xpath("contentSet/inlineXML")
        values = {"text": _text(bodies[0]) if bodies else visible_text(item.findtext("contentSet/inlineData"))}
    else:
        values = _nitf(inner)
    own = {
        "id": short_id(item.get("guid", "")),
        "title": _first(item, "contentMeta/headline"),
        "snippet": _first(item, "contentMeta/description"),
        "date": _first(item, "itemMeta/firstCreated", "contentMeta/contentCreated", "itemMeta/versionCreated"),
        "lang": _first(item, "contentMeta/language/@tag") or item.get(_LANG),
        "author": _first(item, "contentMeta/by", "contentMeta/creator/name"),
    }
    return values | {name: value for name, value in own.items() if value}


def _first(element: Any, *paths: str) -> str:
    found = (own.strip() if isinstance(own, str) else _text(own) for path in paths for own in element.xpath(path))
    return next(filter(None, found), "")


def _text(element: Any) -> str:
    # An entity that only a DTD defines, such as &oacute;, is left as it was written.
    blocks = visible_text("".join(element.itertext())).split("\u2029")
    return "\n".join(filter(None, (" ".join(block.split()) for block in blocks)))
