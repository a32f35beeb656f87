"""Matching names by their readings in one language: cases, diminutives, initials and near spellings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from odmiana.analyzers.language import LONGEST_NAME, Language
from odmiana.names.alphabet import skeleton
from odmiana.names.compare import Policy, compare
from odmiana.names.likeness import SAME, Likeness, Relation
from odmiana.names.misspelling import SHORTEST, near_keys
from odmiana.names.morphology.readings import MOST_PIECES, Parse
from odmiana.names.name import Name
from odmiana.packs.schema import GIVEN_F, GIVEN_M, SURNAME_F, SURNAME_M
from odmiana.text import fold

READINGS = 6
"""How many readings of each name are compared."""
# Each factor leaves the base form above the name as it was written, and that above its other cases.
MISREAD, AS_WRITTEN, INFLECTED = 0.95, 0.92, 0.9
REORDERED, RESPELT = 0.995, 0.98
# A reading's weight is its odds against the best one, to a power. Doubt over how the base form is spelt (Mark or
# Marek) costs little. Doubt over who is meant (another gender, or a name that reads well as it stands) costs much.
SPELLING_DOUBT, PERSON_DOUBT = 0.01, 0.15
LEAST_WEIGHT = 0.55
LIKELY = 0.05
"""Only readings with these odds against the best one are respelt: two guesses on top of each other find strangers."""

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*'?")


class Match(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """A candidate that may be the person, as the list of candidates writes it."""

    name: str
    score: float
    """From 0 to 1. It orders matches and is no probability."""
    reason: str
    id: str = ""
    """The candidate's id, if it came from a table."""


class _WeightedParse(NamedTuple):
    parse: Parse
    weight: float
    is_base: bool
    is_likely: bool


class ReadingMatcher:
    """A list of candidates, indexed once. Only those that share a surname with a name are ever parsed.

    >>> from odmiana import load
    >>> ReadingMatcher(["Katarzyna Nowak", "Janina Nowak"], load("pl")).match("Kasia Nowak")
    [Match(name='Katarzyna Nowak', score=0.9, reason='diminutive')]
    """

    def __init__(self, candidates: Iterable[str], language: Language) -> None:
        self.language, self._diminutives = language, language.pack.grammar.diminutives
        self._words = {candidate: name_words(candidate) for candidate in candidates}
        self._bearers: dict[str, list[str]] = defaultdict(list)
        for candidate, words in self._words.items():
            for word in words:
                self._bearers[word].append(candidate)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        for word in self._bearers:
            self._spellings[skeleton(word)].append(word)
        self._readings = lru_cache(maxsize=1 << 16)(self._read)
        self._kindred = lru_cache(maxsize=1 << 14)(self._kindred_words)

    def match(self, name: str) -> list[Match]:
        """Every candidate that may be this person, in no order."""
        return list(filter(None, (self._compare(name, candidate) for candidate in self.block(name))))

    def base_form(self, name: str) -> str | None:
        """The likeliest base form of a name that is inflected, or None if it reads best as it stands."""
        readings = self._readings(name)
        if not readings or readings[0].is_base:
            return None
        written = readings[0].parse.written
        return written.joined(written.respelt(readings[0].parse.bases))

    def may_be_base_form(self, name: str) -> bool:
        """False for a name that the language knows well, and only as an inflected form."""
        readings = self._readings(name)
        return not (readings and readings[0].parse.is_listed) or any(own.is_base and own.is_likely for own in readings)

    def block(self, name: str) -> set[str]:
        """The candidates worth reading: they have the surname in some form, and no quite different given name."""
        found: set[str] = set()
        for parse, _, _, is_likely in self._readings(name):
            initials = self._initials(parse.name)
            for word, base, kind in _last_names(parse):
                kindred = self._kindred(word, base, kind, is_likely)
                found.update(
                    candidate
                    for spelling in kindred
                    for candidate in self._bearers[spelling]
                    if _may_begin(self._words[candidate], spelling, initials)
                )
        return found

    def _initials(self, name: Name) -> set[str]:
        """The letters with which another word of the same person's name may begin. Empty if any may."""
        if not (name.given_words and name.surname_words):
            return set() if len(name.words) < 2 or "-" in name.surname else {word[:1] for word in name.words}
        formal = [other for word in name.given_words for other in self._diminutives.get(word, ())]
        short = [other for word in name.given_words for other in _short_forms(self.language).get(word, ())]
        return {word[:1] for word in (*name.given_words, *formal, *short)}

    def _kindred_words(self, word: str, base: str, kind: int, respell: bool) -> set[str]:
        """The candidates' words that are forms of this one, or nearly."""
        forms = {fold(word), fold(base), *map(fold, word_forms(self.language, base, kind))}
        found = {form for form in forms if form in self._bearers}
        if respell and len(base) >= SHORTEST:
            errors = 1 + (len(base) > SHORTEST)
            for form in forms:
                found.update(self._near(form, [skeleton(form)], errors))
            found.update(self._near(fold(base), near_keys(fold(base)), errors))
        return found

    def _near(self, word: str, keys: list[str], errors: int) -> list[str]:
        words = [other for key in self._spellings.keys() & keys for other in self._spellings[key]]
        return [other for other, _, _ in extract(word, words, scorer=OSA.distance, score_cutoff=errors, limit=None)]

    def _read(self, name: str) -> list[_WeightedParse]:
        if not name_words(name):
            return []
        reader = self.language.reader
        # A list in plain ASCII may have lost its diacritics, but a capitalised foreign name is likelier.
        parses = (reader.parse_typed if name.isascii() and not name.istitle() else reader.parse)(name)
        found = []
        for parse in parses[:READINGS]:
            is_same_person = parse.gender == parses[0].gender and not _is_base(parses[0])
            weight = (parse.odds / parses[0].odds) ** (SPELLING_DOUBT if is_same_person else PERSON_DOUBT)
            # Read as two surnames, Jan Nowak would fit everyone called Nowak.
            if weight >= LEAST_WEIGHT and (len(set(parse.surnames)) > 1 or len(set(parses[0].surnames)) == 1):
                found.append(_WeightedParse(parse, weight, _is_base(parse), parse.odds >= LIKELY * parses[0].odds))
        return found

    def _compare(self, name: str, candidate: str) -> Match | None:
        best, reason = 0.0, ""
        for ours in self._readings(name):
            if not ours.is_base and self._is_spelt_as(candidate, ours.parse) and ours.weight * MISREAD > best:
                best, reason = ours.weight * MISREAD, SAME.reason
            for theirs in self._readings(candidate):
                weight = ours.weight * theirs.weight
                if weight > best and (alike := self._likeness(ours, theirs)):
                    factor, remark = _form(ours, theirs, alike)
                    if (score := alike.score * weight * factor) > best:
                        best, reason = score, alike.reason + remark
        return Match(candidate, round(best, 4), reason) if best else None

    def _is_spelt_as(self, candidate: str, parse: Parse) -> bool:
        """Whether the candidate is this reading's base form to the letter, however it reads on its own."""
        return any(sorted(own.parse.written.words) == sorted(parse.bases) for own in self._readings(candidate)[:1])

    def _likeness(self, wanted: _WeightedParse, other: _WeightedParse) -> Likeness | None:
        found = compare(wanted.parse.name, other.parse.name, Policy.LISTS, self.language)
        is_guess = found and found.relation is Relation.NEAR
        return None if is_guess and not (wanted.is_likely and other.is_likely) else found


def name_words(name: str) -> list[str]:
    """The folded words, or none if the line is too long to be a name."""
    words = _WORD.findall(fold(name)) if len(name) <= LONGEST_NAME else []
    return words if len(words) <= MOST_PIECES else []


def _is_base(parse: Parse) -> bool:
    return parse.bases == parse.written.words


def _last_names(parse: Parse) -> list[tuple[str, str, int]]:
    """Each word of the surname, or else of the given name: as written, in its base form, and its kind."""
    pieces = list(zip(parse.written.words, parse.bases, parse.written.shapes, parse.surnames, strict=True))
    surname, given = (SURNAME_F, GIVEN_F) if parse.gender == "f" else (SURNAME_M, GIVEN_M)
    words = [(word, base, surname if is_last else given) for word, base, shape, is_last in pieces if shape == "word"]
    return [word for word in words if word[2] == surname] or words or [(*pieces[0][:2], surname)]


def _may_begin(words: list[str], surname: str, initials: set[str]) -> bool:
    return not initials or len(set(words)) == 1 or any(word[0] in initials for word in words if word != surname)


def word_forms(language: Language, base: str, kind: int) -> Iterator[str]:
    for paradigm in language.declension.paradigms(base, kind):
        stem = base[: len(base) - len(paradigm.cut)]
        yield from (stem + ending for ending in paradigm.endings)


@cache
def _short_forms(language: Language) -> dict[str, list[str]]:
    found = defaultdict(list)
    for short, formal_names in language.pack.grammar.diminutives.items():
        for formal in formal_names:
            found[formal].append(short)
    return found


def _form(ours: _WeightedParse, theirs: _WeightedParse, alike: Likeness) -> tuple[float, str]:
    """What the candidate's case and spelling take off its score, and how to say so."""
    is_copy = ours.parse.written.words == theirs.parse.written.words
    factor, remark = (1.0, "") if theirs.is_base else (AS_WRITTEN if is_copy else INFLECTED, ", inflected")
    wanted, found = ours.parse, theirs.parse
    if alike is not SAME or (wanted.bases, wanted.written.hyphens) == (found.bases, found.written.hyphens):
        return factor, remark
    if _hyphenated(wanted) == _hyphenated(found):
        return factor * REORDERED, remark + ", in another order"
    return factor * RESPELT, remark + ", with other diacritics or hyphens"


def _hyphenated(parse: Parse) -> list[tuple[str, bool]]:
    """The base forms in no order, each with whether a hyphen comes before it."""
    return sorted(zip(parse.bases, parse.written.hyphens, strict=False))
