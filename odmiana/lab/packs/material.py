"""What a pack is made from, in forms that know no language and no file format."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from odmiana.errors import PackError
from odmiana.lab.packs.cyrillic import in_cyrillic, in_latin
from odmiana.packs.schema import KINDS, SURNAME_F, SURNAME_M, Attribution, Conventions
from odmiana.text import fold

RECIPES = Path(__file__).parent / "recipes"
_CYRILLIC_WORD = re.compile("[\u0400-\u04ff']+")
_ABBREVIATION = re.compile("[bcdfghjkmnpqstvwxzбвгджзклмнпрстфхцчшщь]+")
"""Lists have such words, which nobody could say. An r or an l may be a syllable in Latin letters: Srb, Vlk."""

NATIVE, FOREIGN = ORIGINS = range(2)
SpanKind = Literal["person", "place", "other", "unsure"]
PLAIN = "plain"
"""The corpus of the texts that only the teacher labelled."""
CasesByForm = dict[str, int]
"""A word's forms, each with its cases as bits (singular, then plural). The usual ones come first."""


class RecipeSource(Attribution, frozen=True, kw_only=True):
    """One source in a recipe, and how to read it."""

    format: str
    path: str = ""
    code: str = ""
    """What the source calls the language, if that is not the recipe's code: `sh` for Croatian."""
    native: float = 0.0
    foreign: float = 0.0
    """How much a list of names weighs among people of each origin."""


class Recipe(msgspec.Struct, frozen=True):
    """The description of a language and its sources, from which a pack is built."""

    lang: str
    language: str
    conventions: Conventions
    sources: tuple[RecipeSource, ...]
    script: Literal["latin", "cyrillic"] = "latin"
    case_shares: tuple[float, ...] = (0.60, 0.22, 0.025, 0.06, 0.065, 0.025, 0.005)
    """How often names in news stand in each case."""
    respelling: dict[str, str] = {}
    from_russian: dict[str, str] = {}
    """For a language in Latin letters, where its spelling of Russian names departs from the usual one."""

    def is_in_script(self, word: str) -> bool:
        return fold(word).isascii() if self.script == "latin" else bool(_CYRILLIC_WORD.fullmatch(word))

    def respelt(self, name: str) -> str:
        """A name from a Russian or a Latin list, as this language would write it."""
        if self.script == "cyrillic" and not self.is_in_script(name):
            name = in_cyrillic(name)
        if not self.respelling:
            return name
        return re.sub("|".join(self.respelling), lambda match: self.respelling[match[0]], name)

    def transcribed(self, russian: str) -> str:
        """A name in its Russian spelling, as this language would write its sounds."""
        return self.respelt(russian if self.script == "cyrillic" else in_latin(russian, self.from_russian))

    @classmethod
    def bundled(cls, lang: str) -> "Recipe":
        path = RECIPES / f"{lang}.toml"
        if not path.is_file():
            raise PackError(f"there is no recipe for the language {lang!r}")
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), cls)


class DeclensionClass(msgspec.Struct, frozen=True):
    kinds: tuple[int, ...]
    ending: re.Pattern[str]
    cut: str
    endings: CasesByForm
    possessives: CasesByForm
    weight: float
    """How likely this class is, compared with the others that fit a word."""


class LabelledSpan(msgspec.Struct, frozen=True):
    """A stretch of a training text, with the kind of name that it is."""

    start: int
    end: int
    label: SpanKind
    base: str = ""


class LabelledText(msgspec.Struct, frozen=True):
    """A training text with its names marked."""

    text: str
    spans: list[LabelledSpan]
    corpus: str
    topic: str
    """Texts on one topic share their people, so validation keeps them together."""


@dataclass
class Material:
    """All that a recipe's sources have supplied."""

    recipe: Recipe
    texts: list[LabelledText] = field(default_factory=list)
    plain_texts: list[LabelledText] = field(default_factory=list)
    """Texts with no labels yet."""
    pairs: list[tuple[str, str]] = field(default_factory=list)
    """Whole names with their base forms."""
    paradigms: dict[tuple[str, int], list[CasesByForm]] = field(default_factory=lambda: defaultdict(list))
    """The dictionary's declensions of each name, by its base form and kind."""
    classes: list[DeclensionClass] = field(default_factory=list)
    """If there are any, they say how unlisted names decline, in place of analogy with the listed ones."""
    nicknames: dict[tuple[str, int], list[CasesByForm]] = field(default_factory=dict)
    """Common nouns that can serve as names. Unlike names, they teach nothing about unlisted ones."""
    shares: dict[tuple[int, int], dict[str, float]] = field(
        default_factory=lambda: {(kind, origin): defaultdict(float) for kind in KINDS for origin in ORIGINS}
    )
    """How often each base form names a person, by kind and origin; not normalised."""
    counted: dict[int, dict[str, float]] = field(default_factory=lambda: {kind: defaultdict(float) for kind in KINDS})
    """The part of the foreigners' shares that comes from counts of bearers, and so owes nothing to running text."""
    diminutives: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    tags: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """What the extractor may know of a word."""
    frequencies: dict[str, float] = field(default_factory=dict)
    """Each word's share of running text."""
    english: dict[str, float] = field(default_factory=dict)
    """The same for English."""
    roles: dict[int, dict[str, float]] = field(default_factory=lambda: {kind: defaultdict(float) for kind in KINDS})
    """For each kind, the share of people who have a folded Latin name, summed over the lists that tell kinds apart."""
    common_words: list[list[str]] = field(default_factory=list)
    """The forms of each word that is not a person's name, base form first."""

    def add_names(
        self, counts: Mapping[str, float], kinds: Iterable[int], origin: int, weight: float, *, is_counted: bool = False
    ) -> None:
        """Mix in a list of names, so that together they weigh `weight`."""
        usable = {name.lower(): count for name, count in counts.items() if name.replace("'", "").isalpha()}
        usable = {name: count for name, count in usable.items() if not _ABBREVIATION.fullmatch(name)}
        total = sum(usable.values())
        for kind in kinds:
            shares = self.shares[kind, origin]
            for name, count in usable.items() if weight else ():
                # Russian is mostly written without the dots of ё.
                for spelling in {name, name.replace("ё", "е")} if len(name) > 1 else ():
                    shares[spelling] += weight * count / total
                    if is_counted:
                        self.counted[kind][spelling] += weight * count / total

    def note_roles(self, counts: Mapping[str, float], kind: int) -> None:
        """Remember a list of names of one kind, which tells the roles of the names in lists that mix them."""
        total = sum(counts.values())
        for name, count in counts.items():
            self.roles[kind][fold(name)] += count / total

    def add_surnames(
        self, counts: Mapping[str, float], origin: int, weight: float, *, is_counted: bool = False
    ) -> None:
        """Mix in a list of men's or women's surnames, with the women's that go with the men's."""
        conventions = self.recipe.conventions
        feminine = tuple(new for old, new in conventions.feminine_endings.items() if new != old and len(new) > 1)
        men = {name: count for name, count in counts.items() if not name.endswith(feminine)}
        brothers = {
            new: old for old, new in conventions.feminine_endings.items() if len(old) > 1 and new.startswith(old)
        }
        for name, count in counts.items():
            for new, old in brothers.items():
                if name.endswith(new):
                    men.setdefault(name.removesuffix(new) + old, count)
        # A foreigner's surname may also stay as her brother has it.
        women = {name: count * (0.3 if origin == FOREIGN else 0.02) for name, count in men.items()}
        women |= {conventions.feminine(name): count for name, count in men.items()}
        self.add_names(men, [SURNAME_M], origin, weight, is_counted=is_counted)
        self.add_names({**counts, **women}, [SURNAME_F], origin, weight, is_counted=is_counted)

    def fame(self, name: str, most: float = 1e-7) -> float:
        """Stands in for a count where a list has none: its frequency, up to `most` if it is a common word too."""
        frequency = self.frequencies.get(name, 0.0)
        return float((1e-8 + (min(frequency, most) if "common" in self.tags.get(name, ()) else frequency)) ** 0.6)
