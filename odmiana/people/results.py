"""What a list of people and a search's panel hold. Every count is a number of documents."""

from datetime import date
from typing import Literal

from msgspec import Struct

Unit = Literal["day", "month", "year"]


class Form(Struct, frozen=True):
    """A way in which documents write a person's name."""

    text: str
    documents: int


class Companion(Struct, frozen=True):
    """Someone who shares documents with a person or a search."""

    id: str
    name: str
    documents: int
    """Those shared with the person or the search."""
    pmi: float
    """In bits: 3 means eight times as often as by chance."""


class Entry(Struct, frozen=True, omit_defaults=True):
    """A person in a list. A brief list has neither forms nor companions."""

    id: str
    """What `person:ID` takes in a query."""
    name: str
    documents: int
    """The total of that query."""
    forms: tuple[Form, ...] | None = None
    companions: tuple[Companion, ...] | None = None
    imported_ids: tuple[str, ...] = ()
    """The person's ids in imported lists."""
    before: int | None = None
    """In a list of who is rising: their documents in the period before."""


class Period(Struct, frozen=True):
    since: date
    until: date
    documents: int


class Timeline(Struct, frozen=True):
    unit: Unit
    periods: tuple[Period, ...]
    """With no gaps, from the first dated document to the last."""


class Panel(Struct, frozen=True):
    """A summary of all a search's hits."""

    person: str
    """The query's first person, whose forms these are. Empty if it has none."""
    forms: tuple[Form, ...]
    timeline: Timeline
    companions: tuple[Companion, ...]
