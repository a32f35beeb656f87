"""One word of a name: from a form to its possible base forms, and back."""

from functools import cached_property, lru_cache
from math import exp
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from odmiana.packs import Pack
from odmiana.packs.schema import (
    CASES,
    EVERY_CASE,
    FEMININE,
    KINDS,
    PLURAL,
    PROBABILITIES,
    SURNAME_M,
    Paradigm,
    Pattern,
    bits,
    mask_of,
)
from odmiana.text import fold

CACHED_WORDS, CACHED_TYPED_WORDS = 1 << 14, 1 << 12
LONGEST_WORD = 64
SHORT_WORD = 6
"""Shorter names are nearly all listed, so an unlisted one is no likelier than one of this length."""
# The chance that an unlisted stem has so many given letters; a letter is worth about 2.5 nats.
STEM_ODDS = [exp(-2.5 * letters - 1) for letters in range(LONGEST_WORD + 1)]
# Writers leave names undeclined: rarely a native surname, often a foreign given name (Kim Dzong Una).
# These are chances among natives and among foreigners, by kind, tuned on the training names.
UNDECLINED = ((2e-3, 7e-2), (2e-3, 2e-2), (2e-3, 2e-2), (2e-2, 7e-2))
UNDECLINED_VOWEL = (0.05, 0.35)
LOST_VOWEL = (0.45, 0.2)
"""Names in such vowels often stay undeclined, so Milty is more often a form of Milta than of Milto."""
MISDECLINED = (4e-4, 1.2e-2)
"""A listed name may take an ending that its paradigm lacks: Guya, Rexem."""
SURNAME_AS_GIVEN = 0.1
"""Abroad the lists tell roles apart poorly, and any surname may be somebody's given name."""
UNSEEN_PATTERN = 1e-8
LOST_DIACRITIC = 0.05

_SINGULAR = (1 << PLURAL) - 1
_OBLIQUE = [mask_of(kind, EVERY_CASE & ~1) for kind in KINDS]
_NOMINATIVE = [mask_of(kind, 1) & _SINGULAR for kind in KINDS]


class WordAnalysis(Struct, gc=False):
    """One way to read a word as a form of a name. Analyses are cached and shared, so none may be changed."""

    mask: int
    """The slots that the form can stand in. `packs.schema` explains slots, masks and kinds."""
    native: float
    """The probability of this form and analysis among the language's own people."""
    foreign: float
    """The same probability among foreigners."""
    base: str
    kind: int
    is_listed: bool
    """Whether the pack lists the name with this very form."""


class Declension:
    """Analyses and declines single words of names. Words go in and come out in lower case."""

    def __init__(self, pack: Pack, cached_words: int = CACHED_WORDS) -> None:
        self._pack = pack
        self._names, self._rules, self._endings = pack.names, pack.rules, pack.endings
        self._paradigms, self._patterns = pack.grammar.paradigms, pack.grammar.patterns
        self._undeclinable = pack.manifest.conventions.undeclined_endings
        self._further = len(pack.manifest.conventions.further_cases)
        self._edits = lru_cache(maxsize=None)(self._distinct_edits)
        self._ending_patterns = lru_cache(maxsize=None)(self._decoded_patterns)
        self.listed = lru_cache(maxsize=cached_words)(self._listed)
        self.forms = lru_cache(maxsize=cached_words)(self._forms)
        self.with_diacritics_restored = lru_cache(maxsize=cached_words // 2)(self._with_diacritics_restored)

    def _allowed(self, ending: str) -> list[Pattern]:
        return [self._patterns[number] for key in self._rules.prefixes(ending) for number in self._rules.get(key) or ()]

    def _weights(self, add: str) -> tuple[float, float]:
        return LOST_VOWEL if add and add[-1] in self._undeclinable else (1.0, 1.0)

    def _distinct_edits(self, ending: str) -> list[tuple[int, str, list[int], float, float]]:
        """For a reversed ending: what to strip and add, the oblique slots of that for each kind, and its weights."""
        shorter = self._rules.prefixes(ending[:-1]) if ending else []
        edits = {edit[:2]: edit for edit in self._edits(shorter[-1])} if shorter else {}
        own: dict[tuple[int, str], list[int]] = {}
        for pattern in map(self._patterns.__getitem__, self._rules.get(ending) or ()):
            key = pattern.strip, pattern.add
            if (masks := own.get(key)) is None:
                masks = own[key] = list(edits[key][2]) if key in edits else [0] * len(KINDS)
            if (pattern.strip or pattern.add) and pattern.mask & _SINGULAR:
                cases = (pattern.mask | pattern.mask >> FEMININE) & (EVERY_CASE & ~1)
                for kind in (pattern.kind % SURNAME_M, pattern.kind % SURNAME_M + SURNAME_M):
                    masks[kind] |= mask_of(kind, cases)
        edits.update((key, (*key, masks, *self._weights(key[1]))) for key, masks in own.items())
        return list(edits.values())

    def _listed(self, word: str) -> tuple[WordAnalysis, ...]:
        """The word as a form of the names that the pack lists."""
        found = []
        endings = self._rules.prefixes(word[::-1])
        edits, size = self._edits(endings[-1] if endings else ""), len(word)
        bases = [word[: size - edit[0]] + edit[1] for edit in edits]
        for at, entries in self._names.among(bases):
            base, (strip, _, usual_masks, natively, abroad) = bases[at], edits[at]
            for kind, number, native_cost, foreign_cost in entries:
                native, foreign = PROBABILITIES[native_cost] * natively, PROBABILITIES[foreign_cost] * abroad
                paradigm = self._paradigms[number]
                stem = len(base) - len(paradigm.cut)
                cases = paradigm.endings.get(word[stem:]) if stem <= size - strip else None
                if cases and (mask := mask_of(kind, cases)):
                    found.append(WordAnalysis(mask, native, foreign, base, kind, True))
                elif mask := usual_masks[kind]:
                    found.append(
                        WordAnalysis(mask, native * MISDECLINED[0], foreign * MISDECLINED[1], base, kind, False)
                    )
        return tuple(found)

    def _decoded_patterns(self, ending: str) -> list[tuple[int, float, float, int, str, int]]:
        decoded = []
        for number, native_cost, foreign_cost in self._endings.get(ending) or ():
            pattern = self._patterns[number]
            natively, abroad = self._weights(pattern.add)
            native, foreign = PROBABILITIES[native_cost] * natively, PROBABILITIES[foreign_cost] * abroad
            decoded.append((pattern.mask, native, foreign, pattern.strip, pattern.add, pattern.kind))
        return decoded

    def guessed(self, word: str) -> list[WordAnalysis]:
        """The word as a form of some unlisted name, by its ending."""
        size = len(word)
        ending = self._endings.prefixes(word[:0:-1])[-1]
        odds = STEM_ODDS[min(max(size, SHORT_WORD, len(ending)) - len(ending), LONGEST_WORD)]
        return [
            WordAnalysis(mask, native * odds, foreign * odds, word[: size - strip] + add, kind, False)
            for mask, native, foreign, strip, add, kind in self._ending_patterns(ending)
        ]

    def stem(self, word: str) -> str:
        """What is left of the word by the pattern that strips the most."""
        patterns = self._ending_patterns(self._endings.prefixes(word[:0:-1])[-1])
        return word[: len(word) - max([pattern[3] for pattern in patterns], default=0)]

    def far_fetched(self, word: str) -> list[WordAnalysis]:
        """Whatever else any paradigm allows, so that no form that `forms` makes is left unread."""
        odds = UNSEEN_PATTERN * STEM_ODDS[min(len(word), LONGEST_WORD)]
        return [
            WordAnalysis(pattern.mask, odds, odds, word[: len(word) - pattern.strip] + pattern.add, pattern.kind, False)
            for pattern in self._allowed(word[::-1])
            if pattern.strip < len(word)
        ] + [WordAnalysis(_NOMINATIVE[kind] | _OBLIQUE[kind], odds, odds, word, kind, False) for kind in KINDS]

    def analyses(self, word: str) -> list[WordAnalysis]:
        """The word as a listed name, as an unlisted one, and as a name that the writer left undeclined."""
        found = [*self.listed(word), *self.guessed(word)]
        nominatives = [own for own in found if own.base == word and own.mask & _NOMINATIVE[own.kind]]
        as_given = [
            WordAnalysis(_NOMINATIVE[kind], 0.0, own.foreign * SURNAME_AS_GIVEN, word, kind, False)
            for own in nominatives
            if own.is_listed and (kind := own.kind - SURNAME_M) >= 0
        ]
        return found + as_given + _undeclined(word, nominatives + as_given, word[-1] in self._undeclinable)

    def _with_diacritics_restored(self, word: str) -> list[WordAnalysis]:
        """The analyses that the word would have if its ending had lost diacritics: `pawlem`, `anne`."""
        if word != fold(word):
            return []
        backwards = word[::-1]
        spellings = {
            word[: -len(ending)] + ending[::-1]
            for length in range(1, len(word))
            for ending in self._accented_endings.get(backwards[:length], ())
        }
        return [
            replace(own, native=own.native * LOST_DIACRITIC, foreign=own.foreign * LOST_DIACRITIC)
            for spelling in sorted(spellings)
            for own in (*self.listed(spelling), *self.guessed(spelling))
            if own.base != spelling
        ]

    @cached_property
    def _accented_endings(self) -> dict[str, list[str]]:
        """The reversed endings that have diacritics, by their spelling without them."""
        accented: dict[str, list[str]] = {}
        for ending in self._rules:
            # A rule's last letter belongs to the stem, which is kept as it was typed.
            if (plain := fold(ending[:-1])) != ending[:-1]:
                accented.setdefault(plain, []).append(ending[:-1])
        return accented

    def commonness(self, base: str, *, given: bool) -> float:
        """The share of native men or women who have this name."""
        entries = self._names.get(base) or ()
        return max(
            (PROBABILITIES[native] for kind, _, native, _ in entries if (kind < SURNAME_M) == given),
            default=0.0,
        )

    def paradigms(self, base: str, kind: int) -> list[Paradigm]:
        """The ways in which the word may decline, likeliest first."""
        entries = [entry for entry in self._names.get(base) or () if entry[0] == kind]
        if entries:
            numbers = [number for _, number, _, _ in sorted(entries, key=lambda entry: min(entry[2:]))]
        else:
            guesses = self._pack.guesses
            guess = guesses.get(guesses.prefixes(base[:0:-1])[-1]) or ()
            numbers = [number for number, _ in guess[kind]]
        paradigms = [self._paradigms[number] for number in numbers]
        # An apostrophe marks a silent last letter (Mike'a), and one that has only lost its accent is sounded.
        is_silent = paradigms and any("'" in ending for ending in paradigms[0].endings)
        if is_silent and (accented := self._usually_accented(base, kind)):
            return self.paradigms(accented, kind)[:1] + paradigms
        return paradigms

    def _usually_accented(self, base: str, kind: int) -> str:
        """The name with an accent on its last letter, if that is its commoner spelling: Hervé for Herve."""
        accented = normalize("NFC", base + "\N{COMBINING ACUTE ACCENT}")
        with_it, without = (
            sum(PROBABILITIES[foreign] for own, _, _, foreign in self._names.get(word) or () if own == kind)
            for word in (accented, base)
        )
        return accented if with_it > without else ""

    def singular(self, base: str, kind: int, choice: int = 0) -> tuple[str, ...]:
        """The word in each of CASES, and then in the language's further cases."""
        forms = self.forms(base, kind, choice)
        return forms[: len(CASES)] + forms[2 * len(CASES) :]

    def _forms(self, base: str, kind: int, choice: int = 0) -> tuple[str, ...]:
        """The word in each case, singular, plural and then further ones, by its likeliest paradigm or a later one."""
        forms = [base] * (2 * len(CASES) + self._further)
        if len(base) < 3 and base[-1] in self._undeclinable:  # Xi, Li
            return tuple(forms)
        paradigms, missing = self.paradigms(base, kind), (1 << len(forms)) - 1
        for paradigm in paradigms[min(choice, len(paradigms) - 1) :]:
            stem = base[: len(base) - len(paradigm.cut)]
            for ending, cases in paradigm.endings.items():
                for case in bits(cases & missing):
                    forms[case] = stem + ending
                missing &= ~cases
        return tuple(forms)


def _undeclined(word: str, nominatives: list[WordAnalysis], ends_in_vowel: bool) -> list[WordAnalysis]:
    """For each kind of name that the word is the nominative of, the same word standing in the other cases."""
    odds: dict[int, tuple[float, float, bool]] = {}
    for own in nominatives:
        native, foreign, listed = odds.get(own.kind, (0.0, 0.0, False))
        odds[own.kind] = native + own.native, foreign + own.foreign, listed or own.is_listed
    found = []
    for kind, (native, foreign, listed) in odds.items():
        natively, abroad = UNDECLINED_VOWEL if ends_in_vowel else UNDECLINED[kind]
        found.append(WordAnalysis(_OBLIQUE[kind], native * natively, foreign * abroad, word, kind, listed))
    return found
