"""The paragraphs and documents in which names appear (sections 6.7 and 7)."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

from odmiana.text import folded_words, tidy

TextWithSpans = tuple[str, Iterable[tuple[int, int]]]
"""A document's text, and the start and end of each name in it."""

SAMPLED_PARAGRAPHS = 20
SIMILAR_PARAGRAPHS = 0.05
"""The Jaccard coefficient from which two paragraphs are similar."""


def plain(name: str) -> str:
    """A name as the paper's methods compare it: in lower case, with its diacritics."""
    return " ".join(tidy(name).lower().split())


class Contexts:
    """The words around each name in a corpus, line by line. Names are looked up in their `plain` spelling."""

    def __init__(self, passages: Iterable[TextWithSpans]) -> None:
        self._paragraphs: dict[str, list[str]] = defaultdict(list)
        self._documents: dict[str, set[int]] = defaultdict(set)
        for number, (text, spans) in enumerate(passages):
            lines = text.splitlines(keepends=True)
            ends = list(accumulate(map(len, lines)))
            for start, end in spans:
                name = plain(text[start:end])
                self._paragraphs[name].append(lines[bisect_right(ends, start)])
                self._documents[name].add(number)
        self._words = lru_cache(maxsize=1 << 10)(self._words_around)

    def _words_around(self, name: str) -> frozenset[str]:
        return frozenset().union(*map(_bag, self._paragraphs.get(name, ())))

    def jaccard(self, name: str, candidate: str) -> float:
        """The overlap of the words in all paragraphs that hold each name."""
        return _jaccard(self._words(name), self._words(candidate))

    def pmi(self, name: str, candidate: str) -> float:
        """The share of the candidate's documents that hold the name too, which ranks candidates as PMI does."""
        theirs = self._documents.get(candidate)
        return len(theirs & self._documents.get(name, set())) / len(theirs) if theirs else 0.0

    def similar_mentions(self, name: str, candidate: str) -> float:
        """How often the candidate stands in a paragraph like the name's most typical one."""
        ours = [_bag(paragraph) for paragraph in self._paragraphs.get(name, ())[:SAMPLED_PARAGRAPHS]]
        if not ours:
            return 0
        typical = max(ours, key=lambda bag: sum(_jaccard(bag, other) for other in ours))
        theirs = self._paragraphs.get(candidate, ())
        return sum(_jaccard(typical, _bag(paragraph)) >= SIMILAR_PARAGRAPHS for paragraph in theirs)


@lru_cache(maxsize=1 << 14)
def _bag(paragraph: str) -> frozenset[str]:
    return frozenset(folded_words(paragraph).split())


def _jaccard(ours: frozenset[str], theirs: frozenset[str]) -> float:
    shared = len(ours & theirs)
    return shared / (len(ours) + len(theirs) - shared) if shared else 0.0
