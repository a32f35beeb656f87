"""The frozen types that the layers pass to each other."""

import unicodedata
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, Literal

from msgspec import Struct

Gender = Literal["m", "f"]
Case = str
"""In the bundled languages `nom`, `gen`, `dat`, `acc`, `inst`, `loc` or `voc`. A pack may name others."""
Kind = Literal["person", "taxon"]
KINDS: tuple[Kind, ...] = ("person", "taxon")
Role = Literal[
    "given",
    "surname",
    "initial",
    "particle",
    "suffix",
    "genus",
    "subgenus",
    "species",
    "subspecies",
    "variety",
    "author",
]

LONGEST_TAG = 1000


class Document(Struct, frozen=True, omit_defaults=True):
    """An article. `fields` holds whatever else its source had, as JSON values."""

    id: str
    text: str = ""
    title: str = ""
    snippet: str = ""
    url: str = ""
    date: datetime | None = None
    fields: dict[str, Any] = {}

    @property
    def content(self) -> str:
        """All that is searched: title, snippet and text, each on its own line."""
        return "\n".join(filter(None, (self.title, self.snippet, self.text)))


class FieldValue(Struct, frozen=True, gc=False):
    """One value of a document's field."""

    key: str
    """The field's name, as `field_key` gives it."""
    text: str
    tag: str


def field_key(name: str) -> str:
    """A field's name as its tags begin, without regard to letter case or the kind of spaces."""
    return _folded_tag(f"{name}=")[:-1]


def tagged_values(fields: Mapping[str, Any]) -> Iterator[FieldValue]:
    """The values that can be filtered by: each plain value, or each item of a list."""
    for name, value in fields.items():
        for item in value if isinstance(value, list | tuple | set) else [value]:
            if isinstance(item, int | float) or (isinstance(item, str) and len(name) + len(item) <= LONGEST_TAG):
                text = _tag_value(item)
                yield FieldValue(field_key(name), text, _folded_tag(f"{name}={text}"))


def field_tags(fields: Mapping[str, Any]) -> tuple[str, ...]:
    """What field filters match, such as `division=kultura`."""
    return tuple(dict.fromkeys(value.tag for value in tagged_values(fields)))


def _folded_tag(text: str) -> str:
    return " ".join(text.casefold().split())


def _tag_value(value: str | float) -> str:
    return unicodedata.normalize("NFC", value).strip() if isinstance(value, str) else str(value)


class Rejection(Struct, frozen=True):
    """A row or document that was left out, with its place (`news.jsonl:17`, or an id) and the cause."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


class Part(Struct, frozen=True):
    """One word of a name, or a taxon's author: as written, in its base form, and with its role."""

    text: str
    base: str
    role: Role


class Reading(Struct, frozen=True):
    """One way to read a written name. Its parts agree in case and gender."""

    base: str
    parts: tuple[Part, ...]
    gender: Gender | Literal[""]
    """Empty in a language that has no genders."""
    cases: tuple[Case, ...]
    """The cases that the written form can be in."""
    plural: bool
    score: float
    """A probability: the scores of all a name's readings add up to 1."""
    reason: str


class Mention(Struct, frozen=True, gc=False):
    """A name in a text. Offsets count code points."""

    start: int
    end: int
    text: str
    base: str
    """The mention's own words in the nominative, or a taxon's full name without its authors."""
    person: str
    """The fullest name that the document gives for this person."""
    names: tuple[str, ...] = ()
    """Every plausible reading of `person`, best first, as the index spells it."""
    eponym: bool = False
    """True inside the name of a street, prize or institution."""
    stage: str = ""
    """Names the rule or model that found the mention. It is an explanation for people to read."""
    parts: tuple[Part, ...] = ()
    """A taxon's parts in the order of the text. A person has none, and indexes do not keep them."""
    cited: bool = False
    """True for a taxon in the title of a work that the document cites."""
