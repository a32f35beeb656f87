"""A whole name's readings: base forms, roles and gender on which all its words agree."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import prod
from operator import attrgetter

from msgspec import Struct

from odmiana.model import Gender
from odmiana.names import shape
from odmiana.names.morphology.declension import CACHED_TYPED_WORDS, Declension, WordAnalysis
from odmiana.names.name import Name
from odmiana.names.written import Written
from odmiana.packs import Pack
from odmiana.packs.customs import CUSTOMS
from odmiana.packs.schema import (
    CASES,
    EVERY_CASE,
    EVERY_SLOT,
    FEMININE,
    GENDERS,
    MASCULINE,
    PLURAL,
    SURNAME_M,
    bits,
)

CACHED_NAMES, CACHED_NAMES_IN_WORKER = 1 << 16, 10_000
"""How many names a reader remembers. The smaller size saves each of several processes 200 MB, and costs some time."""
MOST_PIECES = 12
"""The most words, initials and particles that a name may have."""
NATIVE_SHARE = 0.6
"""The share of names in a language's news that belong to its own people."""
BEAM, FULL_BEAM, LONG_NAME_BEAM = 24, 2000, 100
"""How many partial readings are kept after each word: usually, when all are wanted, and then from four words on."""
FITTING_SLOT = 20
"""A slot fits a name unless another is this many times likelier."""
WORD_MARGIN = 1e-6
"""A word's analyses that are this much less likely than its best are dropped."""
READING_MARGIN = {True: 1e-5, False: 2e-4}
"""The same limit for whole readings. A name of one word keeps more, since its document may explain an odd one."""
NO_READING = 1e-100
_PATRONYMIC = re.compile(CUSTOMS.patronymic_ending)
PATRONYMIC_AFTER_SURNAME = 0.01
"""How much rarer it is for a patronymic to follow a surname than a given name."""
CALLED = 100
"""How much likelier the vocative is for a lone word that is no familiar given name. Tuned on Czech test names."""
FAMILIAR = 2e-5
"""From this share of people, a given name is familiar."""
COUPLE = 0.02
"""How much rarer a plural surname is beside a given name than alone."""


Options = tuple[float, tuple[WordAnalysis, ...]]
"""The highest probability among a word's analyses in one role, and those analyses."""
Agreement = tuple[int, float, float, tuple[str, ...], int, bool]
"""Analyses that agree so far: mask, probabilities by origin, base forms, first kind, and whether all are listed."""
_ParseKey = tuple[tuple[str, ...], tuple[bool, ...], Gender, bool]


# Caches hold very many parses. They make no cycles, so the garbage collector is spared them.
class Parse(Struct, gc=False, eq=False):
    """One reading of a written name."""

    written: Written
    bases: tuple[str, ...]
    surnames: tuple[bool, ...]
    """Which pieces belong to the surname."""
    gender: Gender
    is_plural: bool
    likelihoods: tuple[tuple[tuple[int, ...], float], ...] = ()
    """The slots that the name may stand in, with the chance of it being written so there."""
    odds: float = 0.0
    """How likely the reading is when nothing is known of the words around."""
    is_listed: bool = False
    is_labelled: bool = False
    _base: str = ""
    _name: Name | None = None

    def odds_in(self, context: Sequence[float]) -> float:
        """How likely the reading is, given the chance of each slot."""
        odds = 0.0
        for slots, likelihood in self.likelihoods:
            for slot in slots:
                odds += likelihood * context[slot]
        return odds

    @property
    def slots(self) -> list[int]:
        """The slots that the written form fits well."""
        least = max(likelihood for _, likelihood in self.likelihoods) / FITTING_SLOT
        return sorted({slot for slots, likelihood in self.likelihoods if likelihood > least for slot in slots})

    @property
    def base(self) -> str:
        """The name with each word in the nominative singular."""
        if not self._base:
            self._base = self.written.joined(self.written.respelt(self.bases))
        return self._base

    @property
    def name(self) -> Name:
        if self._name is None:
            written = self.written
            self._name = Name.of(
                written.respelt(self.bases),
                written.gaps,
                written.shapes,
                self.surnames,
                self.gender,
                written.conventions,
            )
        return self._name


class Reader:
    """Reads written names. `parse` serves running text, and `parse_typed` serves queries."""

    def __init__(self, pack: Pack, declension: Declension, cached_names: int = CACHED_NAMES) -> None:
        self._conventions, self._declension = pack.manifest.conventions, declension
        self._slot_shares = pack.grammar.slot_shares
        self._groups = cache(self._split)
        self._options = lru_cache(maxsize=cached_names)(self._likely_options)
        self._typed_options = lru_cache(maxsize=min(CACHED_TYPED_WORDS, cached_names))(self._options_as_typed)
        self.parse = lru_cache(maxsize=cached_names)(self._parse)
        self.parse_typed = lru_cache(maxsize=min(CACHED_TYPED_WORDS, cached_names))(self._parse_typed)

    def _parse(self, name: str) -> tuple[Parse, ...]:
        """The plausible readings, best first."""
        written = Written.of(name, self._conventions)
        options = list(map(self._options, written.words))
        return (
            self._agree(written, options, BEAM, READING_MARGIN[len(options) == 1]) or self.parse_fully(name, BEAM)[:1]
        )

    def _parse_typed(self, name: str) -> tuple[Parse, ...]:
        """The plausible readings of a name in a query, whose endings may have lost their diacritics."""
        written = Written.of(name, self._conventions)
        options = list(map(self._typed_options, written.words))
        return self._agree(written, options, BEAM, READING_MARGIN[True]) or self.parse_fully(name)[:1]

    def parse_fully(self, name: str, beam: int = FULL_BEAM) -> tuple[Parse, ...]:
        """Every reading, however far-fetched, best first."""
        written, declension = Written.of(name, self._conventions), self._declension
        options = [
            _by_role(declension.analyses(word) + declension.far_fetched(word), margin=0) for word in written.words
        ]
        found = self._agree(written, options, beam=beam if len(options) < 4 else min(beam, LONG_NAME_BEAM), margin=0)
        if found or not options:
            return found
        # In a long run of unrelated words, the beam can lose every reading on which they agree.
        surnames = (False,) * (len(options) - 1) + (True,)
        return (Parse(written, written.words, surnames, "m", False, ((bits(EVERY_SLOT), NO_READING),), NO_READING),)

    def _likely_options(self, word: str) -> tuple[Options, Options]:
        return _by_role(self._declension.analyses(word), WORD_MARGIN)

    def _options_as_typed(self, word: str) -> tuple[Options, Options]:
        restored = self._declension.with_diacritics_restored(word)
        return _by_role(self._declension.analyses(word) + restored, WORD_MARGIN)

    def _split(self, mask: int, is_called: bool) -> list[tuple[int, float, tuple[int, ...]]]:
        """Split a mask into men's, women's and family slots. Give each group's first slot, share and slots."""
        groups = [(first, bits(mask & EVERY_CASE << first)) for first in (MASCULINE, FEMININE, PLURAL)]
        shares = [
            share * (CALLED if is_called and CASES[slot % len(CASES)] == "voc" else 1)
            for slot, share in enumerate(self._slot_shares)
        ]
        return [(first, sum(shares[slot] for slot in slots), slots) for first, slots in groups if slots]

    def _may_be_called(self, word: str, given: Options) -> bool:
        """Whether a lone word may well be a vocative. A familiar given name stays itself: Mario is not Maria."""
        return "voc" in self._conventions.cases and not any(
            own.is_listed and own.base == word and own.native + own.foreign > FAMILIAR for own in given[1]
        )

    def _agree(
        self, written: Written, options: list[tuple[Options, Options]], beam: int, margin: float
    ) -> tuple[Parse, ...]:
        if not options:
            return ()
        options = [
            both if kind == "word" else (_fixed(self._conventions.generations.get(word, word)),) * 2
            for word, kind, both in zip(written.words, written.shapes, options, strict=True)
        ]
        for at in written.undeclined:
            given, surname = options[at]
            options[at] = _undeclined(written.words[at], given), _undeclined(written.words[at], surname)
        layouts = []
        has_patronymic = _ends_in_patronymic(written)
        is_surname_first = has_patronymic or self._conventions.name_order == "surname first"
        for surnames, odds in shape.layouts(written.shapes, written.hyphens, is_surname_first):
            if has_patronymic and surnames[-2]:
                odds *= PATRONYMIC_AFTER_SURNAME
            chosen = [both[is_surname] for both, is_surname in zip(options, surnames, strict=True)]
            layouts.append((odds * prod([top for top, _ in chosen]), odds, surnames, chosen))
        layouts.sort(reverse=True)

        found: list[tuple[float, _ParseKey, float, tuple[int, ...], bool]] = []
        least = 0.0
        for ceiling, odds, surnames, chosen in layouts:
            if ceiling <= least:
                break
            # Only a surname takes the plural, and beside a given name only in a couple.
            plural = 0.0 if not surnames[-1] or written.shapes[-1] != "word" else 1.0 if surnames[0] else COUPLE
            is_called = surnames == (False,) and self._may_be_called(written.words[0], chosen[0])
            if margin and not least and len(chosen) > 1:  # with a bar to start from, most paths are never walked
                mask, likelihood = _first_path(odds, chosen)
                shares = [share for group, share, _ in self._groups(mask, is_called) if group != PLURAL]
                least = likelihood * max(shares, default=0) * margin
            for mask, native, foreign, bases, first_kind, is_listed in _paths(odds, chosen, ceiling, least, beam):
                for group, share, slots in self._groups(mask, is_called):
                    likelihood = (native + foreign) * (plural if group == PLURAL else 1.0)
                    if likelihood * share > least:
                        least = max(least, likelihood * share * margin)
                        gender = GENDERS[first_kind] if group == PLURAL else "f" if group else "m"
                        found.append(
                            (
                                likelihood * share,
                                (bases, surnames, gender, group == PLURAL),
                                likelihood,
                                slots,
                                is_listed,
                            )
                        )

        parses: dict[_ParseKey, Parse] = {}
        for odds, key, likelihood, slots, is_listed in found:
            if odds >= least:
                parse = parses.get(key)
                if parse is None:
                    parse = parses[key] = Parse(written, *key)
                parse.likelihoods += ((slots, likelihood),)
                parse.odds += odds
                parse.is_listed |= is_listed
        return tuple(sorted(parses.values(), key=attrgetter("odds"), reverse=True))


def _ends_in_patronymic(written: Written) -> bool:
    """Lists write Шевченко Тарас Григорович. After another patronymic, such a word is a surname."""
    words = written.words
    return len(words) > 2 and bool(_PATRONYMIC.search(words[-1])) and not _PATRONYMIC.search(words[-2])


def _fixed(base: str) -> Options:
    """The one analysis of a piece that fits every slot."""
    return 1.0, (WordAnalysis(EVERY_SLOT, 1.0, 1.0, base, -1, True),)


def _undeclined(word: str, options: Options) -> Options:
    """A word's analyses, each made to leave the word as it is and to fit every slot."""
    return _ranked(
        WordAnalysis(EVERY_SLOT, own.native, own.foreign, word, own.kind, own.is_listed) for own in options[1]
    )


def _first_path(odds: float, chosen: list[Options]) -> tuple[int, float]:
    """The slots and the likelihood that come of taking each word's best analysis that still agrees."""
    slots, native, foreign = EVERY_SLOT, odds * NATIVE_SHARE, odds * (1 - NATIVE_SHARE)
    for _, analyses in chosen:
        for own in analyses:
            if slots & own.mask:
                slots, native, foreign = slots & own.mask, native * own.native, foreign * own.foreign
                break
        else:
            return 0, 0.0
    return slots, native + foreign


def _paths(odds: float, chosen: list[Options], ceiling: float, least: float, beam: int) -> list[Agreement]:
    """The ways to take one analysis of each word so that all share a slot, but for those that cannot reach `least`."""
    paths: list[Agreement] = [(EVERY_SLOT, odds * NATIVE_SHARE, odds * (1 - NATIVE_SHARE), (), -1, True)]
    floor = least * odds / ceiling
    for top, analyses in chosen:
        if len(paths) > beam:
            paths = sorted(paths, key=lambda path: -path[1] - path[2])[:beam]
        floor *= top
        longer: list[Agreement] = []
        for slots, natives, foreigners, bases, first, known in paths:
            needed = floor / ((natives if natives > foreigners else foreigners) or 1)
            for own in analyses:
                if own.native + own.foreign <= needed:  # and the rest are less likely still
                    break
                if mask := slots & own.mask:
                    native, foreign = natives * own.native, foreigners * own.foreign
                    if native + foreign > floor:
                        kind = own.kind if first < 0 else first
                        longer.append((mask, native, foreign, (*bases, own.base), kind, known and own.is_listed))
        paths = longer
    return paths


def _by_role(analyses: list[WordAnalysis], margin: float) -> tuple[Options, Options]:
    """Split analyses into those as a given name and as a surname, likeliest first, adding up equal ones."""
    least = margin * max([own.native + own.foreign for own in analyses], default=0)
    roles: tuple[dict[tuple[int, str, int], WordAnalysis], ...] = {}, {}
    for own in analyses:
        if own.native + own.foreign >= least:
            role, key = roles[own.kind >= SURNAME_M], (own.mask, own.base, own.kind)
            if same := role.get(key):
                native, foreign = own.native + same.native, own.foreign + same.foreign
                own = WordAnalysis(own.mask, native, foreign, own.base, own.kind, own.is_listed or same.is_listed)
            role[key] = own
    return _ranked(roles[0].values()), _ranked(roles[1].values())


def _ranked(analyses: Iterable[WordAnalysis]) -> Options:
    ranked = sorted(analyses, key=lambda analysis: -analysis.native - analysis.foreign)
    return ranked[0].native + ranked[0].foreign if ranked else 0.0, tuple(ranked)
