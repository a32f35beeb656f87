"""A whole name's readings: base forms, roles and gender on which all its words agree."""

from collections.abc import Sequence
from functools import cache, lru_cache
from os.path import commonprefix

from odmiana.analyzers import shape
from odmiana.analyzers.declension import CACHED_WORDS, Analysis, Declension
from odmiana.analyzers.names import Name
from odmiana.model import Gender
from odmiana.packs import Pack
from odmiana.packs.schema import EVERY_CASE, EVERY_SLOT, FEMININE, GENDERS, PLURAL, SLOTS, SURNAME_M
from odmiana.text import tidy

MOST_PIECES = 12
NATIVE_SHARE = 0.55
BEAM = 24
WORD_MARGIN = 1e-7
"""A word's analyses that are this much less likely than its best are dropped."""
READING_MARGIN = 1e-5
COUPLE = 0.02
"""How much rarer a plural surname is beside a given name than alone."""

MASCULINE_SLOTS, FEMININE_SLOTS, PLURAL_SLOTS = EVERY_CASE, EVERY_CASE << FEMININE, EVERY_CASE << PLURAL

Choices = tuple[list[Analysis], list[Analysis]]
"""A word's analyses as a given name and as a surname."""


class Written:
    """A name as it stands in a text, cut into pieces."""

    __slots__ = ("gaps", "pieces", "shapes", "words")

    def __init__(self, name: str, pack: Pack) -> None:
        self.pieces, self.gaps = shape.cut(" ".join(tidy(name).split()))
        self.shapes = shape.shapes(self.pieces, self.gaps, pack.manifest.conventions)
        self.words = [piece.lower() for piece in self.pieces]

    def respelt(self, words: Sequence[str]) -> list[str]:
        """Other forms of the pieces, with the capitals that the name has or should have."""
        spelt = []
        for at, (piece, word) in enumerate(zip(self.pieces, words, strict=True)):
            kind = self.shapes[at]
            if kind != "word":
                keeps_case = (
                    kind == "particle" or not piece.islower() or (kind == "suffix" and piece[0] in "js")
                )
                spelt.append(piece if keeps_case else piece.upper() if kind == "suffix" else piece.title())
            elif piece.isupper() or (
                piece.islower() and (self.gaps[at] != "-" or self.pieces[-1 if not at else 0].islower())
            ):
                spelt.append(word.title() if word[1:2] == "'" else word.capitalize())
            elif word == self.words[at]:
                spelt.append(piece)
            else:
                stem = max(1, len(commonprefix([word, self.words[at]])))
                spelt.append(piece[:stem] + word[stem:])
        return spelt

    def joined(self, pieces: Sequence[str]) -> str:
        return "".join([gap + piece for gap, piece in zip(self.gaps, pieces, strict=False)]) + self.gaps[-1]


class Parse:
    """One reading of a written name, with its likelihood in each slot that it may stand in."""

    __slots__ = (
        "_base",
        "_name",
        "bases",
        "gender",
        "is_listed",
        "is_plural",
        "likelihoods",
        "odds",
        "surnames",
        "written",
    )

    def __init__(
        self,
        written: Written,
        bases: tuple[str, ...],
        surnames: tuple[bool, ...],
        gender: Gender,
        is_plural: bool,
    ) -> None:
        self.written = written
        self.bases = bases
        self.surnames = surnames
        self.gender = gender
        self.is_plural = is_plural
        self.is_listed = False
        self.likelihoods: dict[int, float] = {}
        """By mask."""
        self.odds = 0.0
        """With no context."""
        self._base = ""
        self._name: Name | None = None

    def odds_in(self, context: Sequence[float]) -> float:
        return sum(
            [
                likelihood * context[slot]
                for mask, likelihood in self.likelihoods.items()
                for slot in slots_of(mask)
            ]
        )

    @property
    def base(self) -> str:
        """Each word in the nominative singular."""
        if not self._base:
            self._base = self.written.joined(self.written.respelt(self.bases))
        return self._base

    @property
    def name(self) -> Name:
        if self._name is None:
            written = self.written
            self._name = Name.of(
                written.respelt(self.bases), written.gaps, written.shapes, self.surnames, self.gender
            )
        return self._name


@cache
def slots_of(mask: int) -> tuple[int, ...]:
    return tuple(slot for slot in range(SLOTS) if mask >> slot & 1)


class Reader:
    def __init__(self, pack: Pack, declension: Declension) -> None:
        self._pack = pack
        self._declension = declension
        shares = pack.grammar.slot_shares
        self._share = cache(lambda mask: sum(shares[slot] for slot in slots_of(mask)))
        self._choices = lru_cache(maxsize=CACHED_WORDS)(self._likely_choices)
        self.parse = lru_cache(maxsize=CACHED_WORDS)(self._parse)
        self.parse_typed = lru_cache(maxsize=1 << 12)(self._parse_typed)

    def _parse(self, name: str) -> list[Parse]:
        """The plausible readings, best first."""
        written = Written(name, self._pack)
        parses = self._agree(written, [self._choices(word) for word in written.words], BEAM, READING_MARGIN)
        return parses or self.parse_fully(name)[:1]

    def _parse_typed(self, name: str) -> list[Parse]:
        """The same for a query, whose endings may have lost their diacritics."""
        written, declension = Written(name, self._pack), self._declension
        choices = [
            _by_role(declension.analyses(word) + declension.with_diacritics_restored(word), WORD_MARGIN)
            for word in written.words
        ]
        return self._agree(written, choices, BEAM, READING_MARGIN) or self.parse_fully(name)[:1]

    def parse_fully(self, name: str) -> list[Parse]:
        """Every reading, however far-fetched, best first."""
        written, declension = Written(name, self._pack), self._declension
        choices = [
            _by_role(declension.analyses(word) + declension.far_fetched(word), margin=0)
            for word in written.words
        ]
        return self._agree(written, choices, beam=2000 if len(choices) < 4 else 100, margin=0)

    def _likely_choices(self, word: str) -> Choices:
        return _by_role(self._declension.analyses(word), WORD_MARGIN)

    def _agree(self, written: Written, choices: list[Choices], beam: int, margin: float) -> list[Parse]:
        if not written.words:
            return []
        share = self._share
        paths = []
        for surnames, odds in shape.layouts(written.shapes, tuple([gap == "-" for gap in written.gaps])):
            partial = [(EVERY_SLOT, odds * NATIVE_SHARE, odds * (1 - NATIVE_SHARE), (), -1, True)]
            for word, kind, is_surname, options in zip(
                written.words, written.shapes, surnames, choices, strict=True
            ):
                if kind != "word":
                    partial = [(*path[:3], (*path[3], word), *path[4:]) for path in partial]
                    continue
                if len(partial) > beam:
                    partial = sorted(partial, key=lambda path: -path[1] - path[2])[:beam]
                partial = [
                    (
                        slots & mask,
                        natives * native,
                        foreigners * foreign,
                        (*bases, base),
                        kind if first < 0 else first,
                        known and listed,
                    )
                    for slots, natives, foreigners, bases, first, known in partial
                    for mask, native, foreign, base, kind, listed in options[is_surname]
                    if slots & mask
                ]
            # Only a surname takes the plural, and beside a given name only in a couple.
            plural = (
                0.0 if not surnames[-1] or written.shapes[-1] != "word" else 1.0 if surnames[0] else COUPLE
            )
            for slots, natives, foreigners, bases, first, known in partial:
                likelihood = natives + foreigners
                for group, weight in ((MASCULINE_SLOTS, 1.0), (FEMININE_SLOTS, 1.0), (PLURAL_SLOTS, plural)):
                    if weight and (mask := slots & group):
                        paths.append(
                            (
                                likelihood * weight * share(mask),
                                likelihood * weight,
                                mask,
                                bases,
                                surnames,
                                first,
                                known,
                            )
                        )
        return _merged(written, paths, margin)


def _merged(
    written: Written,
    paths: list[tuple[float, float, int, tuple[str, ...], tuple[bool, ...], int, bool]],
    margin: float,
) -> list[Parse]:
    least = max(paths)[0] * margin if paths else 0
    parses: dict[tuple[tuple[str, ...], tuple[bool, ...], Gender, bool], Parse] = {}
    for odds, likelihood, mask, bases, surnames, first_kind, known in paths:
        if odds >= least:
            is_plural = mask >= 1 << PLURAL
            key = (
                bases,
                surnames,
                GENDERS[first_kind] if is_plural else "f" if mask >= 1 << FEMININE else "m",
                is_plural,
            )
            parse = parses.get(key)
            if parse is None:
                parse = parses[key] = Parse(written, *key)
            parse.likelihoods[mask] = parse.likelihoods.get(mask, 0.0) + likelihood
            parse.odds += odds
            parse.is_listed |= known
    return sorted(parses.values(), key=lambda parse: -parse.odds)


def _by_role(analyses: list[Analysis], margin: float) -> Choices:
    least = margin and margin * max([native + foreign for _, native, foreign, _, _, _ in analyses], default=0)
    kept = [analysis for analysis in analyses if analysis[1] + analysis[2] >= least]
    return [a for a in kept if a[4] < SURNAME_M], [a for a in kept if a[4] >= SURNAME_M]
