"""The parts of a web page that tell people apart. Menus and footers stay, since they identify a site."""

from typing import Any, NamedTuple

from lxml.etree import ParserError, iterwalk, strip_elements
from lxml.html import HTMLParser, document_fromstring

_META = "//meta[contains('keywords description author', translate(@name, 'KDA', 'kda')) and @name != '']/@content"
_EMPHASIS = ("b", "strong", "i", "em", "u", "h1", "h2", "h3")
_BLOCKS = {"p", "div", "br", "li", "tr", "td", "th", "dt", "dd", "option", "h1", "h2", "h3", "h4", "h5", "h6"}


class Page(NamedTuple):
    """What grouping reads from a web page."""

    text: str = ""
    title: str = ""
    meta: str = ""
    emphasis: str = ""
    links: tuple[str, ...] = ()


def parse_page(html: str) -> Page:
    """Take a page's text, title, meta tags, emphasised words and links. Broken HTML is read as far as it can be."""
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        page = document_fromstring(html.encode(errors="replace"), parser=parser)
    except ParserError:  # The page has only spaces and comments.
        return Page()
    title = " ".join(page.findtext(".//title", "").split())
    strip_elements(page, "script", "style", "title", with_tail=False)
    return Page(
        _text(page),
        title,
        " ".join(page.xpath(_META)),
        "\n".join(element.text_content() for element in page.iter(*_EMPHASIS) if len(element) < 3),
        tuple(dict.fromkeys(map(str, page.xpath("//a/@href")))),
    )


def _text(page: Any) -> str:
    """The page's text, with a line for each block element."""
    lines: list[list[str]] = [[]]
    for event, element in iterwalk(page, events=("start", "end")):
        if lines[-1] and element.tag in _BLOCKS:
            lines.append([])
        if piece := element.text if event == "start" else element.tail:
            lines[-1] += piece.split()
    return "\n".join(" ".join(line) for line in lines if line)
