"""Knowing a word again from its letters alone, which saves making a string of it and looking that up."""

from collections.abc import Callable

import numpy as np

from odmiana.analyzers.tagger.tokens import FIRST_LETTERS, Indices, Tokens

PLACE_BITS = 19
"""The table has 2 to this power places. A word takes the place of any other whose fingerprint begins like its own."""

# Row n holds a large odd factor for each of a word's n letters, and then zeros.
_FACTORS = np.tri(FIRST_LETTERS + 1, FIRST_LETTERS, -1, np.uint64) * np.array(
    [pow(0x9E3779B97F4A7C15, at + 1, 1 << 64) for at in range(FIRST_LETTERS)], np.uint64
)


class RecentWords:
    """A cache of words' numbers, under fingerprints of 64 bits. A very long word gets 0, and is never kept."""

    def __init__(self) -> None:
        self._fingerprints = np.zeros(1 << PLACE_BITS, np.uint64)
        self._numbers = np.zeros(1 << PLACE_BITS, np.int32)

    def numbers(self, tokens: Tokens, wanted: Indices, look_up: Callable[[list[str]], Indices]) -> Indices:
        """The wanted tokens' numbers. `look_up` is asked for those that the cache lacks."""
        starts = tokens.starts[wanted]
        lengths = tokens.ends[wanted] - starts
        factors = _FACTORS.take(lengths * (lengths <= FIRST_LETTERS), axis=0)
        fingerprints = np.einsum("ij,ij->i", tokens.letters[starts], factors)
        places = (fingerprints >> np.uint64(64 - PLACE_BITS)).astype(np.intp)
        numbers: Indices = self._numbers[places].astype(np.intp)
        missing = np.flatnonzero((self._fingerprints[places] != fingerprints) | (fingerprints == 0))
        numbers[missing] = look_up(tokens.words(wanted[missing]))
        self._fingerprints[places[missing]], self._numbers[places[missing]] = fingerprints[missing], numbers[missing]
        return numbers
