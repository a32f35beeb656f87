"""Splits many texts into words at once. It works on arrays, since a Python loop over the words would be slow."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from odmiana.namesakes.stopwords import STOPWORDS
from odmiana.text import INVISIBLE, fold

Array = NDArray[Any]

KEY_LETTERS = 6
"""Words that begin with this many equal letters count as one, so no pack is needed for the language."""
SHORTEST_TERM = 3
"""Shorter words are not used as terms."""
LONGEST_UNCUT = 4
"""A longer word loses its last letter if that looks like an ending."""
_ALPHABETS_END = 0x2100
_APART = 1 << 24
"""Added to the places of each next text's words, so that no distance reaches across two texts."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_TOP_BITS = np.uint64(48)
_ENDINGS, _STOPS = "aeiouysаеиоуыяюії", ".!?\n|"


@cache
def _tables() -> tuple[Array, Array, Array]:
    """By code point: the folded letter or digit (or 0), whether it is a capital, and whether it is to be skipped."""
    characters = [chr(code) for code in range(_ALPHABETS_END)] + [" "]
    letters = [ord(fold(c)[:1] or c) if c.isalnum() else 0 for c in characters]
    skipped = [c in INVISIBLE or unicodedata.category(c) == "Mn" for c in characters]
    return np.array(letters, np.uint16), np.array([c.isupper() for c in characters]), np.array(skipped)


@cache
def _stop_keys() -> tuple[Array, Array]:
    """The stop words' sorted keys, and a table of their top bits, by which most other words skip the search."""
    keys = np.sort(Words([" ".join(STOPWORDS)]).whole)
    return keys, np.bincount((keys >> _TOP_BITS).astype(int), minlength=1 << 16) > 0


def combined(first: Array, second: Array) -> Array:
    """Hash each pair of keys into one key."""
    keys: Array = (first ^ (first >> np.uint64(29))) * _MULTIPLIER + second
    return keys


class Words:
    """The words of some texts. Each array has an item for each word, in the order of the texts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = "\n".join(texts) + "\n" * (KEY_LETTERS + 1)
        self.text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
        letter_of, is_capital, is_skipped = _tables()
        codes = np.minimum(np.frombuffer(self._text.encode("utf-32-le", "replace"), np.uint32), _ALPHABETS_END)
        skipped = is_skipped.take(codes)
        kept = np.flatnonzero(~skipped) if skipped.any() else None
        codes = codes if kept is None else codes[kept]
        letters = letter_of.take(codes)
        edges = np.flatnonzero(np.diff(letters > 0, prepend=False))
        starts, ends = edges[::2].copy(), edges[1::2].copy()
        self.starts, self.ends = (starts, ends) if kept is None else (kept[starts], kept[ends])
        self.lengths = ends - starts
        self.initials = letters[starts]
        self.is_capitalised = is_capital[codes[starts]]
        self.is_number = self.initials <= ord("9")
        self.marks = codes[ends]
        """The character after each word."""
        self.is_after_dash = _among(codes[starts - 2], "-–—") & (codes[starts - 1] == ord(" "))
        self.owners = np.repeat(np.arange(len(texts)), np.diff(np.searchsorted(self.starts, self.text_starts)))
        self.places = np.arange(len(starts)) + self.owners * _APART
        is_stop = _among(self.marks, _STOPS) & ((self.lengths > 2) | (self.marks != ord(".")))
        self.sentences = np.cumsum(is_stop) - is_stop + self.owners
        last = letters[ends - 1]
        stems = np.minimum(self.lengths - (_among(last, _ENDINGS) & (self.lengths > LONGEST_UNCUT)), KEY_LETTERS)
        keys = np.zeros(len(starts), np.uint64)
        for at in range(KEY_LETTERS):
            keys += letters[at:].take(starts) * (stems > at)
            keys *= _MULTIPLIER
        self.keys = keys
        self.whole = combined(keys, (self.lengths << 16 | last).astype(np.uint64))
        """Tells the forms of one stem apart, by their lengths and last letters."""

    def are_telling(self) -> Array:
        """Whether each word may say something of a person: it is neither very short nor a stop word."""
        stops, is_suspect = _stop_keys()
        telling: Array = self.lengths >= SHORTEST_TERM
        suspects = np.flatnonzero(is_suspect[self.whole >> _TOP_BITS])
        keys = self.whole[suspects]
        telling[suspects[stops.take(np.searchsorted(stops, keys), mode="clip") == keys]] = False
        return telling

    def written(self, at: int) -> str:
        """The word at this place, as its text spells it."""
        return self._text[self.starts[at] : self.ends[at]]


def _among(codes: Array, characters: str) -> Array:
    table = np.zeros(1 << 16, bool)
    table[list(map(ord, characters))] = True
    found: Array = table.take(codes)
    return found
