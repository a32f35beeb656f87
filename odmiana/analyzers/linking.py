"""From a document's name spans to its mentions: each one read in its context and linked to its person."""

from collections import defaultdict
from functools import lru_cache

from msgspec.structs import replace

from odmiana.analyzers.declension import Declension
from odmiana.analyzers.extraction import Span
from odmiana.analyzers.inflection import nominative
from odmiana.analyzers.likeness import likeness
from odmiana.analyzers.names import Name
from odmiana.analyzers.readings import Parse, Reader
from odmiana.model import Mention
from odmiana.packs import Pack
from odmiana.packs.schema import CASES, PLURAL, SLOTS

PLAUSIBLE = 0.12
"""Readings with at least this share are indexed beside the best one."""
SETTLED = 2e-4
"""Context cannot lift a reading that is this far behind."""
SAME_NAME, OTHER_FORM, SAME_FORM = 500, 30, 3
"""How much a reading gains when another mention gives the same whole name, or one of its words."""
SURNAME_LINK, GIVEN_LINK = 1e-5, 1e-2
"""How unlikely a lone word's reading may be, and still be taken because it names one of the document's people."""
MOST_CONTEXTS = 4

_GENITIVE = [float(slot % len(CASES) == CASES.index("gen")) for slot in range(SLOTS)]
_FAMILY = [1.0 if slot >= PLURAL else 0.001 for slot in range(SLOTS)]


class Spelling:
    """One way in which a document writes a name, with all its occurrences."""

    __slots__ = ("contexts", "names", "parses", "person", "shares")

    def __init__(self, parses: tuple[Parse, ...]) -> None:
        self.parses = parses
        self.contexts: list[list[float]] = []
        self.shares = [1.0]
        """Of the first parses; the others have none."""
        self.person = ""
        self.names: tuple[str, ...] = ()

    @property
    def is_full(self) -> bool:
        return len(self.parses[0].bases) > 1

    def weigh_contexts(self) -> None:
        parses = self.parses
        if len(parses) > 1 and parses[1].odds > SETTLED * parses[0].odds:
            contexts = self.contexts[:MOST_CONTEXTS]
            # Contexts in one text are far from independent.
            power = len(contexts) ** -0.5
            odds = []
            for parse in parses:
                if parse.odds > SETTLED * parses[0].odds:
                    gain = 1.0
                    for context in contexts:
                        gain *= parse.odds_in(context) / parse.odds
                    odds.append(parse.odds * gain**power)
            self.settle(odds)

    def settle(self, odds: list[float]) -> None:
        total = sum(odds)
        if total:
            self.shares = [value / total for value in odds]

    def ranked(self) -> list[tuple[float, Parse]]:
        if len(self.shares) == 1:
            return [(1.0, self.parses[0])]
        return sorted(zip(self.shares, self.parses, strict=False), key=lambda pair: -pair[0])


class Linker:
    def __init__(self, pack: Pack, declension: Declension, reader: Reader) -> None:
        self._conventions, self._diminutives = pack.manifest.conventions, pack.grammar.diminutives
        self._declension, self._reader = declension, reader
        self._likeness = lru_cache(maxsize=1 << 14)(
            lambda one, other: likeness(one, other, self._diminutives)
        )

    def link(self, text: str, spans: list[Span]) -> list[Mention]:
        """Mentions and eponyms, in order."""
        spans, eponyms = self._take_eponyms(text, spans)
        spellings: dict[str, Spelling] = {}
        placed: list[tuple[Span, str, Spelling]] = []
        for span in spans:
            written = text[span.start : span.end]
            if text[span.end : span.end + 1] == "." and self._ends_in_abbreviation(written):
                written += "."
            spelling = spellings.get(written)
            if spelling is None:
                spelling = spellings[written] = Spelling(self._reader.parse(written))
            spelling.contexts.append(span.context)
            placed.append((span, written, spelling))

        couples = self._couples(text, placed)
        for spelling in spellings.values():
            spelling.weigh_contexts()
        if len(spellings) > 1:
            _weigh_other_mentions(list(spellings.values()))
        people = self._people([spelling for spelling in spellings.values() if spelling.is_full])

        mentions = []
        for at, (span, written, spelling) in enumerate(placed):
            parse, bearer = (None, None) if spelling.is_full else _bearer(spelling, span.context, people)
            parse = parse or spelling.ranked()[0][1]
            if at in couples:
                parse, name = couples[at]
                person, names = str(name), (name.spelling,)
            else:
                person, names = self._identity(bearer or spelling)
            base = nominative(parse, self._declension)
            mentions.append(
                Mention(
                    span.start, span.start + len(written), written, base, person, names, False, span.stage
                )
            )
        return sorted(mentions + eponyms, key=lambda mention: mention.start) if eponyms else mentions

    def _ends_in_abbreviation(self, written: str) -> bool:
        parse = self._reader.parse(written)[0]
        shape, word = parse.written.shapes[-1], parse.written.words[-1]
        return shape == "initial" or (len(word) < 4 and word in self._conventions.suffixes)

    def _take_eponyms(self, text: str, spans: list[Span]) -> tuple[list[Span], list[Mention]]:
        """Keep the proposed names of things that read as somebody's genitive; they replace what they overlap."""
        eponyms: list[Mention] = []
        for start, end, stage, _ in spans:
            if stage in ("dedication", "landmark") and not (eponyms and start < eponyms[-1].end):
                parses = self._reader.parse(text[start:end])
                parse = max(parses, key=lambda parse: parse.odds_in(_GENITIVE))
                if parse.odds_in(_GENITIVE) > 0.1 * parses[0].odds and (
                    parse.is_listed or stage == "dedication"
                ):
                    names = (replace(parse.name, is_eponym=True).spelling,)
                    eponyms.append(
                        Mention(start, end, text[start:end], parse.base, parse.base, names, True, stage)
                    )
        taken = {
            at for eponym in eponyms if eponym.stage == "dedication" for at in range(eponym.start, eponym.end)
        }
        return [
            span for span in spans if span.stage not in ("dedication", "landmark") and span.start not in taken
        ], eponyms

    def _couples(self, text: str, placed: list[tuple[Span, str, Spelling]]) -> dict[int, tuple[Parse, Name]]:
        """`Anna i Jan Kowalscy`: the reading and the person of both mentions, by their places."""
        couples = {}
        for at in range(1, len(placed)):
            (before, _, first), (span, _, second) = placed[at - 1], placed[at]
            if (
                span.start - before.end < 8
                and text[before.end : span.start].strip().lower() in self._conventions.conjunctions
            ):
                family = max(second.parses, key=lambda parse: parse.odds_in(_FAMILY))
                partners = [parse for parse in first.parses if not any(parse.surnames)]
                if family.is_plural and family.name.given and partners:
                    cases = [0.0] * SLOTS
                    for slot in range(SLOTS):
                        cases[slot] = family.odds_in(
                            [float(other == PLURAL + slot % len(CASES)) for other in range(SLOTS)]
                        )
                    partner = max(partners, key=lambda parse: parse.odds_in(cases))
                    couples[at - 1] = partner, self._member(partner.name.given, partner.gender, family)
                    couples[at] = family, self._member(family.name.given, family.gender, family)
        return couples

    def _member(self, given: str, gender: str, family: Parse) -> Name:
        surname = family.name.surname
        return Name(given, self._conventions.feminine(surname) if gender == "f" else surname, gender=gender)

    def _people(self, full: list[Spelling]) -> dict[tuple[str, str], list[Spelling]]:
        """Give each full name its fullest form, and list who bears each (base word, gender)."""
        bearers: dict[tuple[str, str], list[Spelling]] = defaultdict(list)
        by_surname: dict[str, list[tuple[Name, Spelling]]] = defaultdict(list)
        for spelling in full:
            ranked = spelling.ranked()
            for share, parse in ranked:
                if share >= PLAUSIBLE or parse is ranked[0][1]:
                    for base in parse.bases:
                        bearers[base, parse.gender].append(spelling)
            name = ranked[0][1].name
            for word in name.surname_words:
                by_surname[word].append((name, spelling))
        for group in by_surname.values():
            if len(group) > 1:
                self._join_namesakes(group[:50])
        return bearers

    def _join_namesakes(self, group: list[tuple[Name, Spelling]]) -> None:
        """`J. Kowalski` is the document's `Jan Kowalski`, unless it has a `Józef Kowalski` too."""
        for name, spelling in group:
            fuller = {
                other.words: bearer
                for other, bearer in reversed(group)
                if other.given and _fullness(other) > _fullness(name) and self._likeness(name, other)
            }
            fullest = max(fuller, key=len, default=None)
            if fullest is not None and all(words <= fullest for words in fuller):
                own = self._identity(spelling)[1] if min(map(len, name.given_words), default=0) > 1 else ()
                spelling.person, names = self._identity(fuller[fullest])
                spelling.names = tuple(dict.fromkeys(names + own))

    def _identity(self, spelling: Spelling) -> tuple[str, tuple[str, ...]]:
        if not spelling.person:
            ranked = spelling.ranked()
            spelling.person = nominative(ranked[0][1], self._declension)
            spelling.names = (
                (ranked[0][1].name.spelling,)
                if ranked[0][0] > 1 - PLAUSIBLE and not ranked[0][1].is_plural
                else _plausible_names(ranked)
            )
        return spelling.person, spelling.names


def _fullness(name: Name) -> tuple[int, int]:
    return sum(len(word) > 1 for word in name.words), len(name.words) + bool(name.suffix)


def _weigh_other_mentions(spellings: list[Spelling]) -> None:
    """A document names few people, so readings that other mentions share are likelier."""
    doubtful = [spelling for spelling in spellings if len(spelling.shares) > 1]
    if not doubtful:
        return
    votes: dict[tuple[str, str], list[tuple[Spelling, str, Parse, float]]] = defaultdict(list)
    for spelling in spellings:
        for share, parse in zip(spelling.shares, spelling.parses, strict=False):
            if share > 0.01:
                for base, word in zip(parse.bases, parse.written.words, strict=True):
                    if len(voters := votes[base, parse.gender]) < 20:
                        voters.append((spelling, word, parse, share))
    revised = []
    for spelling in doubtful:
        odds = []
        for share, parse in zip(spelling.shares, spelling.parses, strict=False):
            gain = 1.0
            for base, word, is_surname in zip(parse.bases, parse.written.words, parse.surnames, strict=True):
                for voter, form, other, weight in votes.get((base, parse.gender), ()):
                    if voter is not spelling:
                        if (
                            other.bases == parse.bases
                            and other.surnames == parse.surnames
                            and len(parse.bases) > 1
                        ):
                            gain += weight * SAME_NAME
                        elif is_surname or len(parse.bases) == 1:
                            gain += weight * (SAME_FORM if form == word else OTHER_FORM)
            odds.append(share * gain)
        revised.append(odds)
    for spelling, odds in zip(doubtful, revised, strict=True):
        spelling.settle(odds)


def _bearer(
    spelling: Spelling, context: list[float], people: dict[tuple[str, str], list[Spelling]]
) -> tuple[Parse | None, Spelling | None]:
    """The reading of a lone word that names one of the document's people, and that person."""
    options = [
        (parse, bearer)
        for parse in spelling.parses
        if not parse.is_plural
        for bearer in people.get((parse.bases[0], parse.gender), ())[:20]
    ]
    best, best_odds = (None, None), 0.0
    for parse, bearer in options:
        full = bearer.ranked()[0][1]
        is_surname = parse.bases[0] not in full.bases or full.surnames[full.bases.index(parse.bases[0])]
        if parse.odds >= spelling.parses[0].odds * (SURNAME_LINK if is_surname else GIVEN_LINK):
            odds = (
                parse.odds_in(context) * len(bearer.contexts) * (10 if is_surname else 1)
                if len(options) > 1
                else 1
            )
            if odds > best_odds:
                best, best_odds = (parse, bearer), odds
    return best


def _plausible_names(ranked: list[tuple[float, Parse]]) -> tuple[str, ...]:
    """Readings that differ only in gender, or in the roles within a full name, make one name."""
    groups: dict[tuple[tuple[str, ...], bool], list[tuple[float, Parse]]] = defaultdict(list)
    for share, parse in ranked:
        groups[parse.bases, len(parse.bases) == 1 and parse.surnames[0]].append((share, parse))
    names = []
    for group in groups.values():
        total, best = sum([share for share, _ in group]), group[0][1]
        if total >= PLAUSIBLE or not names:
            agreeing = sum(
                [share for share, parse in group if parse.gender == best.gender and not parse.is_plural]
            )
            names.append(
                (best.name if agreeing > (1 - PLAUSIBLE) * total else replace(best.name, gender="")).spelling
            )
    return tuple(names)
