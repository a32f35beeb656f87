"""Every way in which a text may write a person, for an index that knows only words."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice, product
from os.path import commonprefix
from typing import NamedTuple

from msgspec.structs import replace

from odmiana.analyzers.inflection import inflected
from odmiana.analyzers.language import Language
from odmiana.analyzers.names import Name
from odmiana.analyzers.readings import Parse
from odmiana.packs.schema import CASES, GIVEN_F, GIVEN_M, SURNAME_M
from odmiana.plugin.aliases import Aliases
from odmiana.plugin.resolution import Resolution, Resolver
from odmiana.plugin.rewriting.diacritics import accented
from odmiana.plugin.rewriting.people import EmptyRegister, is_also_a_word
from odmiana.text import fold

LIKELY = 0.1
"""Of the best reading's odds. With no index to ask, each further reading brings its own wrong people."""
MOST_READINGS, MOST_SPELLINGS = 3, 4
COMMON_GIVEN_NAME = 1e-3


class Forms(NamedTuple):
    names: tuple[Name, ...]
    by_case: tuple[tuple[str, ...], ...]
    """For each case, the whole name in its likeliest spellings first."""
    whole: tuple[str, ...]
    """The same with no repeats, the likeliest reading's first."""
    rearranged: tuple[str, ...]
    """With the surname first, with an initial, or with no middle names."""
    surname: tuple[str, ...]
    """Those of a full name's surname that may stand for the person alone."""
    last_words: frozenset[str]
    """The forms of the name's last word, up to any hyphen, capitalised."""
    stems: tuple[str, ...]
    """What they begin with, by which a text is searched for them."""


def forms_of(person: Resolution, language: Language) -> Forms:
    resolver = Resolver(language, EmptyRegister(), Aliases((), language), eponyms=False)
    typed = [str(person.name)] * person.corrected + [person.typed, *(alias.typed for alias in person.aliases)]
    parses = [
        spelling
        for text in typed
        for parse in _likely(resolver.readings(text))
        for spelling in _spellings(parse, language)
    ]
    cases = range(len(CASES))
    declined = [
        (parse, case, inflected(parse, case, language.declension, plural=parse.is_plural, choice=choice))
        for choice in (0, 1)
        for parse in parses
        for case in cases
    ]
    rearranged: list[str] = []
    surname: list[str] = []
    last_words: list[str] = []
    for parse, case, form in declined:
        given, last = _parts(parse, form)
        last_words.append((last or form).split()[-1].split("-")[0].capitalize())
        if given and last:
            # Lists put the surname first, and keep to the nominative.
            rearranged += [f"{last} {given}"] * (case == 0) + [f"{given[0]}. {last}", f"{given.split()[0]} {last}"]
            surname += [last] * _stands_alone(parse, language)
    written = [form for _, _, form in declined]
    whole = _distinct([*written, person.typed, *_unaccented(written, language)])
    return Forms(
        tuple(dict.fromkeys(parse.name for parse in parses)),
        tuple(_distinct(form for _, own, form in declined if own == case) for case in cases),
        whole,
        _distinct([*whole, *rearranged])[len(whole) :],
        _distinct([*surname, *_unaccented(surname, language)]),
        frozenset(last_words),
        tuple(commonprefix(list(group)) for _, group in groupby(sorted(last_words), key=lambda word: word[:3])),
    )


def _unaccented(forms: list[str], language: Language) -> list[str]:
    """Texts lose diacritics too, but Łata without them is another word."""
    plain = (fold(form) for form in forms if form.isalpha())
    return [word for word in plain if "common" not in (language.pack.words.get(word) or ())]


def _distinct(forms: Iterable[str]) -> tuple[str, ...]:
    first: dict[str, str] = {}
    for form in forms:
        # The standard analyzer keeps both apostrophes, as different letters.
        for spelling in (form, form.replace("'", "’")):
            first.setdefault(spelling.lower(), spelling)
    return tuple(first.values())


def _likely(readings: list[tuple[float, Parse]]) -> list[Parse]:
    return [parse for odds, parse in readings[:MOST_READINGS] if odds >= LIKELY]


def _parts(parse: Parse, form: str) -> tuple[str, str]:
    """The given names and the surname of an inflected name. Both are empty if they cannot be told apart."""
    words = form.split()
    starts = [at for at, gap in enumerate(parse.written.gaps[:-1]) if at == 0 or " " in gap]
    if len(words) != len(starts) or "suffix" in parse.written.shapes:
        return "", ""
    given, surname = (
        " ".join(word for word, at in zip(words, starts, strict=True) if parse.surnames[at] == role)
        for role in (False, True)
    )
    return given, surname


def _stands_alone(parse: Parse, language: Language) -> bool:
    bases = [base for base, is_surname in zip(parse.bases, parse.surnames, strict=True) if is_surname]
    return len(bases) > 1 or not (
        len(bases[0]) < 3
        or is_also_a_word(language, bases[0])
        or language.declension.commonness(bases[0], given=True) >= COMMON_GIVEN_NAME
    )


def _spellings(parse: Parse, language: Language) -> Iterator[Parse]:
    """The reading with the diacritics that the query may have left out, likeliest first."""
    given = GIVEN_F if parse.gender == "f" else GIVEN_M
    options = [
        accented(language, base, given + SURNAME_M * is_surname) if shape == "word" else [base]
        for base, shape, is_surname in zip(parse.bases, parse.written.shapes, parse.surnames, strict=True)
    ]
    for bases in islice(product(*options), MOST_SPELLINGS):
        yield replace(parse, bases=bases, _base="", _name=None)
