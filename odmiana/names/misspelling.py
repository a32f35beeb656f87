"""Whether one word is a misspelling of another, or a similar name that is somebody else's. `compare` builds on it."""

import re

from rapidfuzz.distance import OSA

from odmiana.names.alphabet import skeleton, sound
from odmiana.names.lexicon import Lexicon
from odmiana.text import fold

SHORTEST = 4
"""A shorter word is never taken for a misspelling: one letter makes it another name."""
LONG = 9
"""From this length a word may have two errors."""
OWN_SURNAME, OWN_GIVEN_NAME = 2e-6, 2e-4
"""A word that names this share of people is a name in its own right."""
RARE_GIVEN_NAME = 1e-5
"""Below this share, a given name may be a misspelling even if its consonants differ."""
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


def is_close(word: str, other: str) -> bool:
    """Whether two folded words are few enough slips apart for one to be a misspelling of the other.

    >>> is_close("kowalski", "kowlaski"), is_close("jan", "jon")
    (True, False)
    """
    shorter = min(len(word), len(other))
    if shorter < SHORTEST or (errors := OSA.distance(word, other, score_cutoff=2)) > 2:
        return False
    return errors < 2 or shorter >= LONG or (shorter > SHORTEST and skeleton(word) == skeleton(other))


def _plainest(word: str) -> str:
    """Equal for spellings between which only a transcriber chooses: Schröder and Schroeder, Novak and Nowak."""
    return _UMLAUT.sub("", fold(word)).translate(_TWINS)


def may_be_confused(word: str, other: str, lexicon: Lexicon, *, is_given: bool, as_typo: bool) -> bool:
    """Whether two close words may be one name. Kubiak and Kubisz may not, because both are common.

    With `as_typo`, the first word must be the rare one. Otherwise either may be.
    """
    if _plainest(word) == _plainest(other) or sound(word) == sound(other):
        return True
    ours, theirs = (lexicon.declension.commonness(spelling, given=is_given) for spelling in (word, other))
    if not is_given:
        return ours < OWN_SURNAME or (not as_typo and theirs < OWN_SURNAME)
    if skeleton(fold(word)) == skeleton(fold(other)):
        return min(ours, theirs) < OWN_GIVEN_NAME
    return ours < RARE_GIVEN_NAME or (not as_typo and theirs < RARE_GIVEN_NAME)
