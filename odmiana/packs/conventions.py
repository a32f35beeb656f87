"""The facts of a language that are written down and not learned. docs/languages.md lists them for users."""

from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from odmiana.model import Case, Gender
from odmiana.packs.customs import CUSTOMS
from odmiana.packs.transliteration import Transliteration

CASES: tuple[Case, ...] = ("nom", "gen", "dat", "acc", "inst", "loc", "voc")
"""The cases that the extractor tells apart by context. A language may lack some, and have further ones."""
MOST_FURTHER_CASES = 40
"""A paradigm stores its cases as the bits of one 64-bit number."""

USUAL_VOWELS = CUSTOMS.vowels
"""The vowels of a language whose conventions list none."""


class Conventions(Struct, frozen=True, dict=True):
    """A language's conventions. The defaults are what a pack of format 1 gets for those that it lacks."""

    cases: tuple[Case, ...] = CASES
    """The cases that the language has."""
    genders: tuple[Gender, ...] = ("m", "f")
    """Empty where the grammar does not tell a man's name from a woman's."""
    name_order: Literal["given first", "surname first"] = "given first"
    declines: Literal["every word", "last word"] = "every word"
    particles: frozenset[str] = frozenset()
    suffixes: frozenset[str] = frozenset()
    origins: frozenset[str] = frozenset()
    """Words that begin an undeclined tail: Klemens *z* Ruszczy."""
    undeclined_endings: str = ""
    """Last letters after which writers often leave a name undeclined."""
    conjunctions: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    """Words that say nothing of a topic, besides those that the pack's dictionary shows to be such."""
    dedications: frozenset[str] = frozenset()
    """Words that make the name after them the name of a thing: `ul.`, `im.`"""
    landmarks: frozenset[str] = frozenset()
    """Things that are often named after people: `lotnisko`, `nagroda`."""
    families: frozenset[str] = frozenset()
    """Word forms after which a plural surname names people: `państwo`, `rodziny`."""
    feminine_endings: dict[str, str] = {}
    titles: frozenset[str] = frozenset()
    """Short forms that go with a name: `prof`, `г-н`. One that is listed with a full stop, as `o.` is, needs it."""
    offices: frozenset[str] = frozenset()
    """Nouns that go with a name, in the nominative: `premier`, `pani`."""

    alphabet: dict[str, str] = {}
    """The Latin spelling of each letter or group of letters, in lower case. An index files names by it."""
    has_two_scripts: bool = False
    """Whether the language is written in that Latin spelling too, as Serbian is. Then the pack's tables are in it."""
    telltales: frozenset[str] = frozenset()
    """Runs of letters and spaces that its texts have and its close neighbours' lack. Twins list a few in common."""
    own_letters: str = ""
    """Letters in lower case that hardly any other language has."""
    vowels: str = ""
    """The letters that come off a name's end to leave its stem. Empty means the usual Latin and Cyrillic ones."""
    consonants: str = "bcdfghjklmnpqrstvwxzćłńśźż"
    """Two of these alone are an initial, even with no full stop: Sz, Lj."""

    months: tuple[str, ...] = ()
    """For each month from January on, its names and their forms with spaces between."""
    weekdays: frozenset[str] = frozenset()
    """How the names of weekdays begin."""
    has_stop_after_year: bool = False
    has_stop_after_ordinal: bool = False
    """Whether a ruler's number is written with a full stop: Karel IV."""

    # customs.toml explains these, which are nearly the same in a text of any language.
    patronymic_markers: frozenset[str] = CUSTOMS.patronymic_markers
    leading_surnames: frozenset[str] = CUSTOMS.leading_surnames
    credits: frozenset[str] = CUSTOMS.credits
    juniors: frozenset[str] = CUSTOMS.juniors
    generations: dict[str, str] = field(default_factory=CUSTOMS.generations.copy)

    def __post_init__(self) -> None:
        if "nom" not in self.cases or len(set(self.cases)) < len(self.cases):
            raise ValueError("`cases` must have `nom`, and no case twice")
        if len(self.further_cases) > MOST_FURTHER_CASES:
            raise ValueError(f"`cases` may have {MOST_FURTHER_CASES} at most besides {', '.join(CASES)}")
        if sorted(self.genders) not in ([], ["f", "m"]):
            raise ValueError("`genders` must have both `m` and `f`, or be empty")
        if len(self.months) not in (0, 12):
            raise ValueError("`months` must have twelve entries")
        for old, new in self.alphabet.items():
            if not (old.isalpha() and (old + new).isalpha() and (old + new) == (old + new).lower()):
                raise ValueError(f"`alphabet` must have only letters in lower case, unlike {old!r} = {new!r}")
        is_reversible = len(set(self.alphabet.values()) - {""}) == len("".join(self.alphabet)) > 0
        if self.has_two_scripts and not is_reversible:
            raise ValueError("`has_two_scripts` needs an `alphabet` of single letters, each with a spelling of its own")

    @cached_property
    def further_cases(self) -> tuple[Case, ...]:
        """The language's cases that are not among CASES."""
        return tuple(case for case in self.cases if case not in CASES)

    def bit_of(self, case: Case) -> int:
        """The bit that marks a paradigm's ending as this case's. Further cases come after the plural."""
        return 1 << (CASES.index(case) if case in CASES else 2 * len(CASES) + self.further_cases.index(case))

    def feminine(self, surname: str) -> str:
        """Turn a man's surname into his sister's."""
        ending = max(filter(surname.endswith, self.feminine_endings), key=len, default=None)
        return surname if ending is None else surname.removesuffix(ending) + self.feminine_endings[ending]

    @cached_property
    def to_latin(self) -> Transliteration:
        return Transliteration(self.alphabet)

    @cached_property
    def from_latin(self) -> Transliteration:
        """It changes nothing unless the language has two scripts."""
        return Transliteration({new: old for old, new in self.alphabet.items() if self.has_two_scripts})

    def as_read(self, text: str) -> str:
        """The text in the script of the pack's tables."""
        return self.to_latin(text) if self.has_two_scripts else text

    def in_script_of(self, model: str, text: str) -> str:
        """Undo `as_read`: write a text in the script that the model is in."""
        return self.from_latin(text) if self.has_two_scripts and self.to_latin.changes(model) else text

    def in_each_script(self, texts: list[str]) -> list[str]:
        """Texts in the script of the pack's tables, and then the same in the language's other script."""
        return [*texts, *map(self.from_latin, texts)] if self.has_two_scripts else texts
