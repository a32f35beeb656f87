"""The term for `person:ID`."""

from dataclasses import replace

from odmiana.engines.query import NOTHING
from odmiana.people.register import Register
from odmiana.plugin.results import Topic
from odmiana.plugin.terms import Term


def of_listed(register: Register, person_id: str) -> Term:
    """An unknown id finds nothing, since the person's documents may have been deleted."""
    person = register.by_id(person_id)
    if person is None:
        return Term(NOTHING, topics=[Topic(f"person:{person_id}", (), True)])
    # The register's own is shared, so the typed text goes on a copy.
    found = replace(person.found, typed=f"person:{person_id}")
    return Term(person.clause, None, person.clause, found, marked=person.sightings.forms if person.sightings else ())
