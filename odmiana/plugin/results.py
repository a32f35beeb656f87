"""What a search returns."""

from datetime import datetime

from msgspec import Struct

from odmiana.model import Kind
from odmiana.namesakes.evidence import Group
from odmiana.people.results import Panel


class AcceptedName(Struct, frozen=True):
    """A name in the index that was accepted for a person in the query."""

    name: str
    gender: str
    """Empty where the documents do not tell."""
    documents: int
    score: float
    reason: str


class Person(Struct, frozen=True):
    typed: str
    name: str
    matches: tuple[AcceptedName, ...]
    corrected: bool = False
    """True if nobody has the name as typed, and `name` is a near spelling."""
    kind: Kind = "person"


class Topic(Struct, frozen=True):
    typed: str
    forms: tuple[str, ...]
    """Folded."""
    is_exact: bool = False


class Passage(Struct, frozen=True):
    text: str
    highlights: tuple[tuple[int, int], ...]
    """Code-point offsets into `text`."""


class Reason(Struct, frozen=True):
    """One term of a hit's score."""

    about: str
    score: float
    detail: str


class Hit(Struct, frozen=True, omit_defaults=True):
    id: str
    score: float
    title: Passage | None = None
    snippets: tuple[Passage, ...] = ()
    date: datetime | None = None
    url: str = ""
    explanation: tuple[Reason, ...] = ()


class Results(Struct, frozen=True):
    query: str
    total: int
    hits: list[Hit]
    persons: tuple[Person, ...] = ()
    topics: tuple[Topic, ...] = ()
    panel: Panel | None = None
    """Only if it was asked for, and there are hits."""
    groups: tuple[Group, ...] = ()
    """The first person's namesakes, without their ids. Only if they were asked for, or one was chosen."""
    kind: Kind = "person"
    """Of the names that the index holds."""
