"""A summary of the documents that a query matches. Each count is the total of the search that it leads to."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import log2
from os.path import commonprefix

from odmiana.engines.query import Clause, Filters, FormClause, Query
from odmiana.names.compare import LONGEST_ENDING
from odmiana.names.name import Name, name_of
from odmiana.people.choosing import Choice, commonest_people
from odmiana.people.found import Found
from odmiana.people.register import Register, is_glued
from odmiana.people.results import Companion, Form, Panel
from odmiana.people.timeline import timeline
from odmiana.text import folded_words

SPELLINGS = 50
CANDIDATES, COMPANIONS = 14, 10
"""PMI alone favours people seen once, so it only chooses among the commonest."""
MOST_FORMS = 60


def panel(
    register: Register, query: Query, persons: Sequence[Found], total: int, in_any_form: Query | None = None
) -> Panel:
    """`persons` are those of the query, and `total` is the number of its hits.

    If the query keeps to one form of the name, `in_any_form` is the query without that, and the forms are its own.
    """
    own = {name for person in persons for name in person.accepted}
    spellings = tuple(name.spelling for name in persons[0].accepted) if persons else ()
    survey = register.engine.survey(query, spellings, SPELLINGS + len(own))
    wider = in_any_form if in_any_form and in_any_form != query else None
    written = register.engine.survey(wider, spellings, 1).forms if wider else survey.forms
    forms = _own_forms(register, persons[0], written) if persons else []
    others = _others(register, survey.names, own, query.filters)
    in_forms = [FormClause(spellings, form) for form in forms]
    with_others = [register.clause_for_counting(other.person) for other in others]
    if wider:
        counts = [*_counts(register, wider, in_forms), *_counts(register, query, with_others)]
    else:
        counts = _counts(register, query, [*in_forms, *with_others])
    counted = sorted(map(Form, forms, counts), key=lambda form: (-form.documents, form.text))
    companions = _by_pmi(register, query.filters, others, counts[len(forms) :], total) if others and total else ()
    return Panel(str(persons[0].name) if persons else "", tuple(counted), timeline(survey.days), companions)


def _counts(register: Register, query: Query, clauses: Sequence[Clause]) -> list[int]:
    return register.engine.count(query, clauses).parts if clauses else []


def _own_forms(register: Register, person: Found, forms: Mapping[str, int]) -> list[str]:
    """The commonest forms, without those that have a word of somebody or something else."""
    registered = register.by_id(person.id) if person.id else None
    glued = (
        {n for m in registered.members if is_glued(m, registered.name) for n in m.group.documents}
        if registered
        else set()
    )
    words = {word for name in person.accepted if name not in glued for word in folded_words(str(name)).split()}

    @cache
    def is_own(word: str) -> bool:
        return len(word) < LONGEST_ENDING or any(
            len(commonprefix([word, own])) >= max(2, len(own) - LONGEST_ENDING) for own in words
        )

    commonest = sorted(forms, key=lambda form: (-forms[form], form))
    return [form for form in commonest if person.name.is_taxon or all(map(is_own, folded_words(form).split()))][
        :MOST_FORMS
    ]


def _others(register: Register, spellings: Mapping[str, int], own: set[Name], filters: Filters) -> list[Choice]:
    own_words = {word for name in own for word in name.words}
    names = {name_of(spelling): documents for spelling, documents in spellings.items()}
    others = {name: documents for name, documents in names.items() if name not in own and not name.words <= own_words}
    chosen = commonest_people(register, others, CANDIDATES, filters != Filters())
    return [choice for choice in chosen if choice.person.name not in own]


def _by_pmi(
    register: Register, filters: Filters, others: Sequence[Choice], shared: Sequence[int], total: int
) -> tuple[Companion, ...]:
    overall = register.count_documents([other.person for other in others], filters)
    companions = [
        Companion(other.id, other.name, together, round(log2(together * overall.total / (total * anywhere)), 2))
        for other, together, anywhere in zip(others, shared, overall.parts, strict=True)
        if together and anywhere  # Documents may be deleted between the counts.
    ]
    # One shared document is weak evidence, whatever its PMI.
    companions.sort(key=lambda companion: (companion.documents < 2, -companion.pmi, -companion.documents))
    return tuple(companions[:COMPANIONS])
