"""Who is mentioned more in one period than in the period before it."""

from datetime import date
from math import sqrt

from msgspec import Struct
from msgspec.structs import replace

from odmiana.engines.query import Filters, Query
from odmiana.errors import InputError
from odmiana.names.name import name_of
from odmiana.people.choosing import Choice, commonest_people
from odmiana.people.register import Register
from odmiana.people.results import Entry, Period

SPELLINGS = 2000
"""How many of each period's commonest spellings are compared."""
SPARE = 5
"""A person's other spellings may change the order, so a few more people are counted than were asked for."""
FEWEST_DOCUMENTS = 2


class Rising(Struct, frozen=True):
    """People with their `documents` in a period, and those `before` it in a period of the same length."""

    people: list[Entry]
    period: Period | None = None
    previous: Period | None = None
    """Both are None if no document has a date."""


def rising(register: Register, days: int, filters: Filters, limit: int | None) -> Rising:
    """The period ends on the filters' last day, or else on that of the newest document up to today."""
    if days < 1:
        raise InputError("the period must be a day or longer")
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be 1 or more; got {limit}")
    if (last := filters.until or _newest_day(register, filters)) is None:
        return Rising([])
    end = last.toordinal()
    if end < 2 * days:
        raise InputError("the period is too long to have another before it")
    now, before = (
        replace(filters, since=date.fromordinal(own - days + 1), until=date.fromordinal(own))
        for own in (end, end - days)
    )
    chosen = _candidates(register, now, before, limit)
    clauses = [choice.person.clause for choice in chosen]
    later, earlier = (register.engine.count(Query(filters=own), clauses) for own in (now, before))
    entries = [
        Entry(choice.id, choice.name, documents, before=had)
        for choice, documents, had in zip(chosen, later.parts, earlier.parts, strict=True)
        if _rise(documents, had) > 0
    ]
    entries.sort(key=lambda entry: (-_rise(entry.documents, entry.before or 0), entry.name))
    return Rising(entries[:limit], _period(now, later.total), _period(before, earlier.total))


def _candidates(register: Register, now: Filters, before: Filters, limit: int | None) -> list[Choice]:
    """Spellings are quick to count, and only those that rose most are resolved to people."""
    later, earlier = register.engine.count_names([Query(filters=now), Query(filters=before)], SPELLINGS)
    rises = {spelling: _rise(documents, earlier.get(spelling, 0)) for spelling, documents in later.items()}
    ranked = sorted((own for own in rises if rises[own] > 0), key=lambda own: (-rises[own], own))
    wanted = 2 * limit + SPARE if limit else len(ranked)
    while True:
        chosen = commonest_people(register, {name_of(own): later[own] for own in ranked[:wanted]}, None, True)
        if wanted >= len(ranked) or len(chosen) >= (limit or 0):
            return chosen
        wanted *= 2


def _rise(documents: int, before: int) -> float:
    """The gain, measured against how much such counts vary by chance. So 0 to 10 comes before 100 to 120."""
    return (documents - before) / sqrt(documents + before) if documents >= FEWEST_DOCUMENTS else 0


def _period(filters: Filters, documents: int) -> Period:
    return Period(filters.since or date.min, filters.until or date.max, documents)


def _newest_day(register: Register, filters: Filters) -> date | None:
    query = Query(filters=replace(filters, until=date.today()))
    hits = register.engine.search(query, offset=0, limit=1, detail="document", order="date").hits
    return next((hit.document.date.date() for hit in hits if hit.document and hit.document.date), None)
