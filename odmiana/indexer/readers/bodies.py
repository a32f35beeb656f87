"""Noticing an article's body under a name that we do not know."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from odmiana.indexer.readers.limits import MAX_NESTING

_SENTENCE_WORDS, _PROSE_WORDS = 4, 25
"""So many words are prose if they end as a sentence does, and so many are prose however they end."""
_SENTENCE_END = re.compile(r"""\w{3}[.!?…]["”»)]?$|</\w+>$""")


def likely_body(fields: Mapping[str, Any], longer_than: int = 0) -> str | None:
    """The name of the field with the most prose, if any is that long. A dot leads into an object.

    >>> likely_body({"author": "Jan Maria Nowak", "story": {"pl": "Wstęgę przeciął Jan Kowalski."}})
    'story.pl'
    """
    texts = _texts(fields, "", MAX_NESTING)
    prose = [(len(text), path) for path, text in texts if len(text) > longer_than and _is_prose(text.strip())]
    return max(prose)[1] if prose else None


def _texts(value: object, path: str, levels: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, Mapping) and levels:
        for key, inner in value.items():
            yield from _texts(inner, f"{path}.{key}" if path else key, levels - 1)
    elif isinstance(value, list) and levels:
        for item in value:
            yield from _texts(item, path, levels - 1)


def _is_prose(text: str) -> bool:
    words = len(text.split(maxsplit=_PROSE_WORDS))
    # Lists of tags and of authors have a comma after every word or two.
    if words >= _PROSE_WORDS:
        return 3 * text.count(",") < text.count(" ") + text.count("\n")
    return words >= _SENTENCE_WORDS and bool(_SENTENCE_END.search(text[-20:]))
