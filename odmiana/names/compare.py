"""Whether two names can be one person's. Every feature asks `compare`, and names the policy that it needs.

Names are compared in pairs and never in chains: `J. Nowak` fits both `Jan Nowak` and `Józef Nowak`, who are two people.
A comparison reads no index and keeps no state, so callers choose the pairs (see `Name.keys`) and may cache the answers.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from itertools import starmap

from msgspec.structs import replace

from odmiana.matching.metrics import jaro
from odmiana.names import across, word_by_word
from odmiana.names.lexicon import Lexicon
from odmiana.names.likeness import (
    BARE,
    BEARER,
    DIMINUTIVE,
    HALF,
    INITIAL,
    LONGER,
    NEAR,
    OTHER_ENDINGS,
    SAME,
    SECOND_GIVEN,
    SPELT,
    Likeness,
    Relation,
)
from odmiana.names.misspelling import is_close, may_be_confused
from odmiana.names.name import Name

SCORE_STEPS = 20
"""Near spellings are scored in twentieths, because a server's query needs clauses for each distinct score."""
LONGEST_ENDING = 3
"""The most letters that a case ending can change."""


class Policy(Enum):
    """Which differences between two names a comparison forgives."""

    FORMS = auto()
    """Word order, diacritics, initials, diminutives and words left out. Every word must be spelt the same."""
    SPELLINGS = auto()
    """As `FORMS`, or one word is spelt a little differently, unless both spellings are names in their own right."""
    TYPO = auto()
    """The wanted name has one mistyped word, which is no name in its own right. Its gender is then not trusted."""
    TRANSCRIPTION = auto()
    """The same words as another language or script writes them."""
    LISTS = auto()
    """As `SPELLINGS`, for two lists. A lone surname there does not say which of its bearers is meant."""
    WORD_BY_WORD = auto()
    """Two lists' full names, in any script: each word may be respelt, mistyped or joined, and either name longer."""
    ONE_ENTRY = auto()
    """The part of `SPELLINGS` that is safe to list as one person: no word is left out or cut to an initial."""
    MISREADING = auto()
    """The words differ only in their endings, as when an inflected name was taken for a base form."""


def compare(wanted: Name, other: Name, policy: Policy, lexicon: Lexicon) -> Likeness | None:
    """How well `other` stands for the `wanted` person, or None if it is somebody else's name.

    Both names are in their base forms. The lexicon knows the language's diminutives and how common each name is.

    >>> import odmiana
    >>> polish = odmiana.load("pl")
    >>> compare(Name("Katarzyna", "Nowak"), Name("Kasia", "Nowak"), Policy.FORMS, polish).reason
    'diminutive'
    >>> compare(Name("Jan", "Nowak"), Name("Janina", "Nowak"), Policy.SPELLINGS, polish) is None
    True
    """
    return _RULES[policy](wanted, other, lexicon)


def _forms(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    if not _suffixes_agree(wanted, other):
        return None
    genders_agree = _genders_agree(wanted, other)
    if len(wanted.words) == 1:
        return _one_word(wanted, other) if genders_agree else None
    # The same words in the nominative settle it, whatever roles and gender were guessed for them.
    if wanted.words == other.words and (genders_agree or min(map(len, wanted.words)) > 1):
        return SAME if wanted.suffix.casefold() == other.suffix.casefold() else LONGER

    ours, theirs = set(wanted.surname_words), set(other.surname_words)
    if not (ours and theirs and (ours <= theirs or theirs <= ours)):
        return LONGER if _one_begins_the_other(wanted, other) else None
    if not wanted.given_words and not ours <= theirs and " " in wanted.surname:
        return None  # Two surnames with no hyphen may belong to two people.
    if not (wanted.given_words and other.given_words):
        return None if not genders_agree else BARE if wanted.given_words else BEARER if ours <= theirs else HALF
    given = _given_names(wanted.given_words, other.given_words, lexicon.pack.grammar.diminutives)
    if given is None or not (genders_agree or given is LONGER):
        return None
    return given if ours == theirs else min(given, HALF)


def _spellings(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    return _forms(wanted, other, lexicon) or _one_word_respelt(wanted, other, lexicon, as_typo=False)


def _typo(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    return _one_word_respelt(wanted, other, lexicon, as_typo=True)


def _transcription(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    distance = across.distance(wanted, other, lexicon) if _suffixes_agree(wanted, other) else None
    return None if distance is None else SPELT._replace(distance=distance)


def _lists(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    found = _spellings(wanted, other, lexicon)
    # A long name can be split into given names and surnames so that the words which differ are never compared.
    is_long = min(len(wanted.words), len(other.words)) > 2
    if found and is_long and wanted.words != other.words and not word_by_word.likeness(wanted, other, lexicon):
        return None
    if found and across.fathers_differ(wanted, other):
        return None
    if found is BEARER:
        found = SAME if wanted.words == other.words else BARE
    if found is BARE and all(len(str(name).split()) > 1 for name in (wanted, other)):
        return found if wanted.surname_words == other.surname_words else None
    return found


def _word_by_word(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    return word_by_word.likeness(wanted, other, lexicon) if _suffixes_agree(wanted, other) else None


def _one_entry(wanted: Name, other: Name, lexicon: Lexicon) -> Likeness | None:
    if not 1 < len(wanted.words) == len(other.words) or wanted.suffix.casefold() != other.suffix.casefold():
        return None
    found = _spellings(wanted, other, lexicon)
    return found if found and found.relation in (Relation.SAME, Relation.DIMINUTIVE, Relation.NEAR) else None


def _misreading(wanted: Name, other: Name, _: Lexicon) -> Likeness | None:
    if len(wanted.words) != len(other.words):
        return None
    pairs = zip(sorted(wanted.words), sorted(other.words), strict=True)
    return OTHER_ENDINGS if all(starmap(differ_in_endings, pairs)) else None


def differ_in_endings(word: str, other: str) -> bool:
    """Whether two folded words are alike but for what a case ending can change."""
    stem = max(len(word), len(other)) - LONGEST_ENDING
    return stem <= 0 or word[:stem] == other[:stem]


_RULES: dict[Policy, Callable[[Name, Name, Lexicon], Likeness | None]] = {
    Policy.FORMS: _forms,
    Policy.SPELLINGS: _spellings,
    Policy.TYPO: _typo,
    Policy.TRANSCRIPTION: _transcription,
    Policy.LISTS: _lists,
    Policy.WORD_BY_WORD: _word_by_word,
    Policy.ONE_ENTRY: _one_entry,
    Policy.MISREADING: _misreading,
}


def _suffixes_agree(one: Name, other: Name) -> bool:
    return not (one.suffix and other.suffix) or one.suffix.casefold() == other.suffix.casefold()


def _genders_agree(one: Name, other: Name) -> bool:
    return one.gender == other.gender or not (one.gender and other.gender)


def _one_word_respelt(wanted: Name, other: Name, lexicon: Lexicon, *, as_typo: bool) -> Likeness | None:
    """How alike the names are once one word of the wanted name is spelt as in the other."""
    if len(wanted.words) > 1 and wanted.words.isdisjoint(other.words):
        return None
    if not (as_typo or _genders_agree(wanted, other)):
        return None
    for word in sorted(wanted.words - other.words):
        for spelling in sorted(other.words - wanted.words):
            if is_close(word, spelling) and may_be_confused(
                wanted.unfolded(word),
                other.unfolded(spelling),
                lexicon,
                is_given=spelling in other.given_words,
                as_typo=as_typo,
            ):
                respelt = replace(
                    wanted,
                    given=_with_word_replaced(wanted.given_words, word, spelling),
                    surname=_with_word_replaced(wanted.surname_words, word, spelling),
                    gender="" if as_typo else wanted.gender,
                )
                # A misspelling on top of an initial or a bare surname would be too little to go on.
                if (found := _forms(respelt, other, lexicon)) and found.score >= HALF.score:
                    # Winkler's bonus for a shared prefix would favour other names: see docs/accuracy.md.
                    score = NEAR.score * jaro(word, spelling)
                    return NEAR._replace(score=round(score * SCORE_STEPS) / SCORE_STEPS)
    return None


def _with_word_replaced(words: tuple[str, ...], old: str, new: str) -> str:
    return " ".join((new if word == old else word).capitalize() for word in words)


def _one_word(wanted: Name, other: Name) -> Likeness | None:
    if wanted.suffix and not other.suffix:
        return None
    is_only_word = other.words == wanted.words
    return BEARER if is_only_word or wanted.words <= set(other.surname_words) else None


def _one_begins_the_other(first: Name, second: Name) -> bool:
    """True of Tedros Adhanom and Tedros Adhanom Ghebreyesus, but not of Jan Paweł II and Jan Paweł Nowak."""
    shorter, longer = sorted((first, second), key=lambda name: len(name.words))
    is_inside = len(shorter.words) > 1 and shorter.words < longer.words and min(map(len, shorter.words)) > 1
    return is_inside and bool(shorter.surname) and shorter.suffix == longer.suffix


def _given_names(
    ours: Sequence[str], theirs: Sequence[str], diminutives: Mapping[str, Sequence[str]]
) -> Likeness | None:
    found = [_given_name(one, other, diminutives) for one, other in zip(ours, theirs, strict=False)]
    if found[0] and all(found):
        return LONGER if found[0] is SAME else found[0]
    # Some go by their second given name: Tayyip Erdoğan.
    shorter, longer = sorted((ours, theirs), key=len)
    return SECOND_GIVEN if len(shorter) == 1 < len(shorter[0]) and shorter[0] in longer else None


def _given_name(one: str, other: str, diminutives: Mapping[str, Sequence[str]]) -> Likeness | None:
    if one == other:
        return SAME if len(one) > 1 else INITIAL
    if len(one) == 1 or len(other) == 1:
        return INITIAL if one[0] == other[0] else None
    is_short_form = one in diminutives.get(other, ()) or other in diminutives.get(one, ())
    return DIMINUTIVE if is_short_form else None
