"""Saved web pages: the article, its title and its date, without menus and comments."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lxml.etree import ParserError
from lxml.html import HTMLParser, document_fromstring

from odmiana.errors import InputError
from odmiana.indexer.readers.dates import parse_date
from odmiana.indexer.readers.decoding import decode_markup
from odmiana.indexer.readers.ids import file_id
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.indexer.readers.rows import Row
from odmiana.indexer.readers.streams import Stream

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we never call, warns of missing extras.
    import trafilatura

# The extensive search takes any date on the page, such as the year in its footer.
_DATE_SEARCH = {"original_date": True, "extensive_search": False}
_PUBLISHED = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
_LANGUAGE = (
    "/html/@lang | /html/@*[name()='xml:lang'] | //meta[@property='og:locale']/@content"
    " | //meta[translate(@http-equiv, 'CL', 'cl')='content-language']/@content"
)


def read_page(stream: Stream) -> Iterator[Row]:
    html = decode_markup(stream.whole(MAX_DOCUMENT_SIZE), stream.named_encoding)
    yield Row(stream.file.place, {"id": file_id(stream.file), **find_article(html)})


def find_article(html: str, url: str | None = None) -> dict[str, Any]:
    """The values of a row. A page with no text gives an empty one."""
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        page = document_fromstring(html.replace("\0", "").encode(), parser=parser)
    except ParserError:  # Nothing but spaces and comments.
        return {"text": ""}
    language, published = page.xpath(_LANGUAGE), page.xpath(_PUBLISHED)
    page_title = " ".join(page.findtext(".//title", "").split())
    try:
        article: Any = trafilatura.bare_extraction(
            page, url=url, with_metadata=True, include_comments=False, date_extraction_params=dict(_DATE_SEARCH)
        )
    except RecursionError:
        raise InputError("the html is nested too deeply") from None
    values = {"text": "", "title": page_title, "url": url, "lang": str(language[0]) if language else None}
    if article is not None:
        title = article.title or page_title
        values |= {
            "text": _without_heading(article.text or "", title),
            "title": title,
            "url": url or article.url,
            "date": _publication_date(published, article.date),
        }
        if article.author:
            values["author"] = article.author
    return values


def _without_heading(text: str, title: str) -> str:
    """The title is searched already, and its names would count twice."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    return "\n".join(lines[1:] if len(lines) > 1 and lines[0].split() == title.split() else lines)


def _publication_date(declared: list[str], found_day: str | None) -> object:
    """The library gives only the day, while the page often declares the hour and zone too."""
    for text in declared:
        with suppress(InputError):
            return parse_date(text)
    return found_day
