"""From the spellings in some documents to the people that a reader would list."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from odmiana.names.name import Name
from odmiana.people.fragments import is_short_for_another, is_two_people
from odmiana.people.grouping import groups_of
from odmiana.people.joining import person_id
from odmiana.people.register import Register, RegisteredPerson, is_glued

AT_ONCE = 200


class Choice(NamedTuple):
    """A person, with the name and the id to show for them."""

    person: RegisteredPerson
    name: str
    id: str


def commonest_people(
    register: Register, spellings: Mapping[Name, int], limit: int | None, is_filtered: bool
) -> list[Choice]:
    """The people whom these spellings stand for, without firms and without other people's names cut short.

    With filters, a person goes by a spelling that is among these, since a hidden document gives no name away.
    """
    groups = groups_of(spellings)
    register.known_names.under(key for group in islice(groups.values(), limit) for key in group.name.lookup_keys)
    names = (
        group.name
        for group in groups.values()
        if not (is_short_for_another(group, register) or is_two_people(group, register))
    )
    chosen: dict[str, Choice] = {}
    while (limit is None or len(chosen) < limit) and (
        batch := list(islice(names, limit - len(chosen) if limit else AT_ONCE))
    ):
        for person in register.people(batch):
            present = [member for member in person.members if member.group.wording in groups]
            # Donald Tusk Fot is no reason to offer Donald Tusk for "fot".
            is_meant = is_filtered or not all(is_glued(member, person.name) for member in present)
            if person.is_a_person and is_meant:
                shown = groups[present[0].group.wording].name if is_filtered and present else person.name
                chosen.setdefault(person.id, Choice(person, str(shown), person_id(shown)))
                for own in (person, *register.namesakes_of(person)):
                    if own.chosen_name:
                        chosen[own.id] = Choice(own, own.chosen_name, own.id)
    return list(chosen.values())
