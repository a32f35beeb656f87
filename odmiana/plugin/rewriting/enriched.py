"""A text query on documents that have our name fields."""

from odmiana.engines.protocol import NameClause
from odmiana.engines.server.connection import Json
from odmiana.engines.server.enriched import Enrichment
from odmiana.engines.server.queries import name_query
from odmiana.people.found import Resolution
from odmiana.plugin.rewriting.expansion import Breadth, Named, in_text, with_other_words
from odmiana.plugin.rewriting.forms import Forms
from odmiana.plugin.rewriting.leaves import Leaf, reads
from odmiana.plugin.rewriting.tree import best_of


def applies(leaf: Leaf, enrichment: Enrichment) -> bool:
    """A phrase needs the words themselves, and brings no wrong people."""
    return not leaf.is_phrase and any(reads(field, own) for field in leaf.field_names for own in enrichment.fields)


def by_names(leaf: Leaf, named: Named, enrichment: Enrichment, breadth: Breadth) -> Json:
    """With a sure full name the original is dropped, and its wrong people with it."""
    persons = [
        _person(leaf, person, forms, enrichment, breadth)
        for person, forms in zip(named.persons, named.forms, strict=True)
    ]
    query = with_other_words(leaf, named, persons)
    is_sure = any(len(person.name.words) > 1 and not person.corrected for person in named.persons)
    return {"bool": {"must": query if is_sure else best_of([leaf.unnamed(), query]), "filter": enrichment.documents}}


def _person(leaf: Leaf, person: Resolution, forms: Forms, enrichment: Enrichment, breadth: Breadth) -> Json:
    if not (person.accepted or person.is_known):
        # The words themselves find a person whom extraction missed everywhere.
        return in_text(leaf, forms, breadth, surname_alone=False)
    weights = {name.spelling: alike.score for name, alike in person.accepted.items()}
    only_in = {name.spelling: list(ids) for name, ids in person.only_in.items()}
    names = name_query(NameClause(weights, only_in), "_id") if weights else best_of([])
    if not all(any(reads(field, own) for field in leaf.field_names) for own in enrichment.fields):
        # The names come from more fields than the leaf searches, so its own text must have the person too.
        names = {"bool": {"must": in_text(leaf, forms, breadth, surname_alone=True), "filter": names}}
    others = [
        field
        for field in leaf.fields or ["*"]
        if "*" in field or not any(reads(field, own) for own in enrichment.fields)
    ]
    if not others:
        return names
    return best_of([names, in_text(leaf.on_fields(others if leaf.fields else ()), forms, breadth, surname_alone=False)])
