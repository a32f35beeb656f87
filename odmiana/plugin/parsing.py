"""Cutting a query's text into persons and other words, by their look."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from odmiana.analyzers.language import Language
from odmiana.names.morphology.readings import MOST_PIECES
from odmiana.names.name import given_key
from odmiana.names.written import Written
from odmiana.people.aliases import Aliases
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import Resolver
from odmiana.people.respelling import Respeller
from odmiana.people.transcribing import Transcriber
from odmiana.plugin.couples import COUPLE_WORDS, Couple
from odmiana.plugin.word import MEANT_SHARE, Word, word_of, words_of
from odmiana.text import fold, folded_words, tidy

MOST_NAME_WORDS = 5
PERSON_SHARE = 0.25
"""A lone word is often enough a person if this share of the documents that have it use it as a name."""
NAME_BEFORE_TITLE = 0.5
"""A title is a surname if such a person has this many documents for each one that has the words as typed."""
SEPARATOR = "+"
"""No name runs across it."""

Segment = Resolution | Word | Couple


class Parser(ABC):
    """Cuts a query by the look of its words. A subclass answers, in the public methods, what that leaves open."""

    resolver_type = Resolver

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
    def unusual_name(self, person: Resolution, span: list[Word]) -> Resolution | None:
        """The person, if words that do not look like a name are another spelling of one."""

    @abstractmethod
    def fetch_names(self, words: list[Word]) -> None:
        """Called before any question about these words."""

    @abstractmethod
    def settle(self, person: Resolution) -> None:
        """Called for each person found."""

    def couple(self, words: list[Word]) -> Couple | None:
        """The couple that the words begin with, for a caller that can search for words which were not typed."""
        return None

    def _read(self, words: list[Word]) -> Iterator[Segment]:
        conventions = self.language.pack.manifest.conventions
        self._eponyms |= any(
            word.lower in conventions.dedications | conventions.landmarks
            and (word.text[-1] == "." or not word.is_particle)
            for word in words[:-1]
        )
        self._resolver = self.resolver_type(self.language, self._known_names, self._aliases, eponyms=self._eponyms)
        self._respeller = Respeller(self.language, self._known_names, self._resolver)
        self._transcriber = Transcriber(self.language, self._known_names, self._resolver)
        self.fetch_names(words)
        at = 0
        while at < len(words):
            if couple := self.couple(words[at:]):
                yield couple
                at += COUPLE_WORDS
                continue
            if self._is_title(words[at : at + MOST_NAME_WORDS]):
                yield words[at]
                at += 1
                continue
            length, person = self._name_at(words[at : at + MOST_NAME_WORDS])
            if length > 1 or not self._only_connects(words, at):
                if person:
                    self.settle(person)
                yield person or words[at]
            at += length

    def _is_title(self, words: list[Word]) -> bool:
        """Whether the first word describes whoever follows, and is not part of their name as in *Król Anna*."""
        first, *rest = words
        if first.is_title and (first.has_full_stop or not rest):
            return not (first.is_initial and rest and not rest[0].may_be_a_name)
        if not (rest and (first.is_title or first.is_form_of_office)) or self.language.answer(first.text):
            return False
        if not (first.is_surname or first.is_given_name):
            return True
        if not (rest[0].is_capitalised or not rest[0].is_ordinary or rest[0].is_given_name):
            return False
        typed = f"{first.text} {rest[0].text}"
        if self.language.answer(typed):
            return False
        support = self._resolver.resolve(typed).support
        return not support or support < NAME_BEFORE_TITLE * self._known_names.documents_with([folded_words(typed)])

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
            if length > usual and (respelt := self.unusual_name(person, span)):
                return length, respelt
        return None

    def _could_be_one_name(self, span: list[Word]) -> bool:
        first, last = span[0], span[-1]
        are_parts = all(word.may_be_a_name or word.is_initial or word.is_suffix for word in span)
        return (
            are_parts
            and not any(word.is_title and word.has_full_stop and not word.is_initial for word in span)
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
        is_only_a_word = word.is_ordinary and not (word.is_capitalised and word.may_be_given_name)
        if word.is_given_name or is_only_a_word or not (first and word.may_be_a_name):
            return word.is_given_name and not (word.is_particle and not first)
        keys = [given_key(fold(parse.bases[0])) for _, parse in self._resolver.readings(word.text)[:3]]
        person = self._resolver.resolve(word.text)
        # Where the extractor took in a word too many, a given name stands in the middle of a name.
        in_the_middle = word.may_be_given_name * sum(
            person.documents[name]
            for name in person.accepted
            if "-" not in name.surname and fold(word.lower) in (*name.given_words[1:], *name.surname_words[:-1])
        )
        return sum(self._known_names.under(keys).values()) + in_the_middle > person.support - in_the_middle

    def _is_surname(self, word: Word) -> bool:
        if not word.may_be_a_name:
            return False
        if word.is_capitalised or not word.is_ordinary:
            return not word.facts.is_place or word.is_surname or bool(self._resolver.resolve(word.text).accepted)
        return word.is_surname
