"""What a search returns."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from odmiana.model import Kind
from odmiana.namesakes.evidence import Group
from odmiana.people.results import Panel

FoundAs = Literal["person", "words"]


class AcceptedName(Struct, frozen=True):
    """A name in the index that was accepted for a person in the query."""

    name: str
    gender: str
    """Empty where the documents do not tell."""
    documents: int
    score: float
    reason: str


class Person(Struct, frozen=True):
    """Words of the query that were taken for a person."""

    typed: str
    name: str
    matches: tuple[AcceptedName, ...]
    corrected: bool = False
    """True if nobody has the name as typed, and `name` is a near spelling."""
    kind: Kind = "person"
    id: str = ""
    """What `person:ID` takes. It is empty for a surname alone, which may be several people's."""
    taken_for: str = ""
    """The index's own spelling, if most of the hits were found through another script, spelling or alias."""
    titles: tuple[str, ...] = ()
    """The query's words that describe the person. They order the hits, and no hit needs them."""
    imported_ids: tuple[str, ...] = ()
    """The person's ids in imported lists."""


class Topic(Struct, frozen=True):
    """A word or phrase of the query that was taken for no person."""

    typed: str
    forms: tuple[str, ...]
    """What is searched for, in lower case and without diacritics."""
    is_exact: bool = False


class Passage(Struct, frozen=True):
    """A piece of a hit's text, with the places that matched."""

    text: str
    highlights: tuple[tuple[int, int], ...]
    """Code-point offsets into `text`."""


class Reason(Struct, frozen=True):
    """One term of a hit's score."""

    about: str
    score: float
    detail: str


class Hit(Struct, frozen=True, omit_defaults=True):
    """A document that a search found."""

    id: str
    score: float
    found_as: FoundAs = field(name="as")
    """`person` if it mentions the query's persons, and `words` if it only has the words. In JSON this is `as`."""
    title: Passage | None = None
    snippets: tuple[Passage, ...] = ()
    date: datetime | None = None
    url: str = ""
    explanation: tuple[Reason, ...] = ()
    fields: dict[str, tuple[str, ...]] = {}
    """Its values for the fields that were asked to be shown."""


class FacetValue(Struct, frozen=True):
    """A value, with the total of the same search when its field is kept to this value alone."""

    value: str
    documents: int


class Facet(Struct, frozen=True):
    """A field's commonest values in a search's hits."""

    field: str
    values: tuple[FacetValue, ...]


class HitCounts(Struct, frozen=True):
    """How many documents are found in each way. Keeping to one way does not change these."""

    person: int = 0
    words: int = 0


class NamesakeChoice(Struct, frozen=True):
    """One of the people who may bear the name of a query's first person."""

    key: str
    """What a search's `namesake` takes. It is empty for a chosen namesake who has none of the hits."""
    label: str
    """It may be empty, if the filters leave none of the documents that describe them."""
    documents: int
    """The total of the same search with this namesake chosen."""
    is_chosen: bool = False


class Results(Struct, frozen=True):
    """A page of hits, with how the query was read."""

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
    found_as: HitCounts = field(default=HitCounts(), name="as")
    scattered: bool = False
    """True if the name found nothing, so that the hits have its words anywhere in their text."""
    either: bool = False
    """True if the query has an `OR`, so that a hit need not have all the persons and topics."""
    excluded: tuple[str, ...] = ()
    """The names and words that no hit has."""
    facets: tuple[Facet, ...] = ()
    """One for each shown field, if they were asked for."""
    namesakes: tuple[NamesakeChoice, ...] = ()
    """Only if they were asked for, or one was chosen. Unlike `groups`, they stay the same people under any filter."""
