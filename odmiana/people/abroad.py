"""From a name that is inflected as another language does it to the person in an index: Владимира Путина."""

from functools import lru_cache

from odmiana import packs
from odmiana.analyzers.language import Language, load
from odmiana.people.found import Resolution
from odmiana.people.resolve import Resolver, readings
from odmiana.people.transcribing import Transcriber
from odmiana.text import is_cyrillic

LIKELY = 0.01
"""The least share of its best reading's odds that a language must give a base form."""
MOST_BASES = 3
"""How many base forms are looked up, since each costs requests."""


def read_as_foreign(person: Resolution, language: Language, resolver: Resolver, transcriber: Transcriber) -> Resolution:
    """Add whoever has one of the base forms that other languages give the typed words."""
    for base in _bases_elsewhere(person.typed, language.code):
        found = transcriber.transcribe(resolver.resolve(base))
        if found.support > person.support:
            person.name = found.name
            person.add_spelling(found)
            break
    return person


@lru_cache(maxsize=1 << 10)
def _bases_elsewhere(typed: str, own: str) -> list[str]:
    """The likeliest first. The packs of the words' script are opened only here, when a name was not found."""
    weights: dict[str, float] = {}
    for language in map(load, packs.languages()):
        script_sample = "".join(language.pack.manifest.conventions.conjunctions)  # The manifest alone is read for this.
        if language.code != own and is_cyrillic(script_sample) == is_cyrillic(typed):
            for share, parse in readings(language, typed):
                if share >= LIKELY and parse.bases != parse.written.words and not parse.is_plural:
                    # The language that finds the words least strange is the likeliest to be theirs.
                    weights[parse.base] = weights.get(parse.base, 0) + parse.odds
    return sorted(weights, key=weights.__getitem__, reverse=True)[:MOST_BASES]
