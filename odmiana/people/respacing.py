"""A name whose words are joined, split or hyphenated otherwise than in the index: Xi Jin Ping, DeNiro."""

import re
from collections.abc import Iterator

from odmiana.analyzers.language import Language
from odmiana.names.alphabet import skeleton
from odmiana.names.compare import LONGEST_ENDING
from odmiana.names.morphology.inflection import inflected
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import Resolver
from odmiana.text import fold, folded_words

SHORTEST_PIECE, LONGEST_SPLIT = 2, 16
"""A word is never cut into a shorter piece, and a longer word is never cut."""
MOST_WORDS = 3
"""Longer names are not split."""

_GAP = re.compile(r"[ -]")


def joined_keys(typed: str) -> list[str]:
    """The keys under which `Respacer.join` will look, so that a caller can fetch them with others."""
    return [skeleton(fold(word)) for word, _ in _joins(typed)]


class Respacer:
    """Adds to what a `Resolver` found the same letters with other gaps between them."""

    def __init__(self, language: Language, known_names: KnownNames, resolver: Resolver) -> None:
        self._language, self._known_names, self._resolver = language, known_names, resolver

    def join(self, person: Resolution) -> bool:
        """Add the names that have two of the typed words as one. False if there are none."""
        return any(
            self._is_in_a_name(fold(word)) and self._add(person, spelling) for word, spelling in _joins(person.typed)
        )

    def split(self, person: Resolution) -> bool:
        """Add the names that have one of the typed words as two. The text says where the cut is."""
        words = _GAP.split(person.typed)
        if len(words) > MOST_WORDS:
            return False
        forms = [
            folded_words(form).split() for form in (person.typed, *inflected(person.parse, self._language.declension))
        ]
        spellings = {
            _cut(words, at, place).title(): [_cut(form, at, place) for form in forms if len(form) == len(words)]
            for at, word in enumerate(words)
            if len(word) <= LONGEST_SPLIT and not self._language.facts(word.lower()).is_given
            for place in range(SHORTEST_PIECE, len(word) - SHORTEST_PIECE + 1)
        }
        has = self._known_names.documents_with
        if not (phrases := {phrase for own in spellings.values() for phrase in own}) or not has(sorted(phrases)):
            return False
        return self._add(person, max(spellings, key=lambda spelling: has(spellings[spelling])))

    def _is_in_a_name(self, word: str) -> bool:
        """The typed word may have a case ending that the indexed one lacks."""
        stem = word[: max(2 * SHORTEST_PIECE, len(word) - LONGEST_ENDING)]
        return any(own.startswith(stem) for name in self._known_names.under([skeleton(word)]) for own in name.words)

    def _add(self, person: Resolution, spelling: str) -> bool:
        other = self._resolver.resolve(spelling)
        if has_every_word := any(other.name.words <= name.words for name in other.accepted):
            person.add_spelling(other)
        return has_every_word


def _joins(typed: str) -> Iterator[tuple[str, str]]:
    """Each word that closing one gap makes, with the whole name spelt so."""
    words = _GAP.split(typed)
    for at in range(len(words) - 1):
        if min(len(words[at].rstrip(".")), len(words[at + 1].rstrip("."))) >= SHORTEST_PIECE:
            word = words[at] + words[at + 1].lower()
            yield word, " ".join([*words[:at], word, *words[at + 2 :]])


def _cut(words: list[str], at: int, place: int) -> str:
    return " ".join([*words[:at], words[at][:place], words[at][place:], *words[at + 1 :]]).strip()
