"""A paper's text as the rules read it."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from odmiana.analyzers.taxa.grammar import REFERENCE
from odmiana.text import HYPHENS, INVISIBLE

_UNSEEN = re.compile(f"[{INVISIBLE}\u0300-\u036f]")
_PLAIN = str.maketrans(dict.fromkeys("\t\u00a0\u2009\u202f", " ") | dict.fromkeys(HYPHENS, "-"))


class PlainText:
    """A text without the invisible marks that would cut its words. It maps offsets to and from the original."""

    def __init__(self, original: str) -> None:
        self.original = original
        self.text = _UNSEEN.sub("", original).translate(_PLAIN)
        self._removed = [mark.start() for mark in _UNSEEN.finditer(original)]
        self._removed_before = [at - count for count, at in enumerate(self._removed)]

    @cached_property
    def _references(self) -> list[int]:
        return [self.to_original(at) for line in REFERENCE.finditer(self.text) for at in line.span()]

    def is_cited(self, at: int) -> bool:
        """Whether a place in the original is in an entry of the bibliography."""
        return bisect_right(self._references, at) % 2 == 1

    def to_original(self, at: int) -> int:
        return at + bisect_right(self._removed_before, at)

    def from_original(self, at: int) -> int:
        return at - bisect_left(self._removed, at)
