"""From a document's name spans to its mentions: each one read in its context and linked to its person."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

from odmiana.analyzers.finder import Proposal
from odmiana.analyzers.persons.asides import ASIDE, without_aside
from odmiana.analyzers.persons.evidence import INDEXED_SHARE, Spelling, plausible_names, weigh_other_mentions
from odmiana.model import Mention
from odmiana.names.compare import Policy, compare
from odmiana.names.lexicon import Lexicon
from odmiana.names.morphology.declension import Declension
from odmiana.names.morphology.inflection import nominative
from odmiana.names.morphology.readings import Parse, Reader
from odmiana.names.name import Name
from odmiana.packs import Pack
from odmiana.packs.schema import CASES, PLURAL, SLOTS

SURNAME_LINK, GIVEN_LINK = 1e-5, 1e-2
"""How unlikely a lone word's reading may be, and still be taken because it names one of the document's people."""
MOST_BEARERS = 50
"""How many bearers of one surname in one document are compared. Only lists have more, and the work is quadratic."""
SURNAME_FIRST = 10
"""How much more often a lone word is a person's surname than another person's given name."""
SINGULAR_IN_COUPLE = 0.001
"""The weight of a singular reading where a conjunction suggests a couple."""

_FAMILY = [1.0 if slot >= PLURAL else SINGULAR_IN_COUPLE for slot in range(SLOTS)]


class Linker:
    """Reads a document's names together, and decides which of them mean one person."""

    def __init__(self, pack: Pack, declension: Declension, reader: Reader) -> None:
        self._conventions = pack.manifest.conventions
        self._declension, self._reader = declension, reader
        self._likeness = lru_cache(maxsize=1 << 14)(partial(compare, policy=Policy.FORMS, lexicon=Lexicon(pack)))

    def link(self, text: str, spans: list[Proposal], eponyms: list[Mention]) -> list[Mention]:
        """Make a mention of each span, and merge the eponyms in by their offsets."""
        if not spans:
            return eponyms
        spellings: dict[str, Spelling] = {}
        placed: list[tuple[Proposal, str, Spelling]] = []
        for span in spans:
            written = text[span.start : span.end]
            spelling = spellings.get(written)
            if spelling is None:
                spelling = spellings[written] = Spelling(self._reader.parse(without_aside(written)))
            spelling.contexts.append(span.context)
            placed.append((span, written, spelling))

        couples = self._couples(text, placed)
        for spelling in spellings.values():
            spelling.weigh_contexts()
        if len(spellings) > 1:
            weigh_other_mentions(list(spellings.values()))
        families = {placed[at][2] for at in couples}
        full = [spelling for spelling in spellings.values() if spelling.is_full and spelling not in families]
        for at, (_, name) in couples.items():
            full.append(Spelling(self._reader.parse(str(name))))
            full[-1].contexts.append(placed[at][0].context)
        people = self._people(full)
        if len(full) > 1:
            self._join_endings(full)

        mentions = []
        names: tuple[str, ...]
        for at, (span, written, spelling) in enumerate(placed):
            parse, bearer = (None, None) if spelling.is_full else _bearer(spelling, span.context, people)
            parse = parse or spelling.ranked[0][1]
            if at in couples:
                parse, name = couples[at]
                person, names = str(name), (name.spelling,)
            else:
                person, names = self._identity(bearer or spelling)
            if "(" in written:
                names += self._maiden_names(written, parse)
            base = nominative(parse, self._declension)
            mentions.append(Mention(span.start, span.end, written, base, person, names, False, span.reason))
        return sorted(mentions + eponyms, key=lambda mention: mention.start) if eponyms else mentions

    def _maiden_names(self, written: str, parse: Parse) -> tuple[str, ...]:
        """A woman is also found under the surname in brackets: Зорина (Белова) Вера."""
        aside = ASIDE.search(written)
        others = self._reader.parse(aside["bracketed"]) if aside and aside["bracketed"] and parse.gender == "f" else ()
        surnames = [other.name.surname for other in others if other.gender == "f" and other.surnames[0]]
        return tuple(Name(parse.name.given, own, gender="f", is_doubtful=True).spelling for own in surnames[:1])

    def _join_endings(self, full: list[Spelling]) -> None:
        """`Le Pen` is the document's `Marine Le Pen`, and `Suu Kyi` its `Aung San Suu Kyi`."""
        longer = [spelling for spelling in full if len(spelling.parses[0].bases) > 2][:MOST_BEARERS]
        for spelling in full if longer else ():
            written = spelling.parses[0].written
            if spelling.person or written.shapes != ("word", "word") or self._is_given(written.pieces[0]):
                continue
            forms = {written.words, *(parse.bases for parse in spelling.parses)}
            bearers = [other for other in longer if other.ranked[0][1].bases[-2:] in forms]
            if bearers:
                own = self._identity(spelling)[1]
                spelling.person, names = self._identity(max(bearers, key=lambda other: len(other.contexts)))
                spelling.names = tuple(dict.fromkeys(names + own))

    def _is_given(self, word: str) -> bool:
        parse = self._reader.parse(word)[0]
        return parse.is_listed and not parse.surnames[0] and word.lower() not in self._conventions.particles

    def _couples(self, text: str, placed: list[tuple[Proposal, str, Spelling]]) -> dict[int, tuple[Parse, Name]]:
        """Find couples such as `Anna i Jan Kowalscy`. Map each partner's place to its reading and full name."""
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
                    shared = {slot % len(CASES) for slot in family.slots}
                    cases = [float(slot % len(CASES) in shared) for slot in range(SLOTS)]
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
            ranked = spelling.ranked
            for share, parse in ranked:
                if share >= INDEXED_SHARE or parse is ranked[0][1]:
                    # A bare surname is more often the father's, so only a given name leads to the son.
                    for base in parse.bases[: -2 if parse.bases[-1] in self._conventions.juniors else None]:
                        bearers[base, parse.gender].append(spelling)
            best = ranked[0][1]
            if len(full) > 1:
                for word in best.name.surname_words:
                    by_surname[word].append((best.name, spelling))
        for group in by_surname.values():
            if len(group) > 1:
                self._join_namesakes(group[:MOST_BEARERS])
        return bearers

    def _join_namesakes(self, group: list[tuple[Name, Spelling]]) -> None:
        """`J. Kowalski` is the document's `Jan Kowalski`, unless it has a `Józef Kowalski` too."""
        for name, spelling in group:
            fuller = {
                other.words: bearer
                for other, bearer in reversed(group)
                if other.given
                and _fullness(other) > _fullness(name)
                and self._is_junior(other) == self._is_junior(name)
                and self._likeness(name, other)
            }
            fullest = max(fuller, key=len, default=None)
            if fullest is not None and all(words <= fullest for words in fuller):
                own = self._identity(spelling)[1] if min(map(len, name.given_words), default=0) > 1 else ()
                spelling.person, names = self._identity(fuller[fullest])
                spelling.names = tuple(dict.fromkeys(names + own))

    def _is_junior(self, name: Name) -> bool:
        return name.suffix.lower() in self._conventions.juniors

    def _identity(self, spelling: Spelling) -> tuple[str, tuple[str, ...]]:
        if not spelling.person:
            ranked = spelling.ranked
            share, best = ranked[0]
            if best.is_plural and best.name.given:
                member = self._member(best.name.given, best.gender, best)
                spelling.person, spelling.names = str(member), (member.spelling,)
            else:
                spelling.person = nominative(best, self._declension)
                is_settled = share > 1 - INDEXED_SHARE and not best.is_plural
                spelling.names = (best.name.spelling,) if is_settled else plausible_names(ranked)
        return spelling.person, spelling.names


def _fullness(name: Name) -> tuple[int, int]:
    return sum(len(word) > 1 for word in name.words), len(name.words) + bool(name.suffix)


def _bearer(
    spelling: Spelling, context: Sequence[float], people: dict[tuple[str, str], list[Spelling]]
) -> tuple[Parse | None, Spelling | None]:
    """The reading of a lone word that names one of the document's people, and that person."""
    options = [
        (parse, bearer)
        for parse in spelling.parses
        if not parse.is_plural
        for bearer in people.get((parse.bases[0], parse.gender), ())[:MOST_BEARERS]
    ]
    best: tuple[Parse | None, Spelling | None] = None, None
    best_odds = 0.0
    for parse, bearer in options:
        full = bearer.ranked[0][1]
        is_surname = parse.bases[0] not in full.bases or full.surnames[full.bases.index(parse.bases[0])]
        if parse.odds >= spelling.parses[0].odds * (SURNAME_LINK if is_surname else GIVEN_LINK):
            weight = SURNAME_FIRST if is_surname else 1
            odds = parse.odds_in(context) * len(bearer.contexts) * weight if len(options) > 1 else 1
            if odds > best_odds:
                best, best_odds = (parse, bearer), odds
    return best
