"""Passages of a hit, with what matched marked."""

from collections.abc import Iterable, Sequence

from odmiana.model import Document, Mention
from odmiana.plugin.results import Passage
from odmiana.plugin.terms import Term
from odmiana.text import phrase_places, tidy

PASSAGE, LEAD_IN = 200, 60
MOST_PASSAGES = 2

Mark = tuple[int, int]


def marks(content: str, mentions: Sequence[Mention], terms: Iterable[Term], form: str = "") -> list[Mark]:
    """Where the terms stand, merged where they overlap. With a `form`, the first person is marked only in that form."""
    found: list[Mark] = []
    for term in terms:
        if not term.person:
            found += phrase_places(content, set(term.marked))
            continue
        spellings = {name.spelling for name in term.person.accepted}
        own = [mention for mention in mentions if not spellings.isdisjoint(mention.names)]
        if form:
            found += [(m.start, m.end) for m in own if " ".join(tidy(m.text).split()) == form]
            form = ""
        elif own:
            found += [(mention.start, mention.end) for mention in own]
        else:
            found += phrase_places(content, set(term.marked))
    merged: list[Mark] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def passages(
    document: Document, content: str, marked: list[Mark], wanted: list[Mark] | None = None
) -> tuple[Passage | None, tuple[Passage, ...]]:
    """The title, and the first passages of the rest that have a mark, or else its beginning.

    If some marks are `wanted`, every passage has one of those. So there is none if they are all in the title.
    """
    body = len(document.title) + 1 if document.title else 0
    found: list[Passage] = []
    done = body
    places = [mark for mark in wanted or marked if mark[0] >= body]
    for start, end in places if places or wanted else [(body, body)]:
        if start >= done and len(found) < MOST_PASSAGES and start < len(content):
            first = max(done, start - LEAD_IN)
            if first > done:
                first = content.find(" ", first, start) + 1 or start
            last = max(end, first + PASSAGE)
            done = max(end, content.rfind(" ", first, last)) if last < len(content) else len(content)
            found.append(_passage(content, first, done, marked, "…" * (first > body), "…" * (done < len(content))))
    return _passage(content, 0, body - 1, marked, "", "") if document.title else None, tuple(found)


def _passage(content: str, first: int, last: int, marked: list[Mark], before: str, after: str) -> Passage:
    shift = len(before) - first
    inside = tuple(
        (max(start, first) + shift, min(end, last) + shift) for start, end in marked if start < last and end > first
    )
    return Passage(before + content[first:last].replace("\n", " ") + after, inside)
