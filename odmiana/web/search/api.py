"""The JSON API. Each route declares its parameters as a struct, calls the index and returns a struct."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from odmiana.engines.protocol import Order
from odmiana.errors import InputError, UnknownFieldError
from odmiana.index import LARGEST_PAGE, Index
from odmiana.model import Kind, field_key
from odmiana.people.results import Entry, Period
from odmiana.plugin.exporting import ExportFormat
from odmiana.plugin.filters import read_day
from odmiana.plugin.profile import PersonProfile
from odmiana.plugin.results import FoundAs, Results
from odmiana.web.search.failures import BadDateError, BadParameterError

LAST_PAGE, MOST_PEOPLE, MOST_FIELDS = 100_000, 100, 50
ATOM = "application/atom+xml"
EXPORT_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/x-ndjson"}


class Archive(Struct, frozen=True):
    """An index, with the only fields that its visitors may see and filter by."""

    index: Index
    shown: tuple[str, ...]


class Download(Struct, frozen=True):
    """An answer that is not JSON, and is sent as it is made."""

    pieces: Iterator[bytes]
    media_type: str
    file_name: str = ""


class FilterParameters(Struct, kw_only=True):
    """The parameters that narrow the documents, for searches and lists of people alike."""

    since: Annotated[str, Meta(description="From this day on, such as 2018-04-21, or 7d for a week ago.")] = ""
    until: Annotated[str, Meta(description="Up to and including this day.")] = ""
    field: Annotated[
        list[str],
        Meta(max_length=MOST_FIELDS, description="NAME=VALUE, for a shown field. Of several values, any will do."),
    ] = []


class QueryParameters(FilterParameters):
    """The parameters that say which documents are hits. They are all that /api/feed takes."""

    q: Annotated[str, Meta(description="Persons and topic words. An empty query lists every document.")]
    exact: Annotated[bool, Meta(description="Search for the words as they are.")] = False
    eponyms: Annotated[bool, Meta(description="Also find streets and the like named after a person.")] = False
    form: Annotated[str, Meta(description="Only where the first person's name is written so.")] = ""
    group: Annotated[int, Meta(ge=1, description="Only this one of the groups, counted from 1.")] | None = None
    namesake: Annotated[str, Meta(description="Only the bearer of the name who has this key.")] = ""
    only: Annotated[FoundAs, Meta(description="Only the hits that are found as a person, or as words.")] | None = None


class SearchParameters(QueryParameters):
    """The parameters of /api/search."""

    page: Annotated[int, Meta(ge=1, le=LAST_PAGE)] = 1
    size: Annotated[int, Meta(ge=0, le=LARGEST_PAGE)] = 10
    order: Order = "score"
    explain: Annotated[bool, Meta(description="Give each hit's score in parts.")] = False
    panel: Annotated[bool, Meta(description="Add forms, a timeline, companions and facets, over all hits.")] = False
    facets: Annotated[bool, Meta(description="Count the values of the shown fields, over all the hits.")] = False
    groups: Annotated[bool, Meta(description="Add the people who may share the first person's name.")] = False
    namesakes: Annotated[bool, Meta(description="Add the name's bearers, with keys that outlast filters.")] = False


class ExportParameters(QueryParameters):
    """The parameters of /api/export."""

    format: ExportFormat = "csv"
    order: Order = "score"


class PersonParameters(Struct):
    """The parameters of /api/person."""

    id: Annotated[str, Meta(description="As /api/people gives it. An earlier id of the person will do.")]


class PeopleParameters(FilterParameters):
    """The parameters of /api/people."""

    q: Annotated[str, Meta(description="The beginning of a name, from any of its words on.")] = ""
    limit: Annotated[int, Meta(ge=1, le=MOST_PEOPLE)] = 10
    brief: Annotated[bool, Meta(description="Leave out forms and companions, as completion does.")] = False
    rising: Annotated[str, Meta(description="A period such as 7d: list who gained most on the one before.")] = ""


class NoParameters(Struct):
    """The parameters of a route that takes none."""


class People(Struct, omit_defaults=True):
    """The answer of /api/people."""

    people: list[Entry]
    period: Period | None = None
    previous: Period | None = None
    """The two periods that `rising` compared."""


class Health(Struct):
    """The answer of /api/health. `lang` is empty for an index of taxa."""

    status: str
    documents: int
    lang: str
    kind: Kind
    fields: tuple[str, ...]
    """The shown fields."""


def search(archive: Archive, asked: SearchParameters) -> Results:
    """Find the documents that have all the query's persons and topic words. Offsets count code points."""
    return archive.index.search(
        asked.q,
        page=asked.page,
        size=asked.size,
        order=asked.order,
        explain=asked.explain,
        panel=asked.panel,
        facets=asked.facets or asked.panel,
        groups=asked.groups,
        namesakes=asked.namesakes,
        **_options(archive, asked),
    )


def feed(archive: Archive, asked: QueryParameters) -> Download:
    """The newest hits of a search, as an Atom feed."""
    return Download(iter([archive.index.feed(asked.q, **_options(archive, asked))]), ATOM)


def export(archive: Archive, asked: ExportParameters) -> Download:
    """Every hit of a search, as CSV for a spreadsheet or as JSON Lines."""
    lines = archive.index.export(asked.q, asked.format, order=asked.order, **_options(archive, asked))
    return Download(lines, EXPORT_TYPES[asked.format], f"odmiana.{asked.format}")


def people(archive: Archive, asked: PeopleParameters) -> People:
    """List or complete the people in the index, commonest first, or list those who are rising."""
    filters = _filters(archive, asked)
    if not asked.rising:
        return People(archive.index.people(asked.q, limit=asked.limit, brief=asked.brief, **filters))
    if filters.pop("since") or asked.q:
        raise BadParameterError("rising: it takes no q and no since, and its period ends on until")
    found = archive.index.rising(asked.rising, limit=asked.limit, **filters)
    return People(found.people, found.period, found.previous)


def person(archive: Archive, asked: PersonParameters) -> PersonProfile:
    """All that the archive says of one person."""
    return archive.index.person(asked.id)


def health(archive: Archive, _: NoParameters) -> Health:
    """Answer 200 while the index can be searched."""
    found = archive.index.search("", size=0)
    lang = archive.index.language.code if found.kind == "person" else ""
    return Health("ok", found.total, lang, found.kind, archive.shown)


class ApiRoute(Struct, frozen=True):
    """A function that answers a path, with the struct that it takes and the one that it returns."""

    answer: Callable[[Archive, Any], Struct]
    parameters: type[Struct]
    body: type[Struct]
    media_types: tuple[str, ...] = ()
    """For a route whose body is a download."""


ROUTES = {
    "/api/search": ApiRoute(search, SearchParameters, Results),
    "/api/feed": ApiRoute(feed, QueryParameters, Download, (ATOM,)),
    "/api/export": ApiRoute(export, ExportParameters, Download, tuple(EXPORT_TYPES.values())),
    "/api/people": ApiRoute(people, PeopleParameters, People),
    "/api/person": ApiRoute(person, PersonParameters, PersonProfile),
    "/api/health": ApiRoute(health, NoParameters, Health),
}


def _options(archive: Archive, asked: QueryParameters) -> dict[str, Any]:
    chosen = {name: getattr(asked, name) for name in ("exact", "eponyms", "form", "group", "namesake", "only")}
    return chosen | _filters(archive, asked) | {"show": archive.shown}


def _filters(archive: Archive, asked: FilterParameters) -> dict[str, Any]:
    """Dates stay as they were written, so that a feed with `since=7d` keeps its id from day to day."""
    for text in filter(None, (asked.since, asked.until)):
        try:
            read_day(text)
        except InputError as error:
            raise BadDateError(str(error)) from error
    return {"since": asked.since or None, "until": asked.until or None, "fields": _fields(archive, asked.field)}


def _fields(archive: Archive, pairs: list[str]) -> dict[str, list[str]]:
    """A field that is not shown is refused before the index is asked, so the answer cannot tell if it exists."""
    shown, fields = {field_key(name): name for name in archive.shown}, defaultdict(list)
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise BadParameterError(f"field: {pair!r} is not NAME=VALUE")
        if field_key(name) not in shown:
            raise UnknownFieldError(f"field: {name!r} is not among the shown fields, which are {list(archive.shown)}")
        fields[shown[field_key(name)]].append(value)
    return dict(fields)
