"""The persons in a query's text, by the pack alone where no index can be asked."""

import re
from collections.abc import Sequence
from heapq import nsmallest

from odmiana.analyzers.language import Language
from odmiana.engines.directory import EmptyDirectory
from odmiana.packs.schema import GIVEN_M, SURNAME_M
from odmiana.people.aliases import Aliases
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import Resolver
from odmiana.plugin.parsing import Parser
from odmiana.plugin.query import is_too_long
from odmiana.plugin.rewriting.diacritics import accented
from odmiana.plugin.word import Word, word_of, words_of
from odmiana.text import SURROGATE, tidy

WELL_KNOWN = 2e-5
"""From this share of people, a surname typed with a capital is one even if it is also a word."""
ENGLISH_WORD = 1e-4
"""A word this frequent in English is in the lists of names by accident."""
WARMED_NAMES = 2000
_TOKEN = re.compile(r"[^\W_]+")


class _PackResolver(Resolver):
    def _resolve(self, typed: str) -> Resolution:
        """With no index to choose among the readings, the likeliest one stands."""
        best = self.readings(typed)[0][1]
        return Resolution(typed, best.name, parse=best)


class PackParser(Parser):
    """What the index would settle is settled by the pack's lists."""

    resolver_type = _PackResolver

    def __init__(self, language: Language, aliases: Aliases) -> None:
        super().__init__(language, KnownNames(EmptyDirectory()), aliases)

    def fetch_names(self, words: list[Word]) -> None:
        """There is nobody to ask."""

    def in_other_spellings(self, person: Resolution) -> Resolution:
        return person

    def unusual_name(self, person: Resolution, span: list[Word]) -> Resolution | None:
        return None

    def settle(self, person: Resolution) -> None:
        """There are no rivals, and the aliases stay apart to be expanded one by one."""

    def usual_length(self, words: list[Word]) -> int:
        usual = super().usual_length(words)
        if usual or len(words) < 2 or super().usual_length(words[1:]):
            return usual
        return 2 * self._are_one_name(*words[:2])

    def _are_one_name(self, first: Word, second: Word) -> bool:
        if not (first.may_be_a_name and second.may_be_a_name):
            return False
        given, surname = self._share(first, given=True), self._share(first)
        are_capitalised = first.is_capitalised and second.is_capitalised
        if are_capitalised and surname >= WELL_KNOWN and second.is_given_name:  # Duda Andrzej
            return True
        # A given name that is rare here, or that the lists lack: Gordon Brown, Jair Bolsonaro.
        is_given = given >= surname / 3 or (are_capitalised and surname < WELL_KNOWN)
        is_given |= given >= surname / 10 and not first.is_ordinary and second.is_surname  # Barack Obama
        is_meant = are_capitalised or self._is_listed(first) or self._is_listed(second)
        return is_given and is_meant and not second.is_ordinary and (given >= 5 * WELL_KNOWN or not first.is_ordinary)

    def is_given(self, word: Word, *, first: bool) -> bool:
        if word.is_given_name:
            return super().is_given(word, first=first)
        spellings = (
            accented(self.language, word.lower, GIVEN_M) if word.may_be_a_name and not word.facts.is_common else ()
        )
        return any(word_of(own.capitalize(), self.language).is_given_name for own in spellings if own != word.lower)

    def covers(self, person: Resolution, span: list[Word]) -> bool:
        return bool(person.aliases) and all(len(alias.name.words) > 1 for alias in person.aliases) and len(span) == 2

    def lone_name(self, word: Word) -> Resolution | None:
        if not word.may_be_a_name:
            return None
        person = self._resolver.resolve(word.text)
        if word.is_ordinary:
            base = person.parse.bases[-1]
            is_name = self._share(word) >= max(WELL_KNOWN, self.language.facts(base).frequency)
            is_name &= word.is_capitalised or not is_also_a_word(self.language, base)
        else:
            is_name = self._is_listed(word)
        return person if is_name or person.aliases else None

    def _is_listed(self, word: Word) -> bool:
        if word.facts.is_surname or word.facts.is_given:
            return True
        is_english = word.facts.english_frequency >= ENGLISH_WORD
        return not is_english and (word.is_surname or word.is_given_name or self._share(word) > 0)

    def _share(self, word: Word, *, given: bool = False) -> float:
        """Of natives or of foreigners, whichever have the name more often."""
        return max(
            (
                max(own.native, own.foreign)
                for own in self.language.declension.listed(word.lower)
                if own.is_listed and (own.kind < SURNAME_M) == given
            ),
            default=0.0,
        )


def is_also_a_word(language: Language, surname: str) -> bool:
    """Whether the surname, to an index that knows no capitals, is mostly a thing or a place."""
    facts = language.facts(surname)
    if not facts.is_common:
        return False
    return language.declension.commonness(surname, given=False) < facts.frequency or facts.is_masculine_thing


def common_names(language: Language) -> list[str]:
    """The commonest given names, each with one of the commonest surnames, and one name that no list has."""
    ranked: tuple[list[tuple[int, str]], ...] = [], []
    for name, entries in language.pack.names.items():
        for kind, _, native, foreign in entries:
            ranked[kind >= SURNAME_M].append((min(native, foreign), name.capitalize()))
    given, surnames = (nsmallest(WARMED_NAMES, own) for own in ranked)
    return [f"{first} {last}" for (_, first), (_, last) in zip(given, surnames, strict=False)] + ["anna nieznaniecka"]


def find_persons(parser: Parser, text: str) -> tuple[Resolution, ...]:
    if is_too_long(text) or SURROGATE.search(text):
        return ()
    persons = (segment for segment in parser.read(text) if isinstance(segment, Resolution))
    return tuple(filter(parser.is_seldom_a_word, persons))


def around(text: str, persons: Sequence[Resolution]) -> list[str] | None:
    """The text before, between and after the persons. None if the parser has respelt them."""
    text = tidy(text)
    tokens = list(_TOKEN.finditer(text))
    words = [token[0] for token in tokens]
    pieces, first, end = [], 0, 0
    for person in persons:
        name = _TOKEN.findall(person.typed)
        at = next((at for at in range(first, len(words)) if words[at : at + len(name)] == name), None)
        if at is None:
            return None
        pieces.append(text[end : tokens[at].start()])
        first = at + len(name)
        end = tokens[first - 1].end()
    return [*pieces, text[end:]]


def without_titles(gaps: list[str], language: Language) -> list[str]:
    """The text around the persons, less the titles before them: texts often leave out *ks.* or *dr*."""
    untitled = []
    for gap in gaps[:-1]:
        words = words_of(gap, language)
        while words and words[-1].is_title and not words[-1].is_initial:
            gap = gap[: max(0, gap.rfind(words.pop().text))]
        untitled.append(gap)
    return [*untitled, gaps[-1]]
