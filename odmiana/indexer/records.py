"""From documents to the records that engines store.

A record depends only on its document, the pack and the labels.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from odmiana.analyzers.analysis import Analysis
from odmiana.analyzers.persons.literal import literal_names
from odmiana.engines.protocol import IndexedName, Record
from odmiana.engines.query import MAX_PROMINENCE
from odmiana.model import Document, Mention, field_tags
from odmiana.names.name import name_of
from odmiana.text import tidy

LEAD = 300
"""A name within this many characters after the title is in the lead."""
IN_TITLE, IN_LEAD = 3, 1


def records(documents: Iterable[Document], analysis: Analysis, code: str = "") -> Iterator[Record]:
    """Analyse documents into records. `code` is their language, if that is known."""
    from odmiana.analyzers.folding import article_words  # a search needs no numpy

    for document, own_code, found in analysis.mentions(documents, whole=True, code=code):
        mentions = literal_names(document.content) if found is None else found
        words, names = article_words(document.content), _names(document, mentions)
        yield Record(document, own_code, words, names, tuple(mentions), field_tags(document.fields))


def _names(document: Document, mentions: list[Mention]) -> tuple[IndexedName, ...]:
    counts: Counter[str] = Counter()
    places: dict[str, int] = {}
    forms: dict[str, dict[str, None]] = defaultdict(dict)
    for mention in mentions:
        forms[mention.names[0]][" ".join(tidy(mention.text).split())] = None
        after_title = mention.start - len(document.title)
        places.setdefault(mention.names[0], IN_TITLE if after_title < 0 else IN_LEAD if after_title < LEAD else 0)
        counts[mention.names[0]] += 1
    # A less likely reading finds the document, but ranks it last.
    prominences = {name: 1 for mention in mentions for name in mention.names[1:]}
    prominences |= {name: min(count.bit_length() + places[name], MAX_PROMINENCE) for name, count in counts.items()}
    return tuple(
        IndexedName(spelling, name.keys + name.completions, prominence, tuple(forms[spelling]), name.qualifiers)
        for spelling, prominence in prominences.items()
        for name in [name_of(spelling)]
    )
