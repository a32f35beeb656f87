"""All that the archive says of one person."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from odmiana.engines.protocol import EngineHit
from odmiana.engines.query import Filters, Query
from odmiana.errors import UnknownPersonError
from odmiana.names.likeness import Relation
from odmiana.people.choosing import Choice, commonest_people
from odmiana.people.decisions import NAMESAKE_MARK
from odmiana.people.descriptions import commonest, described_in
from odmiana.people.panel import panel
from odmiana.people.register import Register, RegisteredPerson, is_glued
from odmiana.people.results import Companion, Entry, Form, Period, Timeline
from odmiana.plugin.forgetting import with_surname_in
from odmiana.text import LONGEST_QUERY

DOCUMENTS_READ, MENTIONS_READ = 12, 2
"""Descriptions come from the best hits. A text that is about a person introduces them, and others often do not."""
LEAST_SHARE = 0.25
"""A further description needs this share of the main one's uses."""
MOST_DESCRIPTIONS, MOST_NAMESAKES = 3, 5


class Appearance(Struct, frozen=True):
    """A document that mentions the person."""

    id: str
    title: str
    date: datetime | None
    url: str


class Link(Struct, frozen=True):
    """The person's id in an imported list."""

    id: str
    url: str
    """Empty unless the id is Wikidata's, or is itself a web address."""


class PersonProfile(Struct, frozen=True):
    """One person. Each count is the total of the search that it leads to."""

    id: str
    """Today's id, which differs from the one asked for if the person has been merged or renamed."""
    name: str
    documents: int
    description: str
    """What the archive calls them most, such as `wiceminister finansów`. It may be empty."""
    other_descriptions: tuple[str, ...]
    spellings: tuple[str, ...]
    """Their other names, in the base form."""
    first: Appearance | None
    last: Appearance | None
    """Both are None if none of their documents has a date."""
    forms: tuple[Form, ...]
    timeline: Timeline
    companions: tuple[Companion, ...]
    namesakes: tuple[Entry, ...]
    """The bearers of the same name whom editors told apart, and then the commonest others with the surname."""
    links: tuple[Link, ...]


def profile(register: Register, person_id: str) -> PersonProfile:
    """A forgotten person is refused in the same words as one who never was in the index."""
    person = register.by_id(person_id.removeprefix("person:")) if len(person_id) <= LONGEST_QUERY else None
    page = (
        register.engine.search(Query(person.clause), offset=0, limit=DOCUMENTS_READ, detail="document")
        if person
        else None
    )
    if not (person and page and page.total):
        raise UnknownPersonError(f"nobody has the id {person_id[:100]!r}")
    query, name, total = Query(person.clause), person.chosen_name or str(person.name), page.total
    summary = panel(register, query, [person.found], total)
    periods = summary.timeline.periods
    description, *others = _descriptions(register, person, page.hits) or [""]
    # A name that differs only in its endings is a case form that was taken for the base form.
    members = (own for own in person.members if own.likeness.relation is not Relation.OTHER_ENDINGS)
    spellings = (
        str(member.group.name)
        for member in members
        if register.vote.is_attested(member.group) and not is_glued(member, person.name)
    )
    return PersonProfile(
        person.id,
        name,
        total,
        description,
        tuple(others),
        tuple(own for own in dict.fromkeys(spellings) if own != name),
        _appearance(register, query, periods[0], periods[0].documents - 1) if periods else None,
        _appearance(register, query, periods[-1], 0) if periods else None,
        summary.forms,
        summary.timeline,
        summary.companions,
        _namesakes(register, person),
        () if person.only_in else tuple(map(link, register.decisions.imported_ids(person.name))),
    )


def link(imported_id: str) -> Link:
    """The page that an id stands for, where the id alone tells it.

    >>> link("Q444").url, link("17").url
    ('https://www.wikidata.org/wiki/Q444', '')
    """
    if re.fullmatch(r"Q[1-9][0-9]*", imported_id):
        return Link(imported_id, f"https://www.wikidata.org/wiki/{imported_id}")
    return Link(imported_id, imported_id if re.fullmatch(r"https?://\S+", imported_id) else "")


def _descriptions(register: Register, person: RegisteredPerson, hits: Sequence[EngineHit]) -> list[str]:
    if person.name.is_taxon:
        return []
    spellings, language = {name.spelling for name in person.found.accepted}, register.language_of(person.name)
    found = [own for hit in hits for own in described_in(hit, spellings, language, MENTIONS_READ)]
    if register.decisions.hides_names:
        found = [own for own in found if not with_surname_in([own.text], register.decisions)]
    uses = Counter(own.noun for own in found)
    # One use may be a misreading, so it is believed only of someone whom few documents mention.
    least = max(1 if len(hits) < DOCUMENTS_READ else 2, LEAST_SHARE * max(uses.values(), default=0))
    return [own.text for own in commonest(found) if uses[own.noun] >= least][:MOST_DESCRIPTIONS]


def _appearance(register: Register, query: Query, period: Period, offset: int) -> Appearance | None:
    """One of the period's documents, counted from the newest."""
    within = replace(query, filters=Filters(period.since, period.until))
    hits = register.engine.search(within, offset=offset, limit=1, detail="document", order="date").hits
    document = hits[0].document if hits else None
    return Appearance(document.id, document.title, document.date, document.url) if document else None


def _namesakes(register: Register, person: RegisteredPerson) -> tuple[Entry, ...]:
    main = (register.by_id(person.id.partition(NAMESAKE_MARK)[0]) if person.only_in else None) or person
    bearers = [Choice(own, own.chosen_name or str(own.name), own.id) for own in (main, *register.namesakes_of(main))]
    surnamed = {
        name: documents
        for name, documents in register.known_names.under(main.name.lookup_keys).items()
        if name.given_words and name.surname_words == main.name.surname_words and name not in main.found.accepted
    }
    chosen = {own.id: own for own in (*bearers, *commonest_people(register, surnamed, MOST_NAMESAKES, False))}
    others = [own for own in chosen.values() if own.id != person.id]
    counts = register.engine.count(Query(), [own.person.clause for own in others]).parts if others else []
    return tuple(Entry(own.id, own.name, count) for own, count in zip(others, counts, strict=True) if count)
