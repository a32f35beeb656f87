"""Whether two base forms can be one person's name. Names are compared in pairs, never in chains."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from odmiana.names.name import Name


class Likeness(NamedTuple):
    score: float
    reason: str


SAME = Likeness(1.0, "same name")
BEARER = Likeness(1.0, "bears the name")
LONGER = Likeness(0.9, "a fuller or shorter form of the name")
DIMINUTIVE = Likeness(0.9, "diminutive")
HALF = Likeness(0.8, "half of a double surname")
INITIAL = Likeness(0.7, "initial")
BARE = Likeness(0.6, "surname alone")
"""Only says that the surname fits: whether it stands for this person depends on who else bears it."""


def likeness(wanted: Name, other: Name, diminutives: Mapping[str, Sequence[str]]) -> Likeness | None:
    if wanted.suffix and other.suffix and wanted.suffix.casefold() != other.suffix.casefold():
        return None
    genders_agree = wanted.gender == other.gender or not (wanted.gender and other.gender)
    if len(wanted.words) == 1:
        return _one_word(wanted, other) if genders_agree else None
    # The same words in the nominative settle it, whatever roles and gender were guessed for them.
    if wanted.words == other.words and (genders_agree or min(map(len, wanted.words)) > 1):
        return SAME if wanted.suffix.casefold() == other.suffix.casefold() else LONGER

    ours, theirs = set(wanted.surname_words), set(other.surname_words)
    if not (ours and theirs and (ours <= theirs or theirs <= ours)):
        return LONGER if _one_begins_the_other(wanted, other) else None
    if not wanted.given_words and not ours <= theirs and " " in wanted.surname:
        return None  # two words that are not hyphenated may be two people's
    if not (wanted.given_words and other.given_words):
        return None if not genders_agree else BARE if wanted.given_words else BEARER if ours <= theirs else HALF
    given = _given_names(wanted.given_words, other.given_words, diminutives)
    if given is None or not (genders_agree or given is LONGER):
        return None
    return given if ours == theirs else min(given, HALF)


def _one_word(wanted: Name, other: Name) -> Likeness | None:
    if wanted.suffix and not other.suffix:
        return None
    is_only_word = other.words == wanted.words
    return BEARER if is_only_word or wanted.words <= set(other.surname_words) else None


def _one_begins_the_other(first: Name, second: Name) -> bool:
    """Tedros Adhanom and Tedros Adhanom Ghebreyesus, but not Jan Paweł II and Jan Paweł Nowak."""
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
    return (
        INITIAL._replace(reason="second given name")
        if len(shorter) == 1 < len(shorter[0]) and shorter[0] in longer
        else None
    )


def _given_name(one: str, other: str, diminutives: Mapping[str, Sequence[str]]) -> Likeness | None:
    if one == other:
        return SAME if len(one) > 1 else INITIAL
    if len(one) == 1 or len(other) == 1:
        return INITIAL if one[0] == other[0] else None
    is_short_form = one in diminutives.get(other, ()) or other in diminutives.get(one, ())
    return DIMINUTIVE if is_short_form else None
