"""Cutting a query's text into persons and other words."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import pairwise

from odmiana.analyzers.language import Language
from odmiana.names.likeness import DIMINUTIVE, INITIAL
from odmiana.names.morphology.readings import MOST_PIECES
from odmiana.names.name import given_key
from odmiana.names.word_forms import topic_forms
from odmiana.names.written import Written
from odmiana.people.aliases import Aliases
from odmiana.people.contests import Contests
from odmiana.people.found import Resolution
from odmiana.people.joining import join
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import Resolver
from odmiana.people.respelling import Respeller
from odmiana.people.transcribing import Transcriber
from odmiana.people.voting import Vote
from odmiana.plugin.word import MEANT_SHARE, Word, word_of, words_of
from odmiana.text import fold, folded_words, tidy

LONGEST_NAME = 5
PERSON_SHARE = 0.25
"""A lone word is often enough a person if this share of the documents that have it use it as a name."""
APART = 10
"""Two surnames are two persons if each is this much commoner alone than the pair is as one name."""
SEPARATOR = "+"
"""No name runs across it."""

Segment = Resolution | Word


class Parser(ABC):
    """Cuts a query by the look of its words. A subclass answers, in the public methods, what that leaves open."""

    def __init__(self, language: Language, known_names: KnownNames, aliases: Aliases, *, eponyms: bool = False) -> None:
        self._aliases = aliases
        self.language, self._known_names, self._eponyms = language, known_names, eponyms

    def read(self, text: str) -> list[Segment]:
        """The text's persons and its other words, in order."""
        return [
            segment for part in tidy(text).split(SEPARATOR) for segment in self._read(words_of(part, self.language))
        ]

    def is_seldom_a_word(self, person: Resolution) -> bool:
        """False for a lone word that few of the documents which have it use as a name."""
        word = word_of(person.typed, self.language)
        if " " in person.typed or any(alike.via for alike in person.accepted.values()):
            return True
        least = MEANT_SHARE if word.may_be_meant_as_surname else PERSON_SHARE
        return person.support >= least * self._known_names.documents_with([folded_words(word.text)])

    @abstractmethod
    def lone_name(self, word: Word) -> Resolution | None:
        """The person, if the word alone means one."""

    @abstractmethod
    def covers(self, person: Resolution, span: list[Word]) -> bool:
        """Whether the words are one name, though they do not look it."""

    @abstractmethod
    def in_other_spellings(self, person: Resolution) -> Resolution: ...

    @abstractmethod
    def may_be_foreign(self, span: list[Word]) -> bool: ...

    @abstractmethod
    def fetch_names(self, words: list[Word]) -> None:
        """Called before any question about these words."""

    @abstractmethod
    def settle(self, person: Resolution) -> None:
        """Called for each person found."""

    def _read(self, words: list[Word]) -> Iterator[Segment]:
        conventions = self.language.pack.manifest.conventions
        self._eponyms |= any(
            word.lower in conventions.dedications | conventions.landmarks
            and (word.text[-1] == "." or not word.is_particle)
            for word in words[:-1]
        )
        self._resolver = Resolver(self.language, self._known_names, self._aliases, eponyms=self._eponyms)
        self._respeller = Respeller(self.language, self._known_names, self._resolver)
        self._transcriber = Transcriber(self.language, self._known_names, self._resolver)
        self.fetch_names(words)
        at = 0
        while at < len(words):
            length, person = self._name_at(words[at : at + LONGEST_NAME])
            if length > 1 or not self._only_connects(words, at):
                if person:
                    self.settle(person)
                yield person or words[at]
            at += length

    def _name_at(self, words: list[Word]) -> tuple[int, Resolution | None]:
        """A label overrules the parser, unless that has found a longer name."""
        length, person = self._full_name(words) or (1, self.lone_name(words[0]))
        for labelled in range(len(words), length - 1, -1) if self.language.labels else ():
            typed = " ".join(word.text for word in words[:labelled])
            if (is_name := self.language.answer(typed)) and (labelled > length or not person):
                return labelled, self._resolver.resolve(typed)
            if is_name is False and labelled == length:
                return 1, None
        return length, person

    def _only_connects(self, words: list[Word], at: int) -> bool:
        """An `i` between names, or an `ul.` before one, which texts may spell out."""
        conventions, word = self.language.pack.manifest.conventions, words[at]
        is_abbreviation = word.lower in conventions.dedications and len(word.lower) <= 2
        return at < len(words) - 1 and (is_abbreviation or (at > 0 and word.lower in conventions.conjunctions))

    def _full_name(self, words: list[Word]) -> tuple[int, Resolution] | None:
        """The longest name of several words that begins here."""
        usual = self.usual_length(words)
        for length in range(len(words), 1, -1):
            span = words[:length]
            typed = " ".join(word.text for word in span)
            if (
                not self._could_be_one_name(span)
                or len(Written.of(typed, self.language.pack.manifest.conventions).pieces) > MOST_PIECES
            ):
                continue
            person = self._resolver.resolve(typed)
            if span[0].text[-1] == "." and self._only_connects(words, 0):
                return None
            if length == usual or self.covers(person, span):
                return length, self.in_other_spellings(person)
            if length > usual > 0 and span[-1].is_ordinary and not (span[-1].is_capitalised or span[-1].is_particle):
                continue  # a whole name and a topic word
            corrected = self._respeller.correct(person, widely=False)
            has_every_word = len(corrected.name.words) >= sum(not (w.is_particle or w.is_suffix) for w in span)
            if corrected.corrected and has_every_word and self.covers(corrected, span):
                return length, self.in_other_spellings(corrected)
            if length > usual and self.may_be_foreign(span) and self._transcriber.transcribe(person).aliases:
                person.accepted = {}
                return length, person
        return None

    def _could_be_one_name(self, span: list[Word]) -> bool:
        first, last = span[0], span[-1]
        are_parts = all(word.may_be_a_name or word.is_initial or word.is_suffix for word in span)
        return (
            are_parts
            and (first.may_be_a_name or first.is_initial)
            and not (last.is_particle and last.is_ordinary and not last.is_capitalised)
        )

    def usual_length(self, words: list[Word]) -> int:
        """How many words make a name by their look: given names and a surname, or the reverse. 0 if none do."""
        given = next((at for at, word in enumerate(words) if not self.is_given(word, first=at == 0)), len(words))
        if not given:
            first = words[0]
            is_title = first.is_ordinary and (
                not first.is_capitalised or first.facts.is_noun_for_man
            )  # papież Franciszek
            is_inverted = (
                len(words) > 1 and not is_title and self._is_surname(first) and self.is_given(words[1], first=True)
            )
            following = self.usual_length(words[1:]) if is_inverted else 0
            if following == 2 and words[2].is_given_name:  # Путин Владимир Владимирович
                return 3
            return 2 if is_inverted and not following else 0
        at = given
        while at < len(words) - 1 and (words[at].is_particle or words[at].is_suffix):
            at += 1
        # A third given name in a row starts the next person, whose predecessor's surname looks like one.
        if given > 2 and not any(word.is_initial for word in words[:given]):
            return 2
        if at < len(words) and (self._is_surname(words[at]) or words[at].is_suffix):
            return at + 1 + (at + 1 < len(words) and words[at + 1].is_suffix and not words[at + 1].is_initial)
        return given if given > 1 else 0

    def is_given(self, word: Word, *, first: bool) -> bool:
        if word.is_given_name or word.is_ordinary or not (first and word.may_be_a_name):
            return word.is_given_name and not (word.is_particle and not first)
        keys = [given_key(fold(parse.bases[0])) for _, parse in self._resolver.readings(word.text)[:3]]
        return sum(self._known_names.under(keys).values()) > self._resolver.resolve(word.text).support

    def _is_surname(self, word: Word) -> bool:
        if not word.may_be_a_name:
            return False
        if word.is_capitalised or not word.is_ordinary:
            return not word.facts.is_place or word.is_surname or bool(self._resolver.resolve(word.text).accepted)
        return word.is_surname


class IndexParser(Parser):
    """The names in an index decide."""

    def __init__(
        self,
        language: Language,
        known_names: KnownNames,
        aliases: Aliases,
        *,
        eponyms: bool = False,
        vote: Vote | None = None,
    ) -> None:
        super().__init__(language, known_names, aliases, eponyms=eponyms)
        self._vote = vote or Vote(known_names, [language], aliases.names_of)

    def settle(self, person: Resolution) -> None:
        join(person, self._vote, self._known_names)
        Contests(self.language, self._known_names).settle(person)

    def fetch_names(self, words: list[Word]) -> None:
        """One request for what nearly every later question needs."""
        names = [word for word in words if word.may_be_a_name]
        pairs = [
            f"{one.text} {other.text}" for one, other in pairwise(names) if one.is_given_name or other.is_given_name
        ]
        alone = [word for word in names if len(words) == 1 or not word.is_given_name]
        keys = [key for typed in (*pairs, *(word.text for word in alone)) for key in self._resolver.keys(typed)]
        keys += [
            given_key(fold(parse.bases[0]))
            for word in alone
            if not word.is_ordinary
            for _, parse in self._resolver.readings(word.text)
        ]
        self._known_names.under(keys)

    def in_other_spellings(self, person: Resolution) -> Resolution:
        """A typo is tried first, because it is the commoner cause of a miss."""
        if not person.is_found:
            person = self._respeller.correct(person, widely=True)
        if self._known_names.is_multilingual or not person.is_found:
            person = self._transcriber.transcribe(person)
        return person if person.is_found else self._respeller.correct_by_text(person)

    def may_be_foreign(self, span: list[Word]) -> bool:
        looks_so = all(word.is_capitalised or word.is_particle or not word.is_ordinary for word in span)
        return looks_so and not all(self._resolver.resolve(word.text).support for word in span)

    def covers(self, person: Resolution, span: list[Word]) -> bool:
        """Whether someone in the index has all these words, and they are not two better-known people."""
        if any(alias.support for alias in person.aliases):
            return True
        words = person.name.words
        support = sum(
            person.documents[name]
            for name, alike in person.accepted.items()
            if words <= name.words or (alike in (DIMINUTIVE, INITIAL) and len(words) == len(name.words))
        )
        if not support or any(word.is_given_name or word.is_particle or word.is_suffix for word in span):
            return support > 0
        return not all(self._resolver.resolve(word.text).support >= APART * support for word in span)

    def lone_name(self, word: Word) -> Resolution | None:
        if not word.may_be_a_name or (word.is_function_word and not word.is_capitalised):
            return None
        person = self._resolver.resolve(word.text)
        if any(alias.support for alias in person.aliases):
            return person
        if word.is_ordinary and not person.accepted:
            return person if word.is_surname or word.is_capitalised else None
        if person.accepted:
            return person if word.is_ordinary else self.in_other_spellings(person)
        parts = topic_forms(self.language, word.text)
        if self._known_names.documents_with(parts[0] if len(parts) == 1 else [folded_words(word.text)]):
            return person
        person = self.in_other_spellings(person)
        return person if person.is_found else None
