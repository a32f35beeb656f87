"""The same name as another language or script writes it: Зеленський, Zelenskyj, Zełenski."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise, permutations
from math import inf

from rapidfuzz.distance import Indel

from odmiana import packs
from odmiana.matching.correspondences import Correspondences
from odmiana.names.alphabet import skeleton, skeletons_elsewhere, sound
from odmiana.names.fathers import father_of
from odmiana.names.lexicon import Lexicon
from odmiana.names.misspelling import SHORTEST, may_be_confused, near_keys
from odmiana.names.name import Name
from odmiana.packs.customs import CUSTOMS
from odmiana.text import is_cyrillic

# Distances are in nats for each letter. The limits were chosen on pairs of training names and their nearest strangers.
FARTHEST_WORD = 1.7
"""The limit for any one word of a full name."""
FARTHEST_SURNAME = 1.5
"""The limit for its surname."""
FARTHEST_NAME = 1.1
"""The limit for the mean over a full name's words."""
FARTHEST_LONE_WORD = 0.7
"""The limit for a surname alone, which has no given name to back it."""
FARTHEST_IN_ONE_SCRIPT = 1.0
"""The limit for a word when both spellings are in the same script."""
MOST_IN_ONE_SURNAME = 5.5
"""In Latin letters, the limit in nats for a whole surname, as a long ending would hide different stems."""
SURELY_ONE_NAME = 0.5
"""Spellings this near are one name, even if each is common."""
ATTESTED = 0.8
"""The distance of two spellings that are listed as one name's, unless their letters put them nearer."""
# Two quick tests of shared letters spare most pairs the costly distance.
LEAST_SHARED_WITH_SURNAME, LEAST_SHARED_WITH_WORD = 0.35, 0.2
LEAST_SHARED_WITH_JOINED = 0.6
"""Two words are tried as one only if the other name has a word this much like them."""
MOST_WORDS = 4
"""Every order of the words is tried, so longer names are not compared."""

NameWords = tuple[str, ...]

_ENDINGS = CUSTOMS.endings_abroad


@cache
def _correspondences() -> Correspondences:
    return Correspondences(packs.spellings().costs)


@cache
def _variants() -> dict[str, set[str]]:
    found = defaultdict(set)
    for word, others in packs.spellings().variants.items():
        for other in others.split():
            found[word].add(other)
            found[other].add(word)
    return dict(found)


def attested_spellings(word: str) -> set[str]:
    """The sounds of a common name's spellings that no rule predicts."""
    return _variants().get(sound(word), set())


def skeletons_abroad(word: str) -> list[str]:
    """The skeletons of the word's foreign spellings, whether predicted or attested."""
    return [*skeletons_elsewhere(word), *sorted(map(skeleton, attested_spellings(word)))]


def keys_elsewhere(words: list[str]) -> list[str]:
    """The keys under which an index may hold the name: in either word order, joined, split, or with one more slip."""
    keys = [key for word in words[:: max(1, len(words) - 1)] for key in skeletons_abroad(word)]
    if len(words) > 1:
        last = skeleton(words[-1])
        keys += [skeleton("".join(words[-2:])), *(last[at:] for at in range(1, len(last) - 1))]
    return keys + near_keys(sound(words[-1]))


def distance(wanted: Name, other: Name, lexicon: Lexicon) -> float | None:
    """How far apart the spellings are, or None if they cannot be one name's. The wanted words may be in any order."""
    words = wanted.unfolded_words
    # Most candidates share only a skeleton, and fail this at a glance.
    last = other.unfolded_words[-1] if other.surname_words else ""
    if last and not any(_look_alike(word, last, LEAST_SHARED_WITH_SURNAME) for word in words):
        return None
    if len(words) == 1:
        best = _nearest_order(words, other.unfolded_words[len(other.given_words) :], other, lexicon)
        return best if best <= FARTHEST_LONE_WORD else None
    best = min(_nearest_order(ours, theirs, other, lexicon) for ours, theirs in groupings(wanted, other))
    return best if best <= FARTHEST_NAME and not fathers_differ(wanted, other) else None


def _nearest_order(words: NameWords, theirs: NameWords, other: Name, lexicon: Lexicon) -> float:
    best = inf
    for order in permutations(theirs, len(words)) if 0 < len(words) <= len(theirs) <= MOST_WORDS else ():
        pairs = list(zip(words, order, strict=True))[::-1]  # The surname goes first, as it rules most names out.
        if theirs[-1] in order and all(_look_alike(word, own, LEAST_SHARED_WITH_WORD) for word, own in pairs):
            total = 0.0
            for word, own in pairs:
                is_given = own in other.given.lower()
                total += word_distance(word, own, lexicon, is_given=is_given, may_be_woman=other.gender != "m")
                if total > FARTHEST_NAME * len(pairs):
                    break
            best = min(best, total / len(pairs))
    return best


def groupings(one: Name, other: Name) -> Iterator[tuple[NameWords, NameWords]]:
    """Both names' words, and then the same with two neighbours joined where the other name seems to have them so."""
    ours, theirs = one.unfolded_words, other.unfolded_words
    yield ours, theirs
    yield from ((joined, theirs) for joined in _joined_like(one, theirs))
    yield from ((ours, joined) for joined in _joined_like(other, ours))


def _joined_like(name: Name, others: NameWords) -> Iterator[NameWords]:
    for head, tail, words in _joinings(name):
        for other in map(sound, others):
            shared = Indel.normalized_similarity(sound(head + tail), other, score_cutoff=LEAST_SHARED_WITH_JOINED)
            if shared and all(shared > Indel.normalized_similarity(sound(part), other) for part in (head, tail)):
                yield words
                break


@lru_cache(maxsize=1 << 12)
def _joinings(name: Name) -> list[tuple[str, str, NameWords]]:
    """Each two neighbouring pieces, particles among them, and the name's words if those two were one."""
    pieces = f"{name.given} {name.surname}".lower().replace("-", " ").split()
    found = []
    for at, (head, tail) in enumerate(pairwise(pieces)):
        before, after = (
            [word for word in part if word in name.unfolded_words] for part in (pieces[:at], pieces[at + 2 :])
        )
        if before or after:
            found.append((head, tail, (*before, head + tail, *after)))
    return found


def fathers_differ(one: Name, other: Name) -> bool:
    """Whether both names have a patronymic, and not the same one."""
    ours, theirs = father_of(one), father_of(other)
    return bool(ours and theirs) and _measure(ours, theirs) > FARTHEST_NAME


def _look_alike(word: str, other: str, least_shared: float) -> bool:
    ours, theirs = sound(word), sound(other)
    return Indel.normalized_similarity(ours, theirs) > least_shared or theirs in _variants().get(ours, ())


def _measure(ours: str, theirs: str, most: float = FARTHEST_WORD) -> float:
    """Infinite past `most`. The lower that is, the quicker the answer."""
    found = _correspondences().distance(ours, theirs, most)
    return ATTESTED if found > ATTESTED and theirs in _variants().get(ours, ()) else found


def word_distance(word: str, own: str, lexicon: Lexicon, *, is_given: bool, may_be_woman: bool) -> float:
    """How far apart two words in lower case are as spellings of one name. It is infinite if they cannot be such."""
    ours, theirs = sound(word), sound(own)
    if ours == theirs:
        return 0.0
    if not _look_alike(word, own, LEAST_SHARED_WITH_WORD):
        return inf
    if not is_given and may_be_woman and (pair := _without_womans_ending(ours, theirs)):
        stem, short = pair
        clipped = short.rstrip(_ENDINGS.dropped_before_added)
        found = min(_measure(stem, short), _measure(stem, clipped), _measure(ours, theirs))
        return found if found <= FARTHEST_IN_ONE_SCRIPT or is_cyrillic(word) != is_cyrillic(own) else inf
    if differ_in_gender(ours, theirs, is_given=is_given) or _is_derived(ours, theirs):
        return inf
    is_across = is_cyrillic(word) != is_cyrillic(own)
    found = _measure(
        ours, theirs, FARTHEST_IN_ONE_SCRIPT if not is_across else FARTHEST_WORD if is_given else FARTHEST_SURNAME
    )
    if is_given and _is_clipped(ours, theirs):
        return min(found, ATTESTED)
    if is_across:
        if is_given and found > FARTHEST_NAME:
            return min(found, _through_attested(ours, theirs), _through_attested(theirs, ours))
        return found if found <= FARTHEST_SURNAME else inf
    if found > FARTHEST_IN_ONE_SCRIPT:
        return inf
    is_far = found * len(ours) > MOST_IN_ONE_SURNAME and not is_cyrillic(word)
    if not is_given and (is_far or _has_syllable_more(ours, theirs)):
        return inf
    # Ukrainian and Czech write h where their neighbours write g.
    is_sure = is_given and (found <= SURELY_ONE_NAME or ours.replace("h", "g") == theirs.replace("h", "g"))
    return found if is_sure or may_be_confused(word, own, lexicon, is_given=is_given, as_typo=False) else inf


def _without_womans_ending(one: str, other: str) -> tuple[str, str] | None:
    """If only one word has what some languages add to a woman's surname: the rest of that word, and the other."""
    for ending in _ENDINGS.added_for_women:
        long, short = (one, other) if one.endswith(ending) else (other, one)
        stem = long.removesuffix(ending)
        if stem != long and len(stem) > 2 and not short.endswith(_ENDINGS.never_extended):
            return stem, short
    return None


def _through_attested(ours: str, theirs: str) -> float:
    """Michael is known to be Майкл, and so is near whatever is near that."""
    others = (other for other in _variants().get(ours, ()) if other[:1] == theirs[:1])
    found = ATTESTED / 2 + min((_measure(other, theirs) for other in others), default=inf)
    return found if found <= FARTHEST_SURNAME else inf


def _is_clipped(one: str, other: str) -> bool:
    """Whether a given name only lacks the last of two final consonants, as Aleksand does."""
    short, long = sorted((one, other), key=len)
    return len(short) >= SHORTEST and long[:-1] == short and set(long[-2:]).isdisjoint("aeijou")


def _is_derived(one: str, other: str) -> bool:
    """True of Ivan and Ivanov, in any script."""
    short, long = sorted((one, other), key=len)
    return long.startswith(short) and long[len(short) :] in _ENDINGS.derived


def _has_syllable_more(one: str, other: str) -> bool:
    """True of Peters and Peterson, whom no transcriber confuses."""
    short, long = sorted((one, other), key=len)
    return long.startswith(short) and len(long) > len(short) + 1 and long[-1] not in "aeijou"


def differ_in_gender(one: str, other: str, *, is_given: bool) -> bool:
    """True of Aleksandr and Aleksandra or Zelenski and Zelenska, but not of Julie and Julia."""
    if one.endswith(_ENDINGS.feminine) == other.endswith(_ENDINGS.feminine):
        return False
    masculine = other if one.endswith(_ENDINGS.feminine) else one
    if is_given:
        return not masculine.endswith(_ENDINGS.either_given_names)
    return masculine.endswith(_ENDINGS.masculine_surnames)
