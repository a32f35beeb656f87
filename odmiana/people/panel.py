"""A summary of the documents that a query matches."""

from collections.abc import Mapping
from math import log2

from odmiana.engines.protocol import Engine, Query
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import name_of
from odmiana.people.grouping import SpellingGroup, people_among
from odmiana.people.results import Companion, Form, Panel
from odmiana.people.timeline import timeline

SPELLINGS = 50
CANDIDATES, COMPANIONS = 20, 10
"""PMI alone favours people seen once, so it only chooses among the commonest."""


def panel(engine: Engine, lexicon: Lexicon, query: Query, person: str, total: int) -> Panel:
    """`person` is the one that the query's first clause stands for, and `total` the number of hits."""
    own = {spelling for clause in query.names for spelling in clause.weights}
    survey = engine.survey(query, list(query.names[0].weights) if query.names else [], SPELLINGS + len(own))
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
    spellings = [group.every_spelling() for group in groups]
    shared = [group.documents for group in groups]
    if any(len(group.spellings) > 1 for group in groups):  # a document with two of them must count once
        _, shared = engine.count_groups(query, spellings)
    everything, overall = engine.count_groups(Query(filters=query.filters), spellings)
    companions = [
        Companion(str(group.name), together, round(log2(together * everything / (total * anywhere)), 2))
        for group, together, anywhere in zip(groups, shared, overall, strict=True)
        if together and anywhere  # documents may be deleted between the counts
    ]
    # One shared document is weak evidence, whatever its PMI.
    companions.sort(key=lambda companion: (companion.documents < 2, -companion.pmi, -companion.documents))
    return tuple(companions[:COMPANIONS])
