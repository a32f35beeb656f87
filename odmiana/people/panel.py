"""A summary of the documents that a query matches."""

from collections.abc import Mapping, Sequence
from math import log2

from odmiana.engines.protocol import Engine
from odmiana.engines.query import Query, naming
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import name_of
from odmiana.people.grouping import SpellingGroup, people_among
from odmiana.people.results import Companion, Form, Panel
from odmiana.people.timeline import timeline

SPELLINGS = 50
CANDIDATES, COMPANIONS = 20, 10
"""PMI alone favours people seen once, so it only chooses among the commonest."""


def panel(
    engine: Engine, lexicon: Lexicon, query: Query, person: str, spellings: Sequence[Sequence[str]], total: int
) -> Panel:
    """`spellings` are those of each person in the query, the first of whom is `person`. `total` counts the hits."""
    own = {spelling for group in spellings for spelling in group}
    survey = engine.survey(query, spellings[0] if spellings else [], SPELLINGS + len(own))
    forms = sorted(survey.forms.items(), key=lambda item: (-item[1], item[0]))
    others = _others(survey.names, own, lexicon)
    companions = _by_pmi(engine, query, others, total) if others and total else ()
    return Panel(person, tuple(Form(*form) for form in forms), timeline(survey.days), companions)


def _others(spellings: Mapping[str, int], own: set[str], lexicon: Lexicon) -> list[SpellingGroup]:
    # The query's own people take part in the grouping, which then drops their short and misread names too.
    groups = [group for group in people_among(spellings, lexicon) if own.isdisjoint(group.spellings)]
    own_words = {word for spelling in own for word in name_of(spelling).words}
    return [group for group in groups if len(group.whole_words) > 1 or not group.whole_words <= own_words][:CANDIDATES]


def _by_pmi(engine: Engine, query: Query, groups: list[SpellingGroup], total: int) -> tuple[Companion, ...]:
    clauses = [naming(group.every_spelling()) for group in groups]
    shared = [group.documents for group in groups]
    if any(len(group.spellings) > 1 for group in groups):  # a document with two of them must count once
        shared = engine.count(query, clauses).parts
    overall = engine.count(Query(filters=query.filters), clauses)
    companions = [
        Companion(str(group.name), together, round(log2(together * overall.total / (total * anywhere)), 2))
        for group, together, anywhere in zip(groups, shared, overall.parts, strict=True)
        if together and anywhere  # documents may be deleted between the counts
    ]
    # One shared document is weak evidence, whatever its PMI.
    companions.sort(key=lambda companion: (companion.documents < 2, -companion.pmi, -companion.documents))
    return tuple(companions[:COMPANIONS])
