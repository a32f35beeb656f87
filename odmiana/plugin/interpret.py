"""What a query's text means in an index of people. The whole index decides, whatever the search's filters."""

from collections.abc import Sequence
from itertools import pairwise

from odmiana.analyzers.language import Language
from odmiana.engines.query import Clause, Scored, SequenceClause
from odmiana.people.found import Resolution
from odmiana.people.register import Register
from odmiana.people.sightings import Sightings, weigh
from odmiana.plugin.listed import of_listed
from odmiana.plugin.parsing import IndexParser, Segment
from odmiana.plugin.planning import Run
from odmiana.plugin.terms import Term, TermMaker, is_mostly_a_person
from odmiana.plugin.word import Word, words_of
from odmiana.text import is_cyrillic

TOGETHER = 8.0
"""Added for each two neighbouring words of the query that stand together in a document."""
MOST_PAIRS = 4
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
        is_shouted = text.isupper()
        needed = [(words, term) for words, term in read if term.person or not words[0].is_dispensable(is_shouted)]
        # The query "w" is all function words, and "Kowalski w" is not.
        kept = needed or read
        return Run([term for _, term in kept], self._together(read, [term for _, term in kept]))

    def phrase(self, text: str) -> Term:
        return self._terms.of_phrase(text, self._fitting(text)[0])

    def listed(self, person_id: str) -> Term:
        return of_listed(self._register, person_id)

    def _fitting(self, text: str) -> Sequence[Language]:
        return [own for own in self._languages if own.is_cyrillic == is_cyrillic(text)] or self._languages[:1]

    def _best_reading(self, text: str) -> tuple[IndexParser, list[Segment]]:
        """The text as read in the language, among those of its script, that finds the most names in it."""

        def merit(reading: tuple[IndexParser, list[Segment]]) -> tuple[int, int]:
            persons = [segment for segment in reading[1] if isinstance(segment, Resolution)]
            found = [person for person in persons if person.accepted and not person.corrected]
            return sum(len(person.typed.split()) for person in found), sum(person.support for person in persons)

        parsers = [
            IndexParser(language, self._known_names, self._aliases, eponyms=self._eponyms, vote=self._register.vote)
            for language in self._fitting(text)
        ]
        return max(((parser, parser.read(text)) for parser in parsers), key=merit)

    def _read(self, parser: IndexParser, segments: Sequence[Segment]) -> list[tuple[list[Word], Term]]:
        """Each segment's words with its term. A name that the archive mostly uses for no person is taken apart."""
        seen = {at: Sightings(own, parser.language) for at, own in enumerate(segments) if isinstance(own, Resolution)}
        weigh(self._engine, list(seen.values()))
        read: list[tuple[list[Word], Term]] = []
        for at, segment in enumerate(segments):
            words = [segment] if isinstance(segment, Word) else words_of(segment.typed, parser.language)
            if at not in seen:
                read.append((words, self._terms.of_word(words[0].text)))
            elif is_mostly_a_person(seen[at], words):
                read.append((words, self._terms.of_person(seen[at], words)))
            elif len(words) == 1:
                read.append((words, self._terms.of_rare_name(seen[at], words[0])))
            else:
                read += [([word], self._terms.of_word(word.text)) for word in words]
        return read

    def _together(self, read: Sequence[tuple[list[Word], Term]], kept: Sequence[Term]) -> Sequence[Clause]:
        """A bonus for each two neighbouring words that are not both inside one name."""
        places = [at for at, (words, term) in enumerate(read) if len(words) == 1 and any(term is own for own in kept)]
        parts = [(at, forms) for at in places for forms in self._terms.forms(read[at][0][0].text)]
        return [
            Scored(SequenceClause((forms, next_forms), max(0, following - at - 1)), TOGETHER)
            for (at, forms), (following, next_forms) in pairwise(parts)
            if not (read[at][1].person and read[following][1].person) and following - at <= 2
        ][:MOST_PAIRS]
