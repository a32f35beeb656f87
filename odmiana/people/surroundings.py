"""What the words beside a surname say of it, in a text where the extractor found no mention."""

import re
from functools import lru_cache

from odmiana.analyzers.language import Language
from odmiana.names.word_forms import word_forms
from odmiana.packs.schema import SURNAME_M
from odmiana.text import fold

NEIGHBOUR = 40
"""How many characters before a surname are looked at."""
# The first word of a sentence has a capital whatever it is, so only an ampersand or hyphen joins it.
_WORD_BEFORE = re.compile(r"(?:(?<=[\w,] )|(?<!\w)(?=\w+ ?[&-]))(\w+)(?: ?& ?|[ -])$")
LAST_WORD = re.compile(r"(\w+)\s$")
_WORD_AFTER = re.compile(r"(?: ?& ?|[ -])(\w+)")


def stands_alone(content: str, start: int, end: int) -> bool:
    """Whether no other capitalised word is joined to this place, as one is in a firm's or a stranger's name."""
    if content[start:end].isupper():  # In a headline in capitals, the neighbours' capitals mean nothing.
        return True
    neighbours = (_WORD_BEFORE.search(content, max(0, start - NEIGHBOUR), start), _WORD_AFTER.match(content, end))
    return not any(neighbour and neighbour[1][0].isupper() for neighbour in neighbours)


def follows_given_name(content: str, start: int, language: Language) -> bool:
    """Whether the word before this place may be a given name."""
    if not (before := LAST_WORD.search(content, max(0, start - NEIGHBOUR), start)):
        return False
    word = before[1].lower()
    is_listed = any(own.is_listed and own.kind < SURNAME_M for own in language.declension.listed(word))
    # The lists lack most foreign given names, so a word that the dictionary lacks too may be one.
    return before[1].istitle() and (is_listed or not is_ordinary_word(language, fold(word)))


@lru_cache(maxsize=1 << 12)
def is_ordinary_word(language: Language, form: str) -> bool:
    """Whether a folded form is a common word or a place, and so may be no surname."""
    facts = language.facts(form)
    return facts.is_common or facts.is_place or (not facts.is_surname and bool(word_forms(language.pack, form)))
