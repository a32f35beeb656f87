"""Finding the texts that were labelled as people, even where the networks see none."""

import re
from collections.abc import Iterable, Iterator

from odmiana.analyzers.tagger.extraction import Span
from odmiana.labels import key_of
from odmiana.text import HYPHENS, INVISIBLE

WORD = re.compile(rf"\w[\w{INVISIBLE}\u0300-\u036f]*(?:['’{re.escape(HYPHENS)}]\w[\w{INVISIBLE}\u0300-\u036f]*)*")


class Confirmed:
    def __init__(self, texts: Iterable[str]) -> None:
        self._keys = {key_of(text) for text in texts}
        self._firsts = {word[0] for key in self._keys if (word := WORD.search(key))}
        self._longest = max((len(WORD.findall(key)) for key in self._keys), default=0)

    def places(self, text: str) -> Iterator[tuple[int, int]]:
        words = list(WORD.finditer(text)) if self._keys else []
        for at, first in enumerate(words):
            if (first[0].casefold() if first[0].isalpha() else key_of(first[0])) in self._firsts:
                for last in words[at : at + self._longest]:
                    written = text[first.start() : last.end()]
                    if last[0].islower() or written.count("\n") > 1:
                        continue
                    if key_of(written) in self._keys:
                        yield first.start(), last.end()
                    elif text.startswith(".", last.end()) and key_of(f"{written}.") in self._keys:  # Jan K.
                        yield first.start(), last.end() + 1


def without_overlaps(spans: list[Span]) -> list[Span]:
    """In order. The longer of two wins, and of equal ones the earlier in the list."""
    kept, covered = [], set[int]()
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if covered.isdisjoint(inside := range(span.start, span.end)):
            covered.update(inside)
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)
