"""What a pack knows of single words."""

from functools import cache, cached_property

from odmiana.names.morphology.declension import Declension
from odmiana.packs import Pack
from odmiana.text import is_cyrillic

declension_of = cache(Declension)


class Lexicon:
    """The part of a language that comparing names needs. `Language` adds reading and extraction to it."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.code = pack.manifest.lang

    @cached_property
    def declension(self) -> Declension:
        return declension_of(self.pack)

    @cached_property
    def is_cyrillic(self) -> bool:
        return any(is_cyrillic(pattern.add) for pattern in self.pack.grammar.patterns)
