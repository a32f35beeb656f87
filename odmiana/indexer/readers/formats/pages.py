"""Saved web pages: the article, its title and its date, without menus and comments."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from lxml.etree import ParserError
from lxml.html import HTMLParser, document_fromstring

from odmiana.errors import InputError
from odmiana.indexer.readers.dates import parse_date
from odmiana.indexer.readers.formats.html import MENUS
from odmiana.indexer.readers.ids import file_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.transport.decoding import decode_markup
from odmiana.indexer.readers.transport.streams import Stream
from odmiana.indexer.reporting import Notice

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we never call, warns of missing extras.
    import trafilatura

# The extensive search takes any date on the page, such as the year in its footer.
_DATE_SEARCH = {"original_date": True, "extensive_search": False}
_PUBLISHED = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
_LANGUAGE = (
    "/html/@lang | /html/@*[name()='xml:lang'] | //meta[@property='og:locale']/@content"
    " | //meta[translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)
_PUBLISHED_IN_JSON = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_DESCRIPTION = "//meta[@property='og:description']/@content"
_LEAD_CANDIDATES = "(//h1[normalize-space()])[1]/following::*[self::p or self::div or self::h2][position() <= 150]"
_OPENING = 40
_LONGEST_LEAD = 1000
_SITE_NAME = re.compile(r" [|/–—-]")
# Links to other articles, whose names are not this one's, and the labels of advertisements.
_INTERRUPTION = re.compile(
    r"reklama|реклама|advertisement|zobacz więcej"
    r"|(?:(?:czytaj|zobacz)(?: też| także| również)?|čtěte také|читайте также|читайте також|read also):.{0,200}",
    re.IGNORECASE,
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MOJIBAKE = re.compile("[ÃÄÅÐÑ][\x80-\xbf‚„…™›]")
_TOO_DEEP = "the html is nested too deeply"
_TEXT_RUN = re.compile("[^<>]+")


def read_page(stream: Stream) -> Iterator[Row | Notice]:
    """Yield a saved page's article as one row."""
    html = decode_markup(stream.whole(MAX_DOCUMENT_SIZE), stream.named_encoding)
    article = find_article(html)
    if not article["text"]:
        yield Notice(stream.file.place, "read with no text, as no article was found in the page")
    yield Row(stream.file.place, {"id": file_id(stream.file), **article})


def find_article(html: str, url: str | None = None) -> dict[str, Any]:
    """Extract a page's article as the values of a row. A page with no article gives an empty text."""
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        page = document_fromstring(_repaired(_CONTROL.sub(" ", html)).encode(), parser=parser)
    except ParserError:  # Nothing but spaces and comments.
        return {"text": ""}
    if any("depth" in error.message for error in parser.error_log):  # The parser drops the rest of the page.
        raise InputError(_TOO_DEEP)
    language, published = page.xpath(_LANGUAGE), _declared_date(page)
    for menu in page.xpath(MENUS):  # On a short page the library falls back on all the text that it finds.
        menu.drop_tree()
    headings, lead = [_words(heading) for heading in page.iter("h1")], _lead(page)
    page_title = " ".join(page.findtext(".//title", "").split())
    try:
        article: Any = trafilatura.bare_extraction(
            page, url=url, with_metadata=True, include_comments=False, date_extraction_params=dict(_DATE_SEARCH)
        )
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    values: dict[str, Any] = {"lang": str(language[0]) if language else None}
    if article is None:
        return values | {"text": lead, "title": page_title, "url": url, "date": published}
    title = _without_site_name(article.title or page_title, headings)
    if article.author:
        values["author"] = article.author
    text = _body(article.text or "", title, lead)
    return values | {"text": text, "title": title, "url": url or article.url, "date": published or article.date}


def _repaired(html: str) -> str:
    """Sites and scrapers paste UTF-8 that was read as Latin-1 (`sÄ™dziÃ³w`) into pages that are otherwise sound."""
    if not _MOJIBAKE.search(html):
        return html
    from ftfy import fix_encoding

    return _TEXT_RUN.sub(lambda run: fix_encoding(run[0]) if _MOJIBAKE.search(run[0]) else run[0], html)


def _words(element: Any) -> str:
    return " ".join(element.text_content().split())


def _lead(page: Any) -> str:
    """The opening paragraph, which sites set apart from the body and the library then misses.

    It is told by the page's description, which repeats its start. A description shown nowhere is only advertising.
    """
    description = " ".join(page.xpath(f"string({_DESCRIPTION})").split())[:_OPENING]
    for element in page.xpath(_LEAD_CANDIDATES) if len(description) == _OPENING else ():
        words = _words(element)
        if words.startswith(description) and len(words) <= _LONGEST_LEAD and element.find(".//script") is None:
            return words
    return ""


def _without_site_name(title: str, headings: list[str]) -> str:
    opening = [heading for heading in headings if heading and title.startswith(heading)]
    return next((heading for heading in opening if _SITE_NAME.match(title, len(heading))), title)


def _body(text: str, title: str, lead: str) -> str:
    lines = [line for line in map(str.strip, text.split("\n")) if line and not _INTERRUPTION.fullmatch(line)]
    if len(lines) > 1 and lines[0].split() == title.split():  # Its names would count twice.
        del lines[0]
    if _letters(lead)[:_OPENING] not in _letters(text):
        lines.insert(0, lead)
    return "\n".join(lines)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text)))


def _declared_date(page: Any) -> datetime | None:
    """When the page says that it was published. The library gives only the day, at times that of the last change."""
    linked_data = "".join(page.xpath("//script[@type='application/ld+json']/text()"))
    for text in (*page.xpath(_PUBLISHED), *_PUBLISHED_IN_JSON.findall(linked_data)[:1]):
        with suppress(InputError):
            if (moment := parse_date(text)).year > 1970:  # A template with no date prints the epoch.
                return moment
    return None
