"""The JSON API. Each route declares its parameters as a struct, calls the index and returns a struct."""

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from odmiana.engines.protocol import Order
from odmiana.errors import InputError
from odmiana.index import LARGEST_PAGE, Index
from odmiana.indexer.readers import parse_date
from odmiana.model import Kind
from odmiana.people.results import Entry
from odmiana.plugin.results import FoundAs, Results

LAST_PAGE, MOST_PEOPLE, MOST_FIELDS = 100_000, 100, 50


class FilterParameters(Struct, kw_only=True):
    """The parameters that narrow the documents, for searches and lists of people alike."""

    since: Annotated[str, Meta(description="From this day on, such as 2018-04-21.")] = ""
    until: Annotated[str, Meta(description="Up to and including this day.")] = ""
    field: Annotated[
        list[str], Meta(max_length=MOST_FIELDS, description="NAME=VALUE. Of several values for one name, any will do.")
    ] = []


class SearchParameters(FilterParameters):
    """The parameters of /api/search."""

    q: Annotated[str, Meta(description="Persons and topic words. An empty query lists every document.")]
    page: Annotated[int, Meta(ge=1, le=LAST_PAGE)] = 1
    size: Annotated[int, Meta(ge=0, le=LARGEST_PAGE)] = 10
    order: Order = "score"
    exact: Annotated[bool, Meta(description="Search for the words as they are.")] = False
    eponyms: Annotated[bool, Meta(description="Also find streets and the like named after a person.")] = False
    explain: Annotated[bool, Meta(description="Give each hit's score in parts.")] = False
    panel: Annotated[bool, Meta(description="Add forms, a timeline and companions, over all the hits.")] = False
    form: Annotated[str, Meta(description="Only where the first person's name is written so.")] = ""
    groups: Annotated[bool, Meta(description="Add the people who may share the first person's name.")] = False
    group: Annotated[int, Meta(ge=1, description="Only this one of the groups, counted from 1.")] | None = None
    only: Annotated[FoundAs, Meta(description="Only the hits that are found as a person, or as words.")] | None = None


class PeopleParameters(FilterParameters):
    """The parameters of /api/people."""

    q: Annotated[str, Meta(description="The beginning of a name, from any of its words on.")] = ""
    limit: Annotated[int, Meta(ge=1, le=MOST_PEOPLE)] = 10
    brief: Annotated[bool, Meta(description="Leave out forms and companions, as completion does.")] = False


class NoParameters(Struct):
    """The parameters of a route that takes none."""


class People(Struct):
    """The answer of /api/people."""

    people: list[Entry]


class Health(Struct):
    """The answer of /api/health. `lang` is empty for an index of taxa."""

    status: str
    documents: int
    lang: str
    kind: Kind


class Failure(Struct):
    """The answer to any request that fails."""

    error: str


def search(index: Index, asked: SearchParameters) -> Results:
    """Find the documents that have all the query's persons and topic words. Offsets count code points."""
    return index.search(
        asked.q,
        page=asked.page,
        size=asked.size,
        order=asked.order,
        exact=asked.exact,
        eponyms=asked.eponyms,
        explain=asked.explain,
        panel=asked.panel,
        form=asked.form,
        groups=asked.groups,
        group=asked.group,
        only=asked.only,
        **_filters(asked),
    )


def people(index: Index, asked: PeopleParameters) -> People:
    """List or complete the people in the index, commonest first."""
    return People(index.people(asked.q, limit=asked.limit, brief=asked.brief, **_filters(asked)))


def health(index: Index, _: NoParameters) -> Health:
    """Answer 200 while the index can be searched."""
    found = index.search("", size=0)
    return Health("ok", found.total, index.language.code if found.kind == "person" else "", found.kind)


class ApiRoute(Struct, frozen=True):
    """A function that answers a path, with the struct that it takes and the one that it returns."""

    answer: Callable[[Index, Any], Struct]
    parameters: type[Struct]
    body: type[Struct]


ROUTES = {
    "/api/search": ApiRoute(search, SearchParameters, Results),
    "/api/people": ApiRoute(people, PeopleParameters, People),
    "/api/health": ApiRoute(health, NoParameters, Health),
}


def _filters(asked: FilterParameters) -> dict[str, Any]:
    return {"since": _date(asked.since), "until": _date(asked.until), "fields": _fields(asked.field)}


def _date(text: str) -> datetime | None:
    return parse_date(text) if text else None


def _fields(pairs: list[str]) -> dict[str, list[str]]:
    fields = defaultdict(list)
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise InputError(f"field: {pair!r} is not NAME=VALUE")
        fields[name].append(value)
    return fields
