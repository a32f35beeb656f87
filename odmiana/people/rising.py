"""Who is mentioned more in one period than in the period before it."""

from datetime import date
from math import sqrt

from msgspec import Struct
from msgspec.structs import replace

from odmiana.engines.query import Filters, Query
from odmiana.errors import InputError
from odmiana.people.listing import people
from odmiana.people.register import Register
from odmiana.people.results import Entry, Period

CANDIDATES = 60
"""How many of the period's commonest people are compared, on top of the number that is asked for."""
FEWEST_DOCUMENTS = 2


class Rising(Struct, frozen=True):
    """People with their `documents` in a period, and those `before` it in a period of the same length."""

    people: list[Entry]
    period: Period | None = None
    previous: Period | None = None
    """Both are None if no document has a date."""


def rising(register: Register, days: int, prefix: str, filters: Filters, limit: int | None) -> Rising:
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
    listed = people(register, prefix, now, limit=limit and limit + CANDIDATES, brief=True)
    found = [
        (own, person) for own in listed if own.documents >= FEWEST_DOCUMENTS and (person := register.by_id(own.id))
    ]
    earlier = register.engine.count(Query(filters=before), [person.clause for _, person in found])
    compared = [replace(entry, before=count) for (entry, _), count in zip(found, earlier.parts, strict=True)]
    risen = sorted((entry for entry in compared if _rise(entry) > 0), key=lambda entry: (-_rise(entry), entry.name))
    total = register.engine.count(Query(filters=now), []).total
    return Rising(risen[:limit], _period(now, total), _period(before, earlier.total))


def _rise(entry: Entry) -> float:
    """The gain, measured against how much such counts vary by chance. So 0 to 10 comes before 100 to 120."""
    before = entry.before or 0
    return (entry.documents - before) / sqrt(entry.documents + before)


def _period(filters: Filters, documents: int) -> Period:
    return Period(filters.since or date.min, filters.until or date.max, documents)


def _newest_day(register: Register, filters: Filters) -> date | None:
    query = Query(filters=replace(filters, until=date.today()))
    hits = register.engine.search(query, offset=0, limit=1, detail="document", order="date").hits
    return next((hit.document.date.date() for hit in hits if hit.document and hit.document.date), None)
