"""Cutting many texts into tokens at once. Only offsets are computed: most tokens never become strings."""

import sys
import unicodedata
from collections.abc import Callable, Sequence
from itertools import takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from odmiana.text import APOSTROPHES, HYPHENS, INVISIBLE

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

UNSEEN, SPACE, BREAK, STOP, PUNCTUATION, SIGN, HYPHEN, APOSTROPHE, MARK, DIGIT, LOWER, UPPER = range(12)
"""Classes of characters. From MARK up, they make words."""

REACH = 4
"""Texts are kept this many tokens apart, so that no look at a neighbour reaches another text."""
BOUNDARY = "\x00"
FIRST_LETTERS = 16
"""Nearly all words are no longer than this."""
QUOTES = '"„“”«»'
MOST_QUOTED = 3
"""How many words the quoted name of a body may have."""

_CLASSES = np.zeros(sys.maxunicode + 1, np.uint8)


def _class_of(character: str) -> int:
    category = unicodedata.category(character)
    if character in APOSTROPHES:
        return APOSTROPHE
    if character in ".!?":
        return STOP
    if character in "@#":  # what follows is an account or a tag
        return SIGN
    if character in HYPHENS:
        return HYPHEN
    if character in "\n\u2028\u2029":
        return BREAK
    if character in INVISIBLE or category[0] == "M":
        return MARK
    if character.isalnum():
        return UPPER if category in ("Lu", "Lt") else LOWER if character.isalpha() else DIGIT
    return SPACE if character.isspace() else PUNCTUATION


def _classes(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    classes = _CLASSES.take(codes)
    if not classes.all():
        for code in np.unique(codes[classes == UNSEEN]).tolist():
            _CLASSES[code] = _class_of(chr(code))
        classes = _CLASSES.take(codes)
    return classes


class Tokens:
    """Words, punctuation marks and line breaks, with offsets into the joined texts."""

    def __init__(self, texts: Sequence[str], are_two_words: Callable[[str, str], bool]) -> None:
        padding = BOUNDARY * REACH
        self.text = padding.join(["", *texts, ""])
        self.text_starts: Indices = np.cumsum([REACH, *(len(text) + REACH for text in texts)])[:-1]
        codes = np.frombuffer((self.text + BOUNDARY * FIRST_LETTERS).encode("utf-32-le", "surrogatepass"), np.uint32)
        self.letters = sliding_window_view(codes, FIRST_LETTERS)
        """For each offset, the codes of the characters from there on."""
        classes = _classes(codes[:-FIRST_LETTERS])
        _settle_marks(classes)

        in_word = classes >= MARK
        continues = np.zeros(len(classes) + 1, np.bool_)
        continues[1:-1] = in_word[1:] & in_word[:-1]
        continues[_glued_paragraphs(self.text, classes, are_two_words)] = False
        visible = classes != SPACE
        starts = np.flatnonzero(visible & ~continues[:-1])
        ends = np.flatnonzero(visible & ~continues[1:]) + 1
        firsts = classes[starts]
        is_repeated_break = firsts == BREAK
        is_repeated_break[1:] &= firsts[:-1] == BREAK
        if is_repeated_break.any():
            starts, ends, firsts = (
                starts[~is_repeated_break],
                ends[~is_repeated_break],
                firsts[~is_repeated_break],
            )

        self.starts: Indices = starts
        self.ends: Indices = ends
        self.firsts: NDArray[np.uint8] = firsts
        """The class of each token's first character."""
        self.is_stop: Flags = firsts <= STOP
        """A line break, or a mark that can end a sentence."""
        self.is_joint: Flags = np.zeros(len(starts), np.bool_)
        """A hyphen inside a word, as against a dash."""
        hyphens = np.flatnonzero(firsts == HYPHEN)
        self.is_joint[hyphens] = in_word[starts[hyphens] - 1] & in_word[ends[hyphens]]
        self.is_capitalised: Flags = firsts == UPPER
        elided = np.flatnonzero(firsts == LOWER)
        elided = elided[classes[starts[elided] + 1] == MARK]
        self.is_capitalised[elided] = classes[starts[elided] + 2] == UPPER  # d'Estaing
        for sign in np.flatnonzero(firsts == SIGN).tolist():
            self.is_capitalised[sign + 1] &= starts[sign + 1] > ends[sign]

    def __getstate__(self) -> dict[str, object]:
        """`letters` is a view, which a copy for another process would write out in full."""
        return self.__dict__ | {"letters": None}

    def words(self, tokens: Indices) -> list[str]:
        text = self.text
        return [
            text[start:end] for start, end in zip(self.starts[tokens].tolist(), self.ends[tokens].tolist(), strict=True)
        ]

    def before_quoted_name(self, tokens: Indices) -> Indices:
        """Move each token back over a quoted name, which hides the word that governs it: директора "Газу" *Івана*."""
        moved = tokens.copy()
        is_closed = (self.firsts[tokens - 1] == PUNCTUATION) & (self.ends[tokens - 2] == self.starts[tokens - 1])
        for place in np.flatnonzero(is_closed).tolist():
            closing = int(tokens[place]) - 1
            if self.text[self.starts[closing]] in QUOTES:
                opening = closing - 1
                while closing - opening <= MOST_QUOTED and self.firsts[opening] >= DIGIT:
                    opening -= 1
                if self.text[self.starts[opening]] in QUOTES and self.is_capitalised[opening + 1]:
                    moved[place] = opening
        return moved

    def texts_of(self, tokens: Indices) -> Indices:
        return np.searchsorted(self.text_starts, self.starts[tokens], side="right") - 1


def _settle_marks(classes: NDArray[np.uint8]) -> None:
    """An apostrophe belongs to a word only between letters, and a mark only after one."""
    apostrophes = np.flatnonzero(classes == APOSTROPHE)
    is_inside = (classes[apostrophes - 1] >= MARK) & (classes[apostrophes + 1] >= LOWER)
    marks = np.flatnonzero(classes == MARK)
    classes[apostrophes] = np.where(is_inside, MARK, PUNCTUATION)
    if len(marks):
        begins_run = classes[marks - 1] != MARK
        before = classes[marks[begins_run] - 1][np.cumsum(begins_run) - 1]
        classes[marks[before < MARK]] = SPACE


def _glued_paragraphs(text: str, classes: NDArray[np.uint8], are_two_words: Callable[[str, str], bool]) -> list[int]:
    """Where a scraper lost a line break: `KowalskiPrezes`, but not `McDonald` or `AstraZeneca`."""
    capitals = np.flatnonzero(classes == UPPER)
    # After a word in capitals, the new one shows by its second letter: KOWALSKIPrezes.
    before = np.where(classes[capitals - 1] == UPPER, UPPER, LOWER)
    is_glued = (before == LOWER) | (classes[capitals + 1] == LOWER)
    for back in (1, 2, 3):
        is_glued &= classes[capitals - back] == before
    capitals = capitals[is_glued]
    return [
        at
        for at in capitals.tolist()
        if are_two_words(_leading_letters(text[max(0, at - 40) : at][::-1])[::-1], _leading_letters(text[at : at + 40]))
    ]


def _leading_letters(text: str) -> str:
    return "".join(takewhile(str.isalpha, text))
