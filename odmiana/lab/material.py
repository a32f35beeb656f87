"""What a pack is made from, in forms that know no language and no file format."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from odmiana.errors import PackError
from odmiana.packs.schema import KINDS, Conventions, Source

NATIVE, FOREIGN = ORIGINS = range(2)
Label = Literal["person", "place", "other", "unsure"]
Forms = dict[str, int]
"""A word's forms, each with its cases as bits (singular, then plural). The usual ones come first."""


class RecipeSource(Source, frozen=True, kw_only=True):
    format: str
    path: str = ""


class Recipe(msgspec.Struct, frozen=True):
    lang: str
    language: str
    conventions: Conventions
    sources: tuple[RecipeSource, ...]

    @classmethod
    def bundled(cls, lang: str) -> "Recipe":
        path = Path(__file__).parent / "recipes" / f"{lang}.toml"
        if not path.is_file():
            raise PackError(f"there is no recipe for the language {lang!r}")
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), cls)


class Span(msgspec.Struct, frozen=True):
    start: int
    end: int
    label: Label
    base: str = ""


class LabelledText(msgspec.Struct, frozen=True):
    text: str
    spans: list[Span]
    corpus: str
    topic: str
    """Texts on one topic share their people, so validation keeps them together."""


@dataclass
class Material:
    recipe: Recipe
    texts: list[LabelledText] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)
    """Whole names with their base forms."""
    paradigms: dict[tuple[str, int], list[Forms]] = field(default_factory=lambda: defaultdict(list))
    """By base form and kind."""
    nicknames: dict[tuple[str, int], list[Forms]] = field(default_factory=dict)
    """Common nouns that can serve as names. Unlike names, they teach nothing about unlisted ones."""
    shares: dict[tuple[int, int], dict[str, float]] = field(
        default_factory=lambda: {(kind, origin): defaultdict(float) for kind in KINDS for origin in ORIGINS}
    )
    """How often each base form names a person, by kind and origin; not normalised."""
    diminutives: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    tags: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """What the extractor may know of a word."""
    frequencies: dict[str, float] = field(default_factory=dict)
    """Of the words in running text."""
    common_words: list[list[str]] = field(default_factory=list)
    """The forms of each word that is not a person's name, base form first."""

    def add_names(self, counts: Mapping[str, float], kinds: Iterable[int], origin: int, weight: float) -> None:
        """Mix in a list of names, so that together they weigh `weight`."""
        usable = {name.lower(): count for name, count in counts.items() if name.replace("'", "").isalpha()}
        total = sum(usable.values())
        for kind in kinds:
            shares = self.shares[kind, origin]
            for name, count in usable.items():
                if len(name) > 1:
                    shares[name] += weight * count / total
