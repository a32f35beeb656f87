"""The people in an index, commonest first."""

from odmiana.engines.protocol import Engine
from odmiana.engines.query import Filters, Query, naming
from odmiana.errors import InputError
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import completion_key
from odmiana.people.grouping import SpellingGroup, people_among
from odmiana.people.panel import panel
from odmiana.people.results import Entry
from odmiana.text import LONGEST_QUERY, folded_words

LONGEST_PREFIX = 100
SPELLINGS_EACH, SPARE = 3, 20
"""How many spellings are fetched at first: for each person wanted, and on top of that."""


def people(
    engine: Engine, lexicon: Lexicon, prefix: str, filters: Filters, *, limit: int | None, brief: bool
) -> list[Entry]:
    if limit is not None and limit < 1:
        raise InputError(f"the limit must be 1 or more; got {limit}")
    if len(prefix) > LONGEST_QUERY or len(words := folded_words(prefix)) >= LONGEST_PREFIX:
        raise InputError(f"that is too long for a name: it must have fewer than {LONGEST_PREFIX} characters")
    if prefix.strip() and not words:
        return []
    groups = _commonest(engine, lexicon, completion_key(words), filters, limit)
    counted = sorted(zip(groups, _documents(engine, groups, filters, limit), strict=True), key=_rank)[:limit]
    return [
        Entry(str(group.name), documents) if brief else _in_full(engine, lexicon, group, documents, filters)
        for group, documents in counted
        if documents
    ]


def _commonest(engine: Engine, lexicon: Lexicon, key: str, filters: Filters, limit: int | None) -> list[SpellingGroup]:
    if limit is None:
        return people_among(engine.names([key], filters, prefix=True), lexicon)
    wanted = SPELLINGS_EACH * limit + SPARE
    while True:
        spellings = engine.commonest_under(key, filters, wanted)
        groups = people_among(spellings, lexicon)
        if len(groups) >= limit or len(spellings) < wanted:
            # Exact counts may change the order near the end.
            return groups[: limit + SPELLINGS_EACH]
        wanted *= 4


def _documents(engine: Engine, groups: list[SpellingGroup], filters: Filters, limit: int | None) -> list[int]:
    """A document with two spellings of one person counts once. A whole list has every spelling already."""
    unsure = {at: group for at, group in enumerate(groups) if limit is not None or len(group.spellings) > 1}
    clauses = [naming(group.every_spelling()) for group in unsure.values()]
    exact = dict(zip(unsure, engine.count(Query(filters=filters), clauses).parts if unsure else (), strict=True))
    return [exact.get(at, group.documents) for at, group in enumerate(groups)]


def _rank(counted: tuple[SpellingGroup, int]) -> tuple[int, str]:
    return -counted[1], str(counted[0].name)


def _in_full(engine: Engine, lexicon: Lexicon, group: SpellingGroup, documents: int, filters: Filters) -> Entry:
    query = Query(naming(group.every_spelling()), filters)
    summary = panel(engine, lexicon, query, str(group.name), [group.every_spelling()], documents)
    return Entry(str(group.name), documents, summary.forms, summary.companions)
