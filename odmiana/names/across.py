"""The same name as another language or script writes it: Зеленський, Zelenskyj, Zełenski."""

from functools import cache, partial
from itertools import permutations, takewhile

from rapidfuzz.distance import Indel

from odmiana import packs
from odmiana.matching.correspondences import Correspondences
from odmiana.names.alphabet import skeletons_elsewhere, sound
from odmiana.names.lexicon import Lexicon
from odmiana.names.misspelling import may_be_confused, near_keys
from odmiana.names.name import Name
from odmiana.text import is_cyrillic

# Distances are in nats for each letter. The limits were chosen on the linked names of the training news.
FARTHEST_WORD = 1.7
"""The limit for any one word of a full name."""
FARTHEST_NAME = 1.2
"""The limit for the mean over a full name's words."""
FARTHEST_LONE_WORD = 0.8
"""The limit for a surname alone, which has no given name to back it."""
FARTHEST_IN_ONE_SCRIPT = 1.1
"""The limit for a word when both spellings are in the same script."""
SURELY_ONE_NAME = 0.6
"""Spellings this near are one name, even if each is common."""
# Two quick tests of shared letters spare most pairs the costly distance.
LEAST_SHARED_WITH_SURNAME, LEAST_SHARED_WITH_WORD = 0.4, 0.25
MOST_WORDS = 4
"""Every order of the words is tried, so longer names are not compared."""


@cache
def _correspondences() -> Correspondences:
    return Correspondences(packs.spellings().costs)


def keys_elsewhere(words: list[str]) -> list[str]:
    """The keys under which an index may hold the name, in either word order and with one more slip."""
    keys = [key for word in words[:: max(1, len(words) - 1)] for key in skeletons_elsewhere(word)]
    return keys + near_keys(sound(words[-1]))


def distance(wanted: Name, other: Name, lexicon: Lexicon) -> float | None:
    """How far apart the spellings are, or None if they cannot be one name's. The wanted words may be in any order."""
    words = wanted.unfolded_words
    # Most candidates share only a skeleton, and fail this at a glance.
    last = sound(other.unfolded(other.surname_words[-1])) if other.surname_words else ""
    if last and all(Indel.normalized_similarity(sound(word), last) <= LEAST_SHARED_WITH_SURNAME for word in words):
        return None
    theirs = other.unfolded_words[len(other.given_words) if len(words) == 1 else 0 :]
    if not 0 < len(words) <= len(theirs) <= MOST_WORDS:
        return None
    options = []
    for order in permutations(theirs, len(words)):
        pairs = list(zip(words, order, strict=True))[::-1]  # The surname goes first, as it rules most names out.
        if theirs[-1] in order and all(
            Indel.normalized_similarity(sound(word), sound(own)) > LEAST_SHARED_WITH_WORD for word, own in pairs
        ):
            costs = list(
                takewhile(FARTHEST_WORD.__ge__, (_word_distance(word, own, other, lexicon) for word, own in pairs))
            )
            if len(costs) == len(pairs):
                options.append(sum(costs) / len(costs))
    best = min(options, default=None)
    return best if best is not None and best <= (FARTHEST_NAME if len(words) > 1 else FARTHEST_LONE_WORD) else None


def _word_distance(word: str, own: str, other: Name, lexicon: Lexicon) -> float:
    ours, theirs = sound(word), sound(own)
    if ours == theirs:
        return 0.0
    is_given = own in other.given.lower()
    measure = partial(_correspondences().distance, most=FARTHEST_WORD)
    # Czech gives a foreign woman's surname -ová, and may drop a last vowel for it.
    if not is_given and ours.endswith("ova") != theirs.endswith("ova") and other.gender != "m":
        long, short = (ours, theirs) if ours.endswith("ova") else (theirs, ours)
        if not short.endswith(("ov", "of")):
            return min(measure(long[:-3], short), measure(long[:-3], short.rstrip("aeo")), measure(long, short))
    if _differ_in_gender(ours, theirs, is_given):
        return float("inf")
    found = measure(ours, theirs)
    is_same_script = is_cyrillic(word) == is_cyrillic(own)
    if is_same_script and found > FARTHEST_IN_ONE_SCRIPT:
        return float("inf")
    if (
        is_same_script
        and found > SURELY_ONE_NAME * is_given
        and not may_be_confused(word, own, lexicon, is_given=is_given, as_typo=False)
    ):
        return float("inf")
    return found


def _differ_in_gender(one: str, other: str, is_given: bool) -> bool:
    """True of Aleksandr and Aleksandra or Zelenski and Zelenska, but not of Julie and Julia."""
    if one.endswith("a") == other.endswith("a"):
        return False
    masculine = other if one.endswith("a") else one
    return not masculine.endswith(("e", "o", "ah")) if is_given else masculine.endswith(("ki", "kij", "ov", "ev", "in"))
