"""HTML to plain text. Import it late: its libraries take longer to load than all the other readers."""

from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.html_properties import Display
from inscriptis.model.config import ParserConfig
from inscriptis.model.html_element import HtmlElement
from inscriptis.model.tag import CustomHtmlTagHandlerMapping
from lxml.etree import ParserError
from lxml.html import HTMLParser, document_fromstring

from odmiana.errors import InputError

# Tables become one cell a line: laid out side by side, two cells of several lines would mix their words.
_TABLE_TAGS = ("table", "tr", "td", "th")
_UNLAID_TAGS = dict.fromkeys(_TABLE_TAGS, lambda *_: None)
_CONFIG = ParserConfig(
    css=CSS_PROFILES["strict"] | {tag: HtmlElement(display=Display.block) for tag in _TABLE_TAGS},
    custom_html_tag_handler_mapping=CustomHtmlTagHandlerMapping(_UNLAID_TAGS, _UNLAID_TAGS),
)
# Inline styles would turn margins into thousands of spaces.
_CONFIG.attribute_handler.attribute_mapping = {}
MENUS = "//body//*[self::nav or @role='navigation'][not(.//article or .//main or .//h1)]"
"""The path to a page's menus. One that was left unclosed holds the article too, and is not among them."""


def html_to_text(html: str) -> str:
    """All the text of a page or fragment, without scripts, styles and menus."""
    # Without huge_tree, lxml silently drops whatever follows 255 unclosed tags.
    parser = HTMLParser(encoding="utf-8", huge_tree=True)
    try:
        page = document_fromstring(html.encode(), parser=parser)
        for menu in page.xpath(MENUS) if "nav" in html.lower() else ():
            menu.drop_tree()
        text: str = Inscriptis(page, _CONFIG).get_text()
    except ParserError:  # Nothing but spaces and comments.
        return ""
    except RecursionError:
        raise InputError("the html is nested too deeply") from None
    return text.strip()
