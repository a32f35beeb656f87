"""Giving a name in a query all the spellings that the archive's vote gives its person."""

from collections.abc import Sequence

from odmiana.names.likeness import LONGER, Relation
from odmiana.names.name import Name
from odmiana.names.shape import ROMAN_NUMERAL
from odmiana.people.corrections import slug
from odmiana.people.found import Resolution
from odmiana.people.grouping import Wording, is_full
from odmiana.people.known_names import KnownNames
from odmiana.people.voting import Member, Vote


def person_id(name: Name) -> str:
    """The id that leads to whoever has this spelling. A person's own id is that of their main name.

    >>> person_id(Name("Lech", "Wałęsa"))
    'lech-walesa'
    """
    return slug(str(name))


def join(person: Resolution, vote: Vote, known_names: KnownNames) -> None:
    """Add the person's other spellings, and take away a relative's that merely look like a fuller or shorter form."""
    for alias in person.aliases:
        join(alias, vote, known_names)
    if len(person.name.words) < 2:
        return
    wanted = Wording.of(person.name).suffix
    if wanted and not ROMAN_NUMERAL.fullmatch(wanted.upper()):  # With a Jr., only the vote can add the plain name.
        person.accepted = {name: alike for name, alike in person.accepted.items() if name.suffix}
    full = [name for name in person.accepted if name.is_person and is_full(name)]
    if not full:
        return
    closest = max(full, key=lambda name: (person.accepted[name], person.documents[name], name.spelling))
    if person.accepted[closest].relation in (Relation.INITIAL, Relation.SECOND_GIVEN):
        return
    members = vote.members(closest)
    if not members or (closest.is_doubtful and person.name.gender not in ("", members[0].group.name.gender)):
        return  # Typed as a woman's, the name is not the man's for whom it may have been misread.
    person.id = person_id(members[0].group.name)
    # The resolver has applied the aliases, and one alias's aliases must not follow.
    branch = next(member.alias for member in members if member.group.wording == Wording.of(closest))
    members = [member for member in members if member.alias == branch]
    own = {name for member in members for name in member.group.documents}
    for name in full:
        is_relative = name.suffix != closest.suffix or ("-" in name.surname) != ("-" in closest.surname)
        if is_relative and name not in own and person.accepted[closest].relation is Relation.SAME:
            del person.accepted[name]
    add_members(person, members, known_names)


def add_members(person: Resolution, members: Sequence[Member], known_names: KnownNames) -> None:
    """A member with another surname becomes an alias, so that this surname alone is contested for the person too."""
    others = [
        m
        for m in members
        if m.likeness.relation is not Relation.LONGER
        and m.group.name.surname_words[-1:] != person.name.surname_words[-1:]
    ]
    known_names.under(key for member in others for key in member.group.name.lookup_keys)
    for member in members:
        group, likeness = member.group, member.likeness
        if all(name in person.accepted for name in group.documents):
            continue
        accepted = dict.fromkeys(
            group.documents, min(likeness, LONGER) if group.wording != Wording.of(person.name) else likeness
        )
        if any(member is other for other in others):
            documents = known_names.under(group.name.lookup_keys) | dict(group.documents)
            alias = Resolution(
                str(group.name), group.name, accepted, documents, parse=person.parse, relation=Relation.SPELT
            )
            person.aliases.append(alias)
        else:
            person.accepted = accepted | person.accepted
            person.documents = person.documents | dict(group.documents)
