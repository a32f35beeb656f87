"""What a query's text means in an index of people. The whole index decides, whatever the search's filters."""

from collections.abc import Sequence
from itertools import pairwise

from odmiana.engines.query import Clause, Scored, SequenceClause
from odmiana.people.by_script import for_typed
from odmiana.people.found import Resolution
from odmiana.people.register import Register
from odmiana.people.sightings import Sightings, weigh
from odmiana.plugin.couples import Couple
from odmiana.plugin.index_parsing import SearchParser
from odmiana.plugin.listed import of_listed
from odmiana.plugin.parsing import Segment
from odmiana.plugin.planning import Run
from odmiana.plugin.terms import QueryPart, Term, TermMaker, is_mostly_a_person
from odmiana.plugin.titles import apply_title, titles_of
from odmiana.plugin.word import Word, words_of
from odmiana.text import fold

TOGETHER = 8.0
"""Added for each two neighbouring words of the query that stand together in a document."""
MOST_PAIRS, MOST_TITLES = 4, 3
"""Longer queries rank well enough by their words alone."""


class PeopleInterpreter:
    """Serves one query."""

    def __init__(self, register: Register, *, eponyms: bool) -> None:
        self._register, self._eponyms = register, eponyms
        self._engine, self._languages, self._aliases = register.engine, register.languages, register.aliases
        self._known_names = register.known_names
        self._terms = TermMaker(register.languages)

    def text(self, text: str) -> Run:
        parser, segments = self._best_reading(text)
        read = self._read(parser, segments)
        titles, is_shouted = titles_of(read), text.isupper()
        asked = [part for at, part in enumerate(read) if at not in titles]
        needed = [part for part in asked if part.term.person or not part.words[0].is_dispensable(is_shouted)]
        # The query "w" is all function words, and "Kowalski w" is not.
        kept = [part.term for part in needed or asked]
        bonuses = list(self._together(read, kept))
        for at, name in sorted(titles.items()):
            if name.term.person:
                name.term.person.titles += (read[at].words[0].text,)
        for at, name in list(titles.items())[:MOST_TITLES]:
            bonuses += apply_title(read[at].words[0], name, self._terms, self._engine)
        return Run(kept, bonuses)

    def phrase(self, text: str) -> Term:
        return self._terms.of_phrase(text, for_typed(text, self._languages)[0])

    def listed(self, person_id: str) -> Term:
        return of_listed(self._register, person_id)

    def _best_reading(self, text: str) -> tuple[SearchParser, list[Segment]]:
        """The text as read in the language, among those of its script, that finds the most names in it."""

        def merit(reading: tuple[SearchParser, list[Segment]]) -> tuple[int, int, int]:
            persons = _persons(reading[1])
            found = [person for person in persons if person.accepted and not person.corrected]
            # A language that does not know a word, such as an office, takes it for a part of the name that nobody has.
            typed = [len(person.typed.split()) for person in found]
            longest = [max(len(str(name).replace("-", " ").split()) for name in person.accepted) for person in found]
            borne = sum(map(min, typed, longest))
            return borne, borne - sum(typed), sum(person.support for person in persons)

        parsers = [
            SearchParser(language, self._known_names, self._aliases, eponyms=self._eponyms, vote=self._register.vote)
            for language in for_typed(text, self._languages)
        ]
        return max(((parser, parser.read(text)) for parser in parsers), key=merit)

    def _read(self, parser: SearchParser, segments: Sequence[Segment]) -> list[QueryPart]:
        """Each segment's words with its term. A name that the archive mostly uses for no person is taken apart."""
        sightings = [self._register.sightings(person, parser.language) for person in _persons(segments)]
        weigh(self._engine, sightings)
        unread = iter(sightings)
        read: list[QueryPart] = []
        for segment in segments:
            if isinstance(segment, Word):
                read.append(QueryPart([segment], self._terms.of_word(segment.text)))
            elif isinstance(segment, Couple):
                read += [
                    QueryPart(segment.words, self._terms.of_spouse(next(unread), segment.words))
                    for _ in segment.spouses
                ]
            else:
                read += self._parts_of_name(next(unread), words_of(segment.typed, parser.language))
        return read

    def _parts_of_name(self, seen: Sightings, words: list[Word]) -> list[QueryPart]:
        if is_mostly_a_person(seen, words):
            parse = seen.person.parse
            # A foreign name often looks inflected, so the pack must know the base form.
            is_inflected = parse.is_listed and fold(parse.bases[0]) != fold(parse.written.words[0])
            return [QueryPart(words, self._terms.of_person(seen, words), is_inflected)]
        if len(words) == 1:
            return [QueryPart(words, self._terms.of_rare_name(seen, words[0]))]
        return [QueryPart([word], self._terms.of_word(word.text)) for word in words]

    def _together(self, read: Sequence[QueryPart], kept: Sequence[Term]) -> Sequence[Clause]:
        """A bonus for each two neighbouring words that are not both inside one name."""
        places = [at for at, part in enumerate(read) if len(part.words) == 1 and any(part.term is own for own in kept)]
        parts = [(at, forms) for at in places for forms in self._terms.forms(read[at].words[0].text)]
        return [
            Scored(SequenceClause((forms, next_forms), max(0, following - at - 1)), TOGETHER)
            for (at, forms), (following, next_forms) in pairwise(parts)
            if not (read[at].term.person and read[following].term.person) and following - at <= 2
        ][:MOST_PAIRS]


def _persons(segments: Sequence[Segment]) -> list[Resolution]:
    """In the query's order, with each of a couple."""
    return [
        person
        for segment in segments
        if not isinstance(segment, Word)
        for person in (segment.spouses if isinstance(segment, Couple) else [segment])
    ]
