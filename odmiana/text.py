"""Spelling differences that no reader counts, and how they are taken out."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Set
from functools import lru_cache
from itertools import compress, islice

LONGEST_QUERY = 1000
"""In characters, for anything typed into a search box."""
APOSTROPHES = "'’ʼ‘`´"
HYPHENS = "-‐‑"
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
SURROGATE = re.compile("[\ud800-\udfff]")

_TIDY = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | dict.fromkeys(INVISIBLE, ""))
_LATIN_TWINS, _CYRILLIC_TWINS = "aceijopsxyABCEHIJKMOPSTX", "асеіјорѕхуАВСЕНІЈКМОРЅТХ"
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_LATIN = re.compile("[a-zA-Z\u00c0-\u024f]")
_STRESS = re.compile("(?<=[\u0400-\u04ff])[\u0300\u0301]")
_LETTERS = re.compile(r"[^\W\d_]+")
_UNUSUAL = re.compile(f"[\u0300-\u04ff{APOSTROPHES[1:]}{HYPHENS[1:]}{INVISIBLE}]")
# The Cyrillic й and ї are letters of their own, so marks come off Latin letters only.
_LATIN_MARKS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_UNDECOMPOSED = str.maketrans({"ł": "l", "đ": "d", "ø": "o", "ı": "i", "æ": "ae", "œ": "oe", "ё": "е"})
_WORD = re.compile(r"[^\W_]+")
# Unicode counts the apostrophe ʼ as a letter, but folding parts words at it.
_WHOLE_WORD = re.compile(r"(?<![^\W_ʼ])[^\W_ʼ](?:[^\W_ʼ]|[\u0300-\u036f\u00ad\u200b-\u200d\u2060])*")
MOST_PLACES = 200
PER_WORD = 40
"""How many characters to look back for each earlier word of a phrase."""


def tidy(text: str) -> str:
    """Compose accents, unify apostrophes and hyphens, and drop invisible marks and look-alike letters."""
    if not _UNUSUAL.search(text):
        return text
    text = unicodedata.normalize("NFC", _STRESS.sub("", text.translate(_TIDY)))
    return _LETTERS.sub(_in_one_script, text) if _CYRILLIC.search(text) and _LATIN.search(text) else text


def _in_one_script(match: re.Match[str]) -> str:
    word = match[0]
    if not (_CYRILLIC.search(word) and _LATIN.search(word)):
        return word
    latin = word.translate(_TO_LATIN)
    return word.translate(_TO_CYRILLIC) if _CYRILLIC.search(latin) else latin


def is_cyrillic(text: str) -> bool:
    return bool(_CYRILLIC.search(text))


def fold(text: str) -> str:
    """The text as typed in a hurry: lower case, with no diacritics."""
    if text.isascii():
        return text.lower().replace("`", "'")
    letters = unicodedata.normalize("NFD", tidy(text).casefold().translate(_UNDECOMPOSED))
    return unicodedata.normalize("NFC", _LATIN_MARKS.sub("", letters))


@lru_cache(maxsize=1 << 15)
def _folded_chunk(chunk: str) -> str:
    return " ".join(_WORD.findall(fold(chunk)))


def folded_words(text: str) -> str:
    """The text's folded words, joined by single spaces."""
    return " ".join(filter(None, map(_folded_chunk, text.split())))


def chunks_with(text: str, words: Set[str]) -> Iterator[tuple[int, int]]:
    """The bounds of the text's runs between spaces that hold one of these folded words."""
    chunks, end = text.split(), 0
    folded = list(map(_folded_chunk, chunks))
    wanted = {own for own in set(folded) if own in words or (" " in own and not words.isdisjoint(own.split()))}
    for chunk in compress(chunks, map(wanted.__contains__, folded)):
        start = text.find(chunk, end)
        # The same letters may come earlier, as a part of a longer run.
        while text[start - 1 : start].strip() or text[(end := start + len(chunk)) : end + 1].strip():
            start = text.find(chunk, start + 1)
        yield start, end


def phrase_places(content: str, phrases: Collection[str]) -> list[tuple[int, int]]:
    """The bounds of the first places where the text has one of these folded phrases."""
    if not phrases:
        return []
    lengths = {phrase.count(" ") + 1 for phrase in phrases}
    last_words = {phrase.rpartition(" ")[2] for phrase in phrases}
    found: list[tuple[int, int]] = []
    for start, end in islice(chunks_with(content, last_words), MOST_PLACES):
        matches = list(_WHOLE_WORD.finditer(content, max(0, start - PER_WORD * (max(lengths) - 1)), end))
        words = [folded_words(match[0]) for match in matches]
        found += [
            (matches[last - length].start(), matches[last - 1].end())
            for last in range(1, len(words) + 1)
            for length in lengths
            if length <= last and words[last - 1] in last_words and " ".join(words[last - length : last]) in phrases
        ]
    return list(dict.fromkeys(found))  # Looking back from one place may meet the one before it again.


def printable(text: str) -> str:
    """Replace control characters with spaces. The length stays the same, so offsets still hold."""
    return _CONTROL.sub(" ", text)


def plural(count: int, one: str, many: str = "") -> str:
    """A count with its English noun, for a message.

    >>> plural(1, "person", "people"), plural(1200, "hit")
    ('1 person', '1,200 hits')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"
