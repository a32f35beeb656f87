"""A search's answer with what editors have decided: people's names and ids, and whose documents are whose."""

from msgspec.structs import replace

from odmiana.namesakes.evidence import Group, Namesakes
from odmiana.people.corrections import slug
from odmiana.people.decisions import NAMESAKE_MARK, Decisions
from odmiana.plugin.forgetting import with_surname_in
from odmiana.plugin.planning import Plan
from odmiana.plugin.results import Person, Results


def with_decided_persons(results: Results, decisions: Decisions) -> Results:
    """Show each of the query's persons under the name that editors chose, and with their imported ids."""
    if decisions.is_empty:
        return results
    persons = tuple(_decided(person, decisions) for person in results.persons)
    panel = results.panel and persons and replace(results.panel, person=persons[0].name)
    return replace(results, persons=persons, panel=panel or results.panel)


def _decided(person: Person, decisions: Decisions) -> Person:
    if not person.matches or NAMESAKE_MARK in person.id:
        return person
    known_as = person.id or person.name
    if name := decisions.chosen_name(known_as):
        person = replace(person, name=name, id=slug(name))
    return replace(person, imported_ids=decisions.imported_ids(known_as))


def with_decided_groups(found: Namesakes, plan: Plan, decisions: Decisions) -> Namesakes:
    """Give each namesake who was split off a group of their own, and describe no group by a forgotten name."""
    person = next((term.person for term in plan.terms if term.person), None)
    if decisions.is_empty or person is None:
        return found
    namesakes = decisions.namesakes(person.id.partition(NAMESAKE_MARK)[0] or person.name)
    given = {document for namesake in namesakes for document in namesake.documents}
    hits = {document for group in found.groups for document in group.ids}
    groups = []
    for group in found.groups:
        ids = tuple(own for own in group.ids if own not in given)
        terms = tuple(term for term in group.terms if not with_surname_in([term], decisions))
        label = ", ".join(part for part in group.label.split(", ") if part in terms or part not in group.terms)
        groups.append(replace(group, label=label, terms=terms, ids=ids, size=len(ids)))
    for namesake in namesakes:
        ids = tuple(own for own in namesake.documents if own in hits)
        groups.append(Group(label=namesake.label, size=len(ids), terms=(), people=(), ids=ids))
    return replace(found, groups=tuple(group for group in groups if group.ids))
