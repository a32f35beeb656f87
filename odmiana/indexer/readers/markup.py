"""HTML in fields that do not say that they hold it."""

import html
import re

# Only sure signs, since plain text read as HTML would lose what it has in angle brackets: <Jan Kowalski>.
_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<(?:p|br|hr|div|li) ?/?>|<[a-z][a-z0-9]* [a-z-]+=|<!--", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_BRACKETED_WORDS = re.compile(r"<(?=[A-Z][^\W\dA-Z]+ [^<>=]{1,100}>|[\w.+-]{1,64}@)")


def visible_text(value: str) -> str:
    """What a reader sees of a field that may hold HTML. Plain text comes back as it is.

    >>> visible_text("<b>Ewa</b> W&oacute;jcik<!-- 1 -->"), visible_text("<Jan Kowalski> & syn")
    ('Ewa Wójcik', '<Jan Kowalski> & syn')
    """
    if "<" in value and _MARKUP.search(value):
        from odmiana.indexer.readers.formats.html import html_to_text

        return html_to_text(with_paragraphs(_BRACKETED_WORDS.sub("&lt;", value)))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), value) if "&" in value else value


def with_paragraphs(markup: str) -> str:
    """Turn blank lines into paragraph tags, as publishing systems do when they show a text."""
    return markup.replace("\r\n", "\n").replace("\n\n", "\n<p>")
