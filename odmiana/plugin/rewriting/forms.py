"""Every way in which a text may write a person, for an index that knows only words."""

from collections.abc import Iterable, Iterator
from itertools import compress, groupby, islice, product
from os.path import commonprefix
from typing import NamedTuple

from msgspec.structs import replace

from odmiana.analyzers.language import Language
from odmiana.engines.directory import EmptyDirectory
from odmiana.names.morphology.inflection import inflected
from odmiana.names.morphology.readings import Parse
from odmiana.names.name import Name
from odmiana.packs.schema import GIVEN_F, GIVEN_M, SURNAME_M
from odmiana.people.aliases import Aliases
from odmiana.people.found import Resolution
from odmiana.people.known_names import KnownNames
from odmiana.people.resolve import Resolver
from odmiana.plugin.rewriting.diacritics import accented, guessed
from odmiana.plugin.rewriting.people import is_also_a_word
from odmiana.text import fold

LIKELY = 0.1
"""The least share of the best reading's odds. Each further reading brings its own wrong people."""
MOST_READINGS, MOST_SPELLINGS = 3, 4
COMMON_GIVEN_NAME = 1e-3


class Forms(NamedTuple):
    """The ways to write one person of a query."""

    names: tuple[Name, ...]
    by_case: tuple[tuple[str, ...], ...]
    """For each case, the whole name in its likeliest spellings first."""
    whole: tuple[str, ...]
    """The whole name in every case, without repeats. The likeliest reading comes first."""
    rearranged: tuple[str, ...]
    """The name with the surname first, with an initial, or with no middle names."""
    surname: tuple[str, ...]
    """The forms of a full name's surname, if it may stand for the person alone."""
    last_words: frozenset[str]
    """The forms of the name's last word, up to any hyphen, capitalised."""
    stems: tuple[str, ...]
    """The beginnings of `last_words`, by which reranking finds them in a text."""
    indexed_surnames: tuple[str, ...]
    """The surname's forms, in each spelling that an enriched index has for the person."""


class _Declined(NamedTuple):
    """One way to decline one reading, by case."""

    whole: list[str]
    given: list[str]
    surname: list[str]


def forms_of(person: Resolution, language: Language) -> Forms:
    resolver = Resolver(language, KnownNames(EmptyDirectory()), Aliases((), language), eponyms=False)
    typed = [str(person.name)] * person.corrected + [person.typed, *(alias.typed for alias in person.aliases)]
    parses = [
        spelling
        for text in typed
        for parse in _likely(resolver.readings(text))
        for spelling in _spellings(parse, language)
    ]
    ways = [(parse, 0) for parse in parses] + [(parse, 1) for parse in parses if _declines_two_ways(parse, language)]
    declined = [_declined(parse, choice, language) for parse, choice in ways]
    if language.conventions.has_two_scripts:
        ways *= 2
        declined += [_Declined(*(list(map(language.conventions.from_latin, part)) for part in own)) for own in declined]
    written = [form for each in declined for form in each.whole]
    rearranged: list[str] = []
    surname: list[str] = []
    for (parse, _), each in zip(ways, declined, strict=True):
        if each.given[0] and each.surname[0]:
            # Lists put the surname first, and keep to the nominative.
            rearranged.append(f"{each.surname[0]} {each.given[0]}")
            for given, last in dict.fromkeys(zip(each.given, each.surname, strict=True)):
                rearranged += [f"{given[0]}. {last}", f"{given.split()[0]} {last}"]
            surname += each.surname * _stands_alone(parse, language)
    endings = {form for each in declined for form in (each.surname if each.surname[0] else each.whole)}
    last_words = {form.split()[-1].partition("-")[0].capitalize() for form in endings}
    whole = distinct([*written, person.typed, *_unaccented(written, language)])
    return Forms(
        tuple(dict.fromkeys(parse.name for parse in parses)),
        tuple(zip(*(each.whole for each in declined), strict=True)),
        whole,
        distinct([*whole, *rearranged])[len(whole) :],
        distinct([*surname, *_unaccented(surname, language)]),
        frozenset(last_words),
        tuple(commonprefix(list(group)) for _, group in groupby(sorted(last_words), key=lambda word: word[:3])),
        distinct([*sorted(last_words), *_indexed_surnames(person, language)]) if person.accepted else (),
    )


def _indexed_surnames(person: Resolution, language: Language) -> Iterator[str]:
    names = sorted(person.accepted, key=lambda name: -person.accepted[name].score)
    bases = dict.fromkeys(
        (name.unfolded(word), (GIVEN_F if name.gender == "f" else GIVEN_M) + SURNAME_M * bool(name.surname_words))
        for name in names
        for word in name.surname_words or name.words
    )
    for base, kind in bases:
        yield from map(
            str.capitalize, language.conventions.in_each_script([base, *language.declension.forms(base, kind)])
        )


def _declined(parse: Parse, choice: int, language: Language) -> _Declined:
    """The given names and the surname are empty if they cannot be told apart."""
    whole = inflected(parse, language.declension, plural=parse.is_plural, choice=choice)
    roles = [parse.surnames[at] for at, gap in enumerate(parse.written.gaps[:-1]) if at == 0 or " " in gap]
    if len(whole[0].split()) != len(roles) or "suffix" in parse.written.shapes:
        roles = []
    words, others = [form.split() for form in whole], [not is_surname for is_surname in roles]
    given, surname = ([" ".join(compress(form, chosen)) for form in words] for chosen in (others, roles))
    return _Declined(whole, given, surname)


def _declines_two_ways(parse: Parse, language: Language) -> bool:
    return any(len(language.declension.paradigms(base, kind)) > 1 for base, kind in _kinds(parse) if kind is not None)


def _kinds(parse: Parse) -> Iterator[tuple[str, int | None]]:
    """Each base form with its kind, or with None if it is no word of the name: an initial, a particle."""
    given = GIVEN_F if parse.gender == "f" else GIVEN_M
    for base, shape, is_surname in zip(parse.bases, parse.written.shapes, parse.surnames, strict=True):
        yield base, given + SURNAME_M * is_surname if shape == "word" else None


def _unaccented(forms: list[str], language: Language) -> list[str]:
    """Texts lose diacritics too, but Łata without them is another word."""
    plain = (fold(form) for form in dict.fromkeys(forms) if form.isalpha() and not form.isascii())
    return [word for word in plain if not language.facts(word).is_common]


def distinct(forms: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for form in dict.fromkeys(forms):
        first.setdefault(form.lower(), form)
        if "'" in form:  # the standard analyzer keeps both apostrophes, as different letters
            first.setdefault((curly := form.replace("'", "’")).lower(), curly)
    return tuple(first.values())


def _likely(readings: list[tuple[float, Parse]]) -> list[Parse]:
    return [parse for odds, parse in readings[:MOST_READINGS] if odds >= LIKELY]


def _stands_alone(parse: Parse, language: Language) -> bool:
    bases = [base for base, is_surname in zip(parse.bases, parse.surnames, strict=True) if is_surname]
    return len(bases) > 1 or not (
        len(bases[0]) < 3
        or is_also_a_word(language, bases[0])
        or language.declension.commonness(bases[0], given=True) >= COMMON_GIVEN_NAME
    )


def _spellings(parse: Parse, language: Language) -> Iterator[Parse]:
    """The reading with the diacritics that the query may have left out, likeliest first."""
    options = [[base] if kind is None else accented(language, base, kind) for base, kind in _kinds(parse)]
    typed = " ".join(parse.written.pieces)
    if typed == fold(typed):  # whoever types capitals would type diacritics
        options = [
            guessed(language, base) if kind is not None and own == [base] and not language.pack.names.get(base) else own
            for own, (base, kind) in zip(options, _kinds(parse), strict=True)
        ]
    for bases in islice(product(*options), MOST_SPELLINGS):
        yield replace(parse, bases=bases, _base="", _name=None)
