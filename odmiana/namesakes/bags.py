"""Sorts each document's terms into bags, such as "words near the name", which the learned method compares."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from odmiana.namesakes.evidence import Evidence
from odmiana.namesakes.tokens import Array, Words, combined

OCCUPATION_BEFORE, OCCUPATION_AFTER, CLOSE_WORDS, NEAR_WORDS, WORDS_AROUND = 3, 4, 7, 25, 120
"""Distances from the name, in words. The first two say how far before and after it an occupation may stand."""
MOST_LINKS, MOST_META = 200, 500
"""How many of a page's links, and how many characters of its meta tags, are read."""
_FAR = 1 << 40
_HOST = re.compile(r"(?:\w+://(?:www\d?\.)?|mailto:)([^/?#]+)/*([^/?#]*)", re.IGNORECASE)


class TermOccurrences(NamedTuple):
    """Each occurrence of a term: the document's number, and the term's hash."""

    owners: Array
    keys: Array


class Bags:
    """The terms of some documents that mention a name. `terms` has an entry for each kind of bag."""

    def __init__(self, name: str, documents: Sequence[Evidence], *, is_news: bool = False) -> None:
        self.documents, self.words = documents, Words([document.text for document in documents])
        words, self._name = self.words, Words([name])
        self._is_own, self._is_middle = self._find_name()
        self._is_name = self._is_own | np.isin(words.keys, self._name.keys)
        self.is_telling = words.are_telling() & ~self._is_name
        own = np.flatnonzero(self._is_own)
        passed = np.cumsum(self._is_own)
        self._since = words.places - np.r_[-_FAR, words.places[own]][passed]
        self._until = np.r_[words.places[own], _FAR][passed] - words.places
        self.distances = np.minimum(self._since, self._until)
        leads = (self._until <= OCCUPATION_BEFORE) & (np.r_[words.sentences[own], -1][passed] == words.sentences)
        set_off = np.where(words.marks[own] == ord(","), words.sentences[own], -1)
        follows = (self._since <= OCCUPATION_AFTER) & (np.r_[-1, set_off][passed] == words.sentences)
        # The word after the dash that ends a quotation is a verb such as "said", not an occupation.
        self.is_occupation = self.is_telling & (leads | follows) & (words.is_capitalised | ~words.is_after_dash)
        """Occupations are told by their place: just before the name, or after it and a comma."""
        self.terms = self._from_text(is_news=is_news) | {"people": _hashed(document.people for document in documents)}
        # One newspaper writes about everybody, so its addresses and links tell nobody apart.
        self.terms |= self._from_page(() if is_news else documents)
        counts = [np.bincount(owners, minlength=len(documents)) for owners in (words.owners, words.owners[own])]
        self.traits = np.log1p(np.array(counts, np.float32))
        """How long each document is, and how often it names the person."""

    def _find_name(self) -> tuple[Array, Array]:
        """Two masks over all words: those that name the person, and the middle names among them."""
        words, name = self.words, self._name
        is_own, is_middle = np.zeros((2, len(words.keys)), bool)
        spans = [
            (start + offset, end + offset)
            for document, offset in zip(self.documents, words.text_starts.tolist(), strict=False)
            for start, end in document.spans
        ]
        for first, end in np.searchsorted(words.starts, spans).tolist():
            is_own[first:end] = True
        if not (len(name.keys) and len(words.keys)):
            return is_own, is_middle
        is_open = np.array([not document.spans for document in self.documents])[words.owners]
        surnames = np.flatnonzero((words.whole == name.whole[-1]) & is_open)
        is_given = (words.whole == name.whole[0]) | ((words.lengths == 1) & (words.initials == name.initials[0]))
        for step in (-1, 1, -2):  # Jan Kowalski; Kowalski, Jan; Jan Maria Kowalski
            other = np.clip(surnames + step, 0, len(is_own) - 1)
            fits = is_given[other] & (words.places[other] == words.places[surnames] + step) & ~is_own[surnames]
            if step == -2:
                fits &= words.is_capitalised[surnames - 1]
                is_middle[surnames[fits] - 1] = True
            is_own[other[fits]] = is_own[surnames[fits]] = True
        # Beside a full name, a bare surname is as likely to be a relative's.
        is_named = np.bincount(words.owners[is_own], minlength=len(self.documents)) > 0
        is_own[surnames[~is_named[words.owners[surnames]]]] = True
        return is_own | is_middle, is_middle

    def _from_text(self, *, is_news: bool) -> dict[str, TermOccurrences]:
        words, telling, distances = self.words, self.is_telling, self.distances
        pairs = combined(words.keys, np.roll(words.keys, -1))
        runs_on = words.sentences == np.roll(words.sentences, -1)
        proper = telling & words.is_capitalised
        is_proper_pair = proper & np.roll(proper, -1) & (words.marks == ord(" "))
        is_phrase = runs_on & (telling | np.roll(telling, -1)) & (distances <= NEAR_WORDS)

        def where(mask: Array, keys: Array = words.keys) -> TermOccurrences:
            chosen = np.flatnonzero(mask)
            return TermOccurrences(words.owners[chosen], keys[chosen])

        return {
            "words": where(telling),
            # Only web pages need this bag: an article has one subject, whereas a page may list many.
            "around": where(telling & (distances <= WORDS_AROUND) & (not is_news)),
            "near": where(telling & (distances <= NEAR_WORDS)),
            "close": where(telling & (distances <= CLOSE_WORDS)),
            "occupations": where(self.is_occupation),
            "phrases": where(is_phrase, pairs),
            "proper": where(is_proper_pair, pairs),
            "proper_near": where(proper & (distances <= NEAR_WORDS)),
            "dates": where(words.is_number & telling & (distances <= NEAR_WORDS)),
            "middle": where(self._is_middle, words.initials.astype(np.uint64) << np.uint64(40)),
        }

    def _from_page(self, documents: Sequence[Evidence]) -> dict[str, TermOccurrences]:
        headings = Words(
            [f"{d.title} {d.meta[:MOST_META]} {d.related_titles} {d.url.partition('//')[2]}" for d in documents]
        )
        chosen = headings.are_telling() & ~np.isin(headings.keys, self._name.keys)
        return {
            "headings": TermOccurrences(headings.owners[chosen], headings.keys[chosen]),
            "site": _hashed(_site(document.url) for document in documents),
            "links": _hashed(
                {m[1].lower() for link in (d.url, *d.links[:MOST_LINKS]) if (m := _HOST.match(link))} for d in documents
            ),
        }


def _site(url: str) -> tuple[str, ...]:
    """An address's host, domain and first folder. The folder often belongs to one person."""
    if not (match := _HOST.match(url.lower())):
        return ()
    return match[1], "." + ".".join(match[1].split(".")[-2:]), f"{match[1]}/{match[2]}"


def _hashed(bags: Iterable[Iterable[str]]) -> TermOccurrences:
    found = [(at, crc32(term.encode(errors="replace")) << 32) for at, bag in enumerate(bags) for term in bag]
    owners, keys = np.array(found, np.uint64).reshape(-1, 2).T
    return TermOccurrences(owners.astype(np.int64), keys)
