"""Passages of a hit, with what matched marked."""

import re
from collections.abc import Collection, Iterable
from itertools import islice

from odmiana.model import Document, Mention
from odmiana.plugin.results import Passage
from odmiana.text import chunks_with, folded_words

PASSAGE, LEAD_IN = 200, 60
MOST_PASSAGES = 2
MOST_MARKS = 200
PER_WORD = 40
"""Characters to look back for each earlier word of a phrase."""

Mark = tuple[int, int]

_WORD = re.compile(r"(?<![^\W_])[^\W_](?:[^\W_]|[\u0300-\u036f\u00ad\u200b-\u200d\u2060])*")


def marks(content: str, mentions: Iterable[Mention], names: Collection[str], phrases: Collection[str]) -> list[Mark]:
    """The mentions of these names and the occurrences of these folded phrases, merged where they overlap."""
    found = [(mention.start, mention.end) for mention in mentions if any(name in names for name in mention.names)]
    if phrases:
        found += _phrase_marks(content, phrases)
    merged: list[Mark] = []
    for start, end in sorted(found):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _phrase_marks(content: str, phrases: Collection[str]) -> list[Mark]:
    lengths = {phrase.count(" ") + 1 for phrase in phrases}
    last_words = {phrase.rpartition(" ")[2] for phrase in phrases}
    found: list[Mark] = []
    for start, end in islice(chunks_with(content, last_words), MOST_MARKS):
        matches = list(_WORD.finditer(content, max(0, start - PER_WORD * (max(lengths) - 1)), end))
        words = [folded_words(match[0]) for match in matches]
        found += [
            (matches[last - length].start(), matches[last - 1].end())
            for last in range(1, len(words) + 1)
            for length in lengths
            if length <= last and words[last - 1] in last_words and " ".join(words[last - length : last]) in phrases
        ]
    return found


def passages(document: Document, content: str, marked: list[Mark]) -> tuple[Passage | None, tuple[Passage, ...]]:
    """The title, and the first passages of the rest that have a mark, or else its beginning."""
    body = len(document.title) + 1 if document.title else 0
    found: list[Passage] = []
    done = body
    for start, end in [mark for mark in marked if mark[0] >= body] or [(body, body)]:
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
