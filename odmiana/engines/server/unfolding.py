"""From our folded words to the ways in which an application's index may spell them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from odmiana.engines.server.names import PATTERN_LENGTH
from odmiana.text import fold, folded_words

# The accented letters of Europe's alphabets. Every further one would lengthen each pattern.
_ACCENTED = [*map(chr, range(0xE0, 0x180)), *"șțё"]


def patterns(words: Iterable[str]) -> list[str]:
    """Regular expressions that together match the folded words with any diacritics.

    A word that is too long for the server's limit on a pattern is left out.
    """
    ordered = sorted(set(words))
    if not ordered:
        return []
    pattern = _alternatives(ordered)
    if len(pattern.encode("utf-16-le")) // 2 <= PATTERN_LENGTH:
        return [pattern]
    half = len(ordered) // 2
    return patterns(ordered[:half]) + patterns(ordered[half:]) if half else []


def _alternatives(ordered: Sequence[str]) -> str:
    """Words that begin alike share that part of the pattern, as the forms of one word mostly do."""
    if len(ordered) == 1:
        return "".join(map(_any_accent, ordered[0]))
    branches = [
        _any_accent(first) + _alternatives([word[1:] for word in group])
        for first, group in groupby(ordered, key=lambda word: word[:1])
        if first
    ]
    if not ordered[0]:
        return f"({'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"({'|'.join(branches)})"


def _any_accent(letter: str) -> str:
    accented = _accents().get(letter)
    return f"[{letter}{accented}]" if accented else letter


@cache
def _accents() -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    for letter in _ACCENTED:
        if letter.islower() and fold(letter) != letter:
            found[fold(letter)] += letter
    return dict(found)


class TypedText:
    """A query as the user typed it.

    >>> TypedText("Lech Wałęsa, O'Brien").spelling_of("brien")
    ["O'Brien"]
    """

    def __init__(self, text: str) -> None:
        self.chunks = [chunk for chunk in text.split() if folded_words(chunk)]
        owned = [(word, at) for at, chunk in enumerate(self.chunks) for word in folded_words(chunk).split()]
        self._words, self._owners = [word for word, _ in owned], [at for _, at in owned]

    def spelling_of(self, phrase: str) -> list[str]:
        """Each stretch of the text, from space to space, that holds this folded phrase."""
        words = phrase.split()
        return [
            " ".join(self.chunks[self._owners[at] : self._owners[at + len(words) - 1] + 1])
            for at in range(len(self._words))
            if self._words[at : at + len(words)] == words
        ]
