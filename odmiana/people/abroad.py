"""From a name that is inflected as another language does it to the person in an index: Владимира Путина."""

from functools import lru_cache

from odmiana import packs
from odmiana.analyzers.language import Language, load_language
from odmiana.names.alphabet import sound
from odmiana.names.likeness import Relation
from odmiana.people.found import Resolution
from odmiana.people.resolve import Resolver, readings
from odmiana.people.transcribing import Transcriber
from odmiana.text import is_cyrillic

LIKELY = 0.01
"""The least share of its best reading's odds that a language must give a base form."""
FEW_DOCUMENTS = 3
"""A surname with no more documents than this may have been found by chance."""
MOST_BASES = 3
"""How many base forms are looked up, since each costs requests."""
CACHED_NAMES = 128
"""For each other language. Few queries get this far, and larger caches would take a server hours to fill."""


def may_be_inflected_abroad(person: Resolution, language: Language) -> bool:
    """Whether a name in another script is worth reading again, though somebody was found for it as it stands."""
    if language.writes(person.typed):
        return False
    # Путина is a rare woman's surname, and also a case of a well-known man's.
    return _ends_otherwise(person) or (" " not in person.typed and person.support <= FEW_DOCUMENTS)


def _ends_otherwise(person: Resolution) -> bool:
    """True where Ковальского was taken for Kowalska: the typed name does not end as any that was found does."""
    ending = sound(person.typed.split()[-1])[-1:]
    return not person.accepted and all(sound(own.name.surname)[-1:] != ending for own in person.aliases)


def read_as_foreign(person: Resolution, language: Language, resolver: Resolver, transcriber: Transcriber) -> Resolution:
    """Add whoever has one of the base forms that other languages give the typed words."""
    for base in _bases_elsewhere(person.typed, language.code):
        found = transcriber.transcribe(resolver.resolve(base))
        is_misread = found.is_found and _ends_otherwise(person)
        if is_misread or found.support > person.support:
            person.aliases = [own for own in person.aliases if not (is_misread and own.relation is Relation.SPELT)]
            person.name = found.name
            person.add_spelling(found)
            break
    return person


def languages_in_script_of(text: str) -> list[Language]:
    """The bundled languages that share the text's script. Only their manifests are read to tell."""
    return [
        language
        for language in (load_language(code, (), CACHED_NAMES) for code in packs.languages())
        if is_cyrillic("".join(language.pack.manifest.conventions.conjunctions)) == is_cyrillic(text)
    ]


@lru_cache(maxsize=1 << 10)
def _bases_elsewhere(typed: str, own: str) -> list[str]:
    """The likeliest first. The packs of the words' script are opened only here, when a name was not found."""
    weights: dict[str, float] = {}
    for language in languages_in_script_of(typed):
        if language.code != own:
            for share, parse in readings(language, typed):
                if share >= LIKELY and parse.bases != parse.written.words and not parse.is_plural:
                    # The language that finds the words least strange is the likeliest to be theirs.
                    weights[parse.base] = weights.get(parse.base, 0) + parse.odds
    return sorted(weights, key=weights.__getitem__, reverse=True)[:MOST_BASES]
