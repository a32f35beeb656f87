"""Cutting a query with the help of the names in an index."""

from itertools import pairwise

from odmiana.analyzers.language import Language
from odmiana.names.likeness import DIMINUTIVE, INITIAL
from odmiana.names.name import given_key
from odmiana.names.word_forms import topic_forms
from odmiana.people.abroad import may_be_inflected_abroad, read_as_foreign
from odmiana.people.aliases import Aliases
from odmiana.people.contests import Contests
from odmiana.people.found import Resolution
from odmiana.people.joining import join
from odmiana.people.known_names import KnownNames
from odmiana.people.respacing import Respacer, joined_keys
from odmiana.people.voting import Vote
from odmiana.plugin.couples import Couple, couple_at
from odmiana.plugin.parsing import Parser
from odmiana.plugin.word import Word
from odmiana.text import fold, folded_words

RARE = 3
"""A name with no more documents than this may stand in many more with other gaps between its words."""
APART = 10
"""Two surnames are two persons if each is this much commoner alone than the pair is as one name."""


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
        self._vote = vote or Vote(known_names, [language], aliases.names_of, aliases.decisions.are_apart)

    def settle(self, person: Resolution) -> None:
        join(person, self._vote, self._known_names)
        Contests(self.language, self._known_names).settle(person)
        self._aliases.decisions.prune(person, self.language)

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
        keys += joined_keys(" ".join(word.text for word in names if not word.is_given_name))
        keys += [key for pair in pairs for key in joined_keys(pair)]
        self._known_names.under(keys)

    def in_other_spellings(self, person: Resolution) -> Resolution:
        """A typo is tried before a foreign spelling, because it is the commoner cause of a miss."""
        is_usual = person.is_found and person.parse.is_listed and min(map(len, person.parse.written.words)) > 2
        is_rare = person.support <= RARE and not is_usual
        is_joined = (is_rare or "-" in person.typed) and self._respacer.join(person)
        if is_rare and not is_joined:
            self._respacer.split(person)
        person = (
            self._respeller.prefer_common(person) if person.is_found else self._respeller.correct(person, widely=True)
        )
        # A text in Cyrillic may quote a name in Latin letters once, and that must not hide its usual spelling.
        is_other_script = not self.language.writes(person.typed)
        if self._known_names.is_multilingual or is_other_script or not person.is_found:
            person = self._in_other_languages(person)
        if not person.is_found:
            person = self._respeller.correct_by_text(person)
        if not (person.is_found or person.corrected):
            person = self._transcriber.find_in_text(person)
        respelt = None if person.is_found or person.corrected else self._respeller.correct_surname(person)
        if respelt and self._transcriber.transcribe(respelt).is_found:
            return respelt.correcting(person.typed)
        return person

    def _in_other_languages(self, person: Resolution) -> Resolution:
        person = self._transcriber.transcribe(person)
        if person.is_found and not may_be_inflected_abroad(person, self.language):
            return person
        return read_as_foreign(person, self.language, self._resolver, self._transcriber)

    @property
    def _respacer(self) -> Respacer:
        return Respacer(self.language, self._known_names, self._resolver)

    def unusual_name(self, person: Resolution, span: list[Word]) -> Resolution | None:
        if not all(word.is_capitalised or word.is_particle or not word.is_ordinary for word in span):
            return None
        # What was accepted has only some of the words, or it would have been taken already.
        person.accepted, person.is_known = {}, False
        if self._respacer.join(person):
            return person
        if all(self._resolver.resolve(word.text).support for word in span):
            return None
        if self._in_other_languages(person).aliases:
            return person
        if len(span) == 2 and not span[-1].facts.is_known:
            person = self._respeller.correct_by_text(person)
        if not person.corrected:
            person = self._transcriber.find_in_text(person)
        return person if person.corrected else None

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
            if not word.facts.is_known:
                self._respacer.split(person)
            return self._respeller.prefer_common(person)
        person = self.in_other_spellings(person)
        return person if person.is_found else None


class SearchParser(IndexParser):
    """Also reads couples, which a rewritten query has no place for."""

    def couple(self, words: list[Word]) -> Couple | None:
        couple = couple_at(words, self.language, self._resolver)
        for spouse in couple.spouses if couple else ():
            self.settle(spouse)
        return couple
