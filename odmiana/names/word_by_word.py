"""Two entries of lists compared with no grammar, since a list may hold names from any country in any order."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf

from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from odmiana.names import across
from odmiana.names.alphabet import sound
from odmiana.names.fathers import father_in, father_of
from odmiana.names.lexicon import Lexicon
from odmiana.names.likeness import INITIAL, JOINED, LONGER, NEAR, SPELT, Likeness
from odmiana.names.misspelling import is_close, may_be_confused
from odmiana.names.name import Name
from odmiana.text import fold, is_cyrillic

MOST_WORDS = 8
MISTYPED, SHORT_FORM = 1.3, 1.0
"""The distances of a word with a typo and of a diminutive. Two typos together pass the limit for a name."""
LEAST_SHARED = 0.6
"""The share of letters that makes two words in one script look alike."""
_INITIALS_ACROSS = ("jdži", "gdž", "hg", "cksč", "vu", "pf")
"""First sounds that one name may have in two scripts: John is Джон, and Jan is Ян."""
SCORE_PER_NAT = 0.1
"""What distance takes off a score, so that the nearer spelling comes first."""


def has_words_like(one: Name, other: Name) -> bool:
    """A quick test that most strangers in the same script fail: two words of each name must look alike."""
    ours, theirs = _sounds(one), _sounds(other)
    alike = (extractOne(word, theirs, scorer=Indel.normalized_similarity, score_cutoff=LEAST_SHARED) for word in ours)
    return sum(map(bool, alike)) > (len(ours) == len(theirs))  # A joined word looks like neither of its halves.


@lru_cache(maxsize=1 << 16)
def _sounds(name: Name) -> list[str]:
    return [sound(word) for word in name.unfolded_words]


def likeness(one: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    """How alike two full names are, if every word of the shorter one has a partner in the longer one."""
    if not all(1 < len(name.unfolded_words) <= MOST_WORDS for name in (one, other)):
        return None
    has_father = bool(father_of(one) or father_of(other))
    found = []
    for at, words in enumerate(across.groupings(one, other)):
        shorter, longer = sorted(words, key=len)
        found.append(_of_words(shorter, longer, lexicon, is_regrouped=at > 0, has_father=has_father))
    best = max(filter(None, found), default=None)
    return None if best is None or across.fathers_differ(one, other) else best


def _of_words(
    shorter: across.NameWords, longer: across.NameWords, lexicon: Lexicon, *, is_regrouped: bool, has_father: bool
) -> Likeness | None:
    costs: list[list[float]] = []
    for word in shorter[::-1]:
        row = [
            _cost(word, own, lexicon, is_surname=_is_surname(at, longer, has_father)) for at, own in enumerate(longer)
        ]
        if min(row) == inf:
            return None
        costs.insert(0, row)
    found = []
    for places in _pairings(costs, ()):
        pairs = [(word, longer[at], row[at]) for word, at, row in zip(shorter, places, costs, strict=True)]
        spelt_out = [cost for word, own, cost in pairs if min(len(word), len(own)) > 1]
        if not spelt_out or (mean := sum(spelt_out) / len(spelt_out)) > across.FARTHEST_NAME:
            continue
        # Two given names in common are not enough. In full, the surname stands last or first.
        has_surname = any(_is_surname(at, longer, has_father) and len(longer[at]) > 1 for at in places)
        is_inverted = 0 in places and (places[-1] == 0 or has_father)
        if not (has_surname or is_inverted or len(places) > 2):
            continue
        is_respelt = any(fold(word) != fold(own) for word, own, _ in pairs if min(len(word), len(own)) > 1)
        if len(spelt_out) < len(pairs):
            is_sure = len(spelt_out) > 1 or (mean <= across.SURELY_ONE_NAME and has_surname)
            if not is_sure:
                continue
            kind = INITIAL
        elif is_respelt:
            kind = NEAR._replace(score=SPELT.score) if MISTYPED in spelt_out else SPELT
        else:
            kind = JOINED if is_regrouped and len(shorter) == len(longer) else LONGER
        found.append(kind._replace(score=kind.score - SCORE_PER_NAT * mean, distance=mean))
    return max(found, default=None)


def _is_surname(at: int, words: across.NameWords, has_father: bool) -> bool:
    """The last word is the surname, unless it is a patronymic, as in Лапина Нина Олеговна."""
    is_official_order = has_father and len(words) > 2 and father_in(words[-1]) and not father_in(words[-2])
    return at == (0 if is_official_order else len(words) - 1)


def _pairings(costs: list[list[float]], taken: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The ways to give each word a partner of its own, chosen from its two nearest."""
    if len(taken) == len(costs):
        yield taken
        return
    free = sorted((cost, at) for at, cost in enumerate(costs[len(taken)]) if cost < inf and at not in taken)
    for _, at in free[:2]:
        yield from _pairings(costs, (*taken, at))


def _cost(word: str, own: str, lexicon: Lexicon, *, is_surname: bool) -> float:
    ours, theirs = fold(word), fold(own)
    if ours == theirs:
        return 0.0
    if min(len(word), len(own)) == 1:
        letters = {sound(word)[:1], sound(own)[:1]}
        is_across = is_cyrillic(word) != is_cyrillic(own)
        return 0.0 if len(letters) == 1 or (is_across and any(map(letters.issubset, _INITIALS_ACROSS))) else inf
    if not is_surname and bool(father_in(word)) != bool(father_in(own)):
        return inf  # Oleksandrovych is not Oleksandr.
    found = across.word_distance(word, own, lexicon, is_given=not is_surname, may_be_woman=True)
    if found <= SHORT_FORM:
        return found
    diminutives = lexicon.pack.grammar.diminutives
    if not is_surname and (ours in diminutives.get(theirs, ()) or theirs in diminutives.get(ours, ())):
        return SHORT_FORM
    is_mistyped = (
        is_cyrillic(word) == is_cyrillic(own)
        and is_close(ours, theirs)
        and not across.differ_in_gender(sound(word), sound(own), is_given=not is_surname)
        and may_be_confused(word, own, lexicon, is_given=not is_surname, as_typo=False)
    )
    return min(found, MISTYPED) if is_mistyped else found
