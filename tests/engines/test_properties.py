"""Every engine against a naive model of the protocol."""

from collections import Counter
from contextlib import closing
from datetime import UTC, date, datetime, timedelta, timezone
from itertools import combinations

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from odmiana.engines import open_engine
from odmiana.engines.protocol import Record
from odmiana.engines.query import (
    MAX_PROMINENCE,
    AllOf,
    AnyOf,
    Filters,
    IdClause,
    Marking,
    NameClause,
    Query,
    Scored,
    SequenceClause,
    WordClause,
)
from odmiana.model import Document
from tests.engines.records import JAN, JANINA, NOWAK, found, keys_of, record, store

NAMES = [JAN, JANINA, NOWAK, "Kowal|||", 'O"Neil.*|[a\\', "Żółć 😀|Ян", "(a|b)+|@#&<1-2>~"]
KEYS = sorted({key for name in NAMES for key in keys_of(name)} | {"", "kow", "~j", ".*", "żółć ", "absent"})
DATES = [
    None,
    datetime(1950, 1, 1),
    datetime(2020, 1, 1, 23),
    datetime(2020, 1, 1, 23, 0, 0, 1),
    datetime(2020, 1, 2, tzinfo=timezone(timedelta(hours=1))),
]


def some(items, least, most):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


ids = st.sampled_from(["a", "b", "B", "c", "10", "9", "ż", "\uffee", "😀"])
names = st.sampled_from(NAMES)
words = st.sampled_from(["sejm", "sejmu", "łódź", "и"])
tags = st.lists(st.sampled_from(["t=a", "t=A", "u=a b"]), max_size=2).map(tuple)
days = st.sampled_from([None, None, None, date(1950, 1, 1), date(2020, 1, 1), date(2020, 1, 2)])
records = st.builds(
    record,
    ids,
    st.lists(words, max_size=6).map(" ".join),
    st.dictionaries(names, st.integers(1, MAX_PROMINENCE), max_size=5),
    tags=tags,
    date=st.sampled_from(DATES),
)
filters = st.just(Filters()) | st.builds(Filters, days, days, st.lists(tags, max_size=2).map(tuple))
name_clauses = st.builds(
    NameClause,
    st.dictionaries(names, st.sampled_from([1.0, 0.9, 0.6, 0.45, 0.0]), min_size=1),
    st.dictionaries(names, st.lists(ids, max_size=5), max_size=2),
)
phrases = st.lists(words, min_size=1, max_size=2).map(" ".join)
word_clauses = st.builds(WordClause, st.lists(phrases, min_size=1, max_size=3).map(tuple))
leaves = st.one_of(
    name_clauses,
    word_clauses,
    st.builds(IdClause, st.lists(ids, max_size=4)),
    st.builds(SequenceClause, some(some(words, 1, 2), 2, 3), st.integers(0, 2)),
)
clauses = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(Scored, inner, st.sampled_from([0.0, 0.5, 2.0])),
        st.builds(AnyOf, some(inner, 0, 3)),
        st.builds(AllOf, some(inner, 0, 2), some(inner, 0, 1), some(inner, 0, 1)),
    ),
    max_leaves=5,
)
markings = st.builds(Marking, clauses, st.sampled_from([0.0, 1000.0]), st.sampled_from([None, None, True, False]))
queries = st.builds(Query, clauses, filters, st.none() | markings)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(), values, max_size=3),
    max_leaves=8,
)
documents = st.builds(
    Document,
    st.text(st.characters(codec="utf-8", exclude_characters="\0")),
    *[st.text()] * 4,
    st.none() | st.datetimes(timezones=st.sampled_from([None, UTC, timezone(timedelta(minutes=-210))])),
    st.dictionaries(st.text(), json_values, max_size=4),
)
# Each example costs a server several refreshes, so it checks many queries at once.
# Shrinking one takes minutes there.
fewer_examples = settings(max_examples=settings().max_examples // 2, phases=[Phase.generate])


def is_within(stored: Record, filters: Filters) -> bool:
    when = stored.document.date
    if filters.since and not (when and when.date() >= filters.since):
        return False
    if filters.until and not (when and when.date() <= filters.until):
        return False
    return all(set(group) & set(stored.tags) for group in filters.tags)


def score_of(stored: Record, clause) -> float | None:
    """The score without BM25, or None where the clause does not match."""
    match clause:
        case NameClause(weights, only_in):
            own = [n for n in stored.names if stored.document.id in only_in.get(n.name, [stored.document.id])]
            return max(
                (weights[n.name] * (MAX_PROMINENCE + n.prominence) for n in own if n.name in weights), default=None
            )
        case WordClause(phrases):
            is_match = any(f" {phrase} " in f" {stored.words} " for phrase in phrases)
        case IdClause(wanted):
            is_match = stored.document.id in wanted
        case SequenceClause(steps, gaps):
            text = stored.words.split()
            is_match = any(
                places[-1] - places[0] < len(steps) + gaps
                and all(text[at] in s for at, s in zip(places, steps, strict=True))
                for places in combinations(range(len(text)), len(steps))
            )
        case Scored(inner, score):
            return None if score_of(stored, inner) is None else score
        case AnyOf(choices):
            return max((score for own in choices if (score := score_of(stored, own)) is not None), default=None)
        case AllOf(required, without, bonuses):
            scores = [score_of(stored, own) for own in required]
            if None in scores or any(score_of(stored, own) is not None for own in without):
                return None
            return sum(scores) + sum(score_of(stored, own) or 0 for own in bonuses)
    return 0.0 if is_match else None


def newest_first(stored: Record):
    when = stored.document.date or datetime(1900, 1, 1)
    return -when.replace(tzinfo=when.tzinfo or UTC).timestamp(), stored.document.id


@pytest.fixture(scope="module")
def engine(module_target):
    with closing(open_engine(module_target)) as engine:
        engine.create()
        yield engine


def replay(engine, changes) -> dict[str, Record]:
    engine.delete(found(engine))
    model = {}
    for written, deleted in changes:
        store(engine, *written)
        model |= {stored.document.id: stored for stored in written}
        assert engine.delete(deleted) == [gone for gone in deleted if model.pop(gone, None)]
    engine.refresh()
    return model


histories = st.lists(
    st.tuples(st.lists(records, min_size=5, max_size=10), st.lists(ids, max_size=2)), min_size=1, max_size=2
)


@fewer_examples
@given(histories, st.lists(st.tuples(queries, st.integers(0, 3), st.integers(0, 4)), min_size=6, max_size=6))
def test_searches_agree_with_the_model(engine, changes, searches):
    model = replay(engine, changes)
    for query, offset, limit in searches:
        visible = {key: stored for key, stored in model.items() if is_within(stored, query.filters)}
        matching = {key: s for key, stored in visible.items() if (s := score_of(stored, query.clause)) is not None}
        marking = query.marking or Marking(AnyOf(()))
        marked = {key for key in matching if score_of(model[key], marking.clause) is not None}
        expected = {
            key: score + marking.bonus * (key in marked)
            for key, score in matching.items()
            if marking.keep in (None, key in marked)
        }
        by_date = sorted(expected, key=lambda key: newest_first(model[key]))
        assert found(engine, query, order="date") == by_date

        hits = engine.search(query, offset=0, limit=None, detail="id").hits
        scores = {hit.id: hit.score for hit in hits}
        assert [hit.id for hit in hits] == sorted(by_date, key=lambda key: -scores[key])
        assert {hit.id for hit in hits if hit.is_marked} == marked & expected.keys()
        if "WordClause" in repr(query.clause):
            assert all(scores[key] > expected[key] - 1e-2 for key in expected)
        else:
            assert scores == pytest.approx(expected, abs=1e-2)

        page = engine.search(query, offset=offset, limit=limit, detail="id")
        assert (page.total, page.hits) == (len(expected), hits[offset : offset + limit])
        assert (page.marked, page.unmarked) == (len(marked), len(matching) - len(marked))

        counts = Counter(indexed.name for key in expected for indexed in model[key].names)
        commonest = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit]
        assert list(engine.count_names([Query(), query], limit)[1].items()) == commonest


@fewer_examples
@given(histories, st.lists(st.tuples(st.lists(st.sampled_from(KEYS)), filters, st.booleans()), min_size=6))
def test_name_lookups_agree_with_the_model(engine, changes, lookups):
    model = replay(engine, changes)
    for keys, within, prefix in lookups:
        assert engine.names(keys, within, prefix=prefix) == Counter(
            indexed.name
            for stored in model.values()
            for indexed in stored.names
            if is_within(stored, within)
            and any(key.startswith(tuple(keys)) if prefix else key in keys for key in indexed.keys)
        )


@fewer_examples
@given(st.lists(documents, min_size=5, unique_by=lambda document: document.id))
def test_documents_round_trip(engine, written):
    replay(engine, [([Record(document, "pl", "") for document in written], [])])
    assert {document.id: document for document in engine.scan()} == {d.id: d for d in written}
