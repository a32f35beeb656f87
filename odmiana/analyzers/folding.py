"""`folded_words` for whole articles, by a table of what it makes of each character."""

import sys
import unicodedata

import numpy as np

from odmiana.text import INVISIBLE, fold, folded_words, is_cyrillic

UNSEEN, IRREGULAR, SPACE = 0, 1, ord(" ")
"""An irregular character does not fold to one other, or not in every company."""

_FOLDED = np.zeros(sys.maxunicode + 1, np.uint32)
_SCRIPT = np.zeros(sys.maxunicode + 1, np.uint8)
_LATIN, _CYRILLIC = 1, 2
_COMPOSING_SCRIPTS = range(0x900, 0x1200)


def _folded(character: str) -> int:
    word = folded_words(character)
    is_mark = unicodedata.category(character)[0] == "M" or character in INVISIBLE
    if is_mark or len(fold(character)) != 1 or ord(character) in _COMPOSING_SCRIPTS:
        return IRREGULAR
    return ord(word) if word else SPACE


def article_words(text: str) -> str:
    """The same result as `folded_words`, but much faster on a long text."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    folded = _FOLDED.take(codes)
    if not folded.all():
        for code in np.unique(codes[folded == UNSEEN]).tolist():
            _SCRIPT[code] = _CYRILLIC if is_cyrillic(chr(code)) else _LATIN * chr(code).isalnum()
            _FOLDED[code] = _folded(chr(code))
        folded = _FOLDED.take(codes)
    scripts = _SCRIPT.take(codes)
    # A word in two scripts may have look-alike letters.
    if folded.min() == IRREGULAR or (scripts[1:] ^ scripts[:-1]).max() == _LATIN | _CYRILLIC:
        return folded_words(text)
    is_letter = folded != SPACE
    return str(folded[1:][is_letter[1:] | is_letter[:-1]][:-1].tobytes(), "utf-32-le")
