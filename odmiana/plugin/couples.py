"""Two people with one surname, as in *Lech i Maria Kaczyńscy*."""

from collections.abc import Iterator
from dataclasses import dataclass

from odmiana.analyzers.language import Language
from odmiana.names.morphology.readings import Parse
from odmiana.people.found import Resolution
from odmiana.people.resolve import PLAUSIBLE, Resolver
from odmiana.plugin.word import Word

COUPLE_WORDS = 4


@dataclass
class Couple:
    """The words as typed, and the two full names that they stand for."""

    words: list[Word]
    spouses: list[Resolution]


def couple_at(words: list[Word], language: Language, resolver: Resolver) -> Couple | None:
    """The couple that the words begin with. A surname in the singular is shared only if the index has both names."""
    if len(words) < COUPLE_WORDS:
        return None
    one, conjunction, other, surname = words = words[:COUPLE_WORDS]
    is_joined = conjunction.lower in language.pack.manifest.conventions.conjunctions
    if not (
        is_joined and surname.may_be_a_name and all(own.is_given_name and own.may_be_a_name for own in (one, other))
    ):
        return None
    shared = [parse for share, parse in resolver.readings(surname.text) if share >= PLAUSIBLE and parse.surnames[-1]]
    for parse in sorted(shared, key=lambda parse: not parse.is_plural):
        spouses = [
            max(map(resolver.resolve, _full_names(given, parse, language, resolver)), key=lambda own: own.support)
            for given in (one, other)
        ]
        if all(spouse.is_found for spouse in spouses) or (parse.is_plural and parse is shared[0]):
            return Couple(words, spouses)
    return None


def _full_names(given: Word, surname: Parse, language: Language, resolver: Resolver) -> Iterator[str]:
    """The given name's readings, each with the surname in its gender. *Jana* is a woman's name and a man's case."""
    readings = [parse for _, parse in resolver.readings(given.text)]
    for parse in [parse for parse in readings if not parse.surnames[0]][:2] or readings[:1]:
        if parse.gender == "f":
            yield f"{parse.base} {language.pack.manifest.conventions.feminine(surname.base)}"
        yield f"{parse.base} {surname.base}"
