"""What a word's letters and its frequency say of its being part of a taxon."""

import re
from collections.abc import Callable
from functools import lru_cache

from odmiana import packs
from odmiana.analyzers.taxa import grammar
from odmiana.text import fold

# Frequencies are Zipf values: the logarithm of a word's count in a billion.
EVERYDAY, FAMILIAR, RARE = 4.3, 3.3, 2.0
# Everyday words that are also well-known epithets and genera. Both lists are model-written, not taken from a source.
ALSO_EPITHETS = frozenset({"major", "minor", "media", "alba", "leo", "nova", "vera", "superior", "bella", "sapiens"})
ALSO_GENERA = frozenset({"homo", "rosa", "pan", "iris", "aster", "viola", "vanessa", "victoria", "danio"})
KNOWN_NEGATIVES = frozenset(
    {"sensu", "lato", "stricto", "nomen", "nudum", "incertae", "sedis", "comb", "stat", "spec", "subsp", "ssp", "spp"}
    | {"var", "nov", "syn", "gen", "det", "leg", "coll", "aff", "auct", "nec", "fig", "figs", "taxa", "taxon"}
    | {"genus", "genera", "subgenus", "subgenera", "subspecies", "clade", "larva", "larvae", "pupa", "pupae"}
)
"""The words of taxonomy itself, which look Latin."""
LATIN_ENDING = 1.5
"""The log odds that a typically Latin ending gives."""
_ENDINGS = (
    (
        re.compile("(?:ensis|ense|oides|ii|[^aeiou]i|ae|orum|arum|[^o]us|is|um|ata|ica|osa|ina|ana|ella|ps|[fg]er)$"),
        LATIN_ENDING,
    ),
    (re.compile("(?:a|i|x|[aeo]ns|[dpt]es|or|on|os|ys|o|ale|are|me|as)$"), 0.5),
    (re.compile("(?:ed|ing|ly|al|ic|ive|ent|ate|[^aeiouy]s)$"), -4.0),
    (re.compile(""), -1.5),
)
"""The log odds that an ending gives. The first pattern that fits counts."""
PER_ZIPF = -1.6
VERY_LATIN, LATIN, POSSIBLE, DOUBTFUL = 1.0, 0.0, -1.0, -2.0
"""Grades of a word's `look`."""


def zipf(word: str) -> float:
    """How frequent a folded word is in everyday text, as a Zipf value. It is 0 for an unlisted word."""
    return min(packs.common_words().frequencies.get(part) or 0 for part in word.split("-")) / 10


def words_of(name: str) -> tuple[str, ...]:
    """A taxon's folded words, leaving out abbreviations and brackets, which its other mentions need not share."""
    return tuple(fold(word) for word in re.sub(r"\(.*?\)|\w+\.", " ", name).split() if len(word) > 1)


@lru_cache(maxsize=1 << 14)
def look(word: str) -> float:
    """How much a word looks like Latin, and unlike any common word."""
    if word in ALSO_EPITHETS or word in ALSO_GENERA:
        return LATIN_ENDING
    return next(odds for ending, odds in _ENDINGS if ending.search(word)) + PER_ZIPF * max(0, zipf(word) - RARE)


def is_known_negative(word: str, exceptions: frozenset[str]) -> bool:
    """Whether a word is a term of taxonomy or an everyday word, and so no part of a name."""
    return word in KNOWN_NEGATIVES or (zipf(word) >= EVERYDAY and word not in exceptions)


def author_at(text: str, at: int, is_genus: Callable[[str], bool] = lambda _: False) -> tuple[str, int]:
    """The author that follows an epithet, and where it ends. Before the cascade has run, no genus is known."""
    found = grammar.AUTHOR.match(text, at)
    if not found:
        return "", at
    for surname in grammar.SURNAME.finditer(text, at, found.end()):
        word = fold(surname[0])
        is_dated = bool(grammar.YEAR.search(text, surname.end(), found.end() + 7))
        if (
            is_genus(word)
            or word in KNOWN_NEGATIVES
            or (zipf(word) >= EVERYDAY and not is_dated and text[surname.start() - 1] != "(")
        ):
            found = grammar.AUTHOR.match(text, at, surname.start())
            break
    if not found or "\n" in found[0]:
        return "", at
    after = grammar.EPITHET.match(text, found.end() + 1)
    if found["author"].endswith("L.") and after and look(fold(after[0])) > LATIN:  # not Linnaeus, but L. niger
        return "", at
    return found["author"], found.end()
