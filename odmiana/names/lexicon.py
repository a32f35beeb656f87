"""What a pack knows of single words."""

from functools import cache, cached_property

from msgspec import Struct

from odmiana.names.morphology.declension import CACHED_WORDS, Declension
from odmiana.packs import Pack
from odmiana.text import is_cyrillic

_declension = cache(Declension)

_FUNCTION_WORDS = frozenset({"prep", "conj", "comp", "part"})


class WordFacts(Struct, frozen=True, gc=False):
    """What a pack's dictionaries and word lists say of one word form.

    A false fact only means that no source states it. Many packs have no dictionary of places, given names or surnames.
    """

    is_known: bool
    """Whether any source has the word."""
    is_common: bool
    """Whether it is an ordinary word of the language, written in lower case."""
    is_given: bool
    is_surname: bool
    is_place: bool
    """Whether the language's dictionary has it as a place."""
    is_town: bool
    """Whether the gazetteer has a town of this name with fewer than 100,000 people."""
    is_other_name: bool
    """Whether it names a nation or an organisation, or is an acronym."""
    is_noun_for_man: bool
    """Whether it is a masculine noun for a person, such as *papież*."""
    is_masculine_thing: bool
    """Whether it is a masculine noun for an animal or a thing, such as *wilk*."""
    classes: frozenset[str]
    """Its word classes, by SGJP's names: `subst`, `adj`, `prep` and so on. Some dictionaries give none."""
    frequency: float
    """Its share of the language's running words, to the nearest power of ten."""
    english_frequency: float

    @property
    def is_function_word(self) -> bool:
        """Whether it can be a preposition, a conjunction or a particle."""
        return not _FUNCTION_WORDS.isdisjoint(self.classes)

    @property
    def may_be_noun(self) -> bool:
        return "subst" in self.classes or not self.classes


def declension_of(pack: Pack, cached_words: int = CACHED_WORDS) -> Declension:
    """One for each pack and size, so that its users share what it remembers."""
    return _declension(pack, cached_words)


def word_facts(pack: Pack, word: str) -> WordFacts:
    """What the pack says of a word in lower case."""
    return facts_of_tags(pack.words.get(word) or ())


@cache
def facts_of_tags(tags: tuple[str, ...]) -> WordFacts:
    """Decode a row of a pack's `words` table. A pack has only some thousands of distinct rows."""

    def values(prefix: str) -> list[str]:
        return [tag.removeprefix(prefix) for tag in tags if tag.startswith(prefix)]

    def frequency(prefix: str) -> float:
        return next((10.0 ** int(power) for power in values(prefix)), 0.0)

    return WordFacts(
        is_known=bool(tags),
        is_common="common" in tags,
        is_given="given" in tags,
        is_surname="surname" in tags,
        is_place="place" in tags,
        is_town="town" in tags,
        is_other_name="nation" in tags or "organisation" in tags or "acronym" in tags,
        is_noun_for_man="noun:m1" in tags,
        is_masculine_thing="noun:m2" in tags or "noun:m3" in tags,
        classes=frozenset(values("class:")),
        frequency=frequency("frequency:"),
        english_frequency=frequency("english:"),
    )


class Lexicon:
    """The part of a language that comparing names needs. `Language` adds reading and extraction to it."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.code = pack.manifest.lang
        self.conventions = pack.manifest.conventions

    def facts(self, word: str) -> WordFacts:
        """What the pack says of a word in lower case.

        >>> import odmiana
        >>> facts = odmiana.load("pl").facts("wilk")
        >>> facts.is_common, facts.is_surname, facts.is_given
        (True, True, False)
        """
        return word_facts(self.pack, self.conventions.as_read(word))

    @cached_property
    def declension(self) -> Declension:
        """Finds the base forms of one word of a name, and declines it."""
        return declension_of(self.pack)

    @cached_property
    def is_cyrillic(self) -> bool:
        """Whether the language is written in Cyrillic."""
        return any(is_cyrillic(pattern.add) for pattern in self.pack.grammar.patterns)

    def writes(self, text: str) -> bool:
        """Whether the text is in a script of this language."""
        return is_cyrillic(self.conventions.as_read(text)) == self.is_cyrillic
