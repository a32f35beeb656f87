"""Telling a misspelt name from a similar name that is somebody else's."""

import re

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from odmiana.matching.metrics import jaro_winkler
from odmiana.names.alphabet import skeleton, sound
from odmiana.names.compare import Likeness, likeness
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import Name
from odmiana.text import fold

SHORTEST = 4
LONG = 9
"""From this length a word may have two errors."""
OWN_SURNAME, OWN_GIVEN_NAME = 2e-6, 2e-4
"""A word that names this share of people is a name in its own right."""
RARE_GIVEN_NAME = 1e-5
NEAR = Likeness(0.85, "near spelling")
"""Its score is scaled by the two words' Jaro–Winkler similarity."""
_UMLAUT = re.compile("(?<=[aou])e")
_TWINS = str.maketrans("wyj", "vii", "'")
_CONSONANTS = "bdfgklmnprstvz"


def slips(word: str) -> list[str]:
    """The word with two neighbouring letters swapped, or with one left out."""
    swaps = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
    return swaps + [word[:at] + word[at + 1 :] for at in range(len(word))] if len(word) >= SHORTEST else []


def near_keys(word: str) -> list[str]:
    """The keys of a folded word's spellings with one slip."""
    key = skeleton(word)
    cuts = [(key[:at], key[at:]) for at in range(len(key) + 1)]
    keys = {head + tail[1:] for head, tail in cuts}
    keys |= {head + letter + rest for head, tail in cuts for letter in _CONSONANTS for rest in (tail, tail[1:])}
    keys.update(map(skeleton, slips(word)))
    return sorted(keys - {""})


def near_likeness(wanted: Name, other: Name, lexicon: Lexicon, *, as_typo: bool) -> Likeness | None:
    """How alike the names are once one word is respelt.

    As a typo, the wanted word must be no name in its own right. Otherwise, they must not both be.
    """
    for word in sorted(wanted.words - other.words):
        for spelling in sorted(other.words - wanted.words):
            is_given = spelling in other.given_words
            if is_close(word, spelling) and may_be_confused(
                wanted.unfolded(word), other.unfolded(spelling), is_given, lexicon, as_typo
            ):
                respelt = replace(
                    wanted,
                    given=_respelt(wanted.given_words, word, spelling),
                    surname=_respelt(wanted.surname_words, word, spelling),
                )
                genders_agree = as_typo or wanted.gender == other.gender or not (wanted.gender and other.gender)
                found = likeness(
                    replace(respelt, gender="" if as_typo else wanted.gender),
                    other,
                    lexicon.pack.grammar.diminutives,
                )
                if found and found.score >= 0.8 and genders_agree:
                    # Steps of 0.05 keep a server's query small: it has clauses for each distinct score.
                    return NEAR._replace(score=round(NEAR.score * jaro_winkler(word, spelling) * 20) / 20)
    return None


def is_slip(typed: list[Name], other: Name, lexicon: Lexicon) -> bool:
    return any(
        near_likeness(name, other, lexicon, as_typo=True)
        for name in typed
        if name.words & other.words or len(name.words) == 1
    )


def _respelt(words: tuple[str, ...], old: str, new: str) -> str:
    return " ".join((new if word == old else word).capitalize() for word in words)


def is_close(word: str, other: str) -> bool:
    shorter = min(len(word), len(other))
    if shorter < SHORTEST or (errors := OSA.distance(word, other, score_cutoff=2)) > 2:
        return False
    return errors < 2 or shorter >= LONG or (shorter > SHORTEST and skeleton(word) == skeleton(other))


def _plainest(word: str) -> str:
    """Equal for spellings between which only a transcriber chooses: Schröder and Schroeder, Novak and Nowak."""
    return _UMLAUT.sub("", fold(word)).translate(_TWINS)


def may_be_confused(word: str, other: str, is_given: bool, lexicon: Lexicon, as_typo: bool) -> bool:
    if _plainest(word) == _plainest(other) or sound(word) == sound(other):
        return True
    ours, theirs = (lexicon.declension.commonness(spelling, given=is_given) for spelling in (word, other))
    if not is_given:
        return ours < OWN_SURNAME or (not as_typo and theirs < OWN_SURNAME)
    if skeleton(fold(word)) == skeleton(fold(other)):
        return min(ours, theirs) < OWN_GIVEN_NAME
    return ours < RARE_GIVEN_NAME or (not as_typo and theirs < RARE_GIVEN_NAME)
