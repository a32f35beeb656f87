"""Queries in the servers' query language."""

from collections import defaultdict

from odmiana.engines.common import bounded_term, bounded_words, has_empty_clause, ids_by_bonus, name_score
from odmiana.engines.protocol import MAX_PROMINENCE, Filters, NameClause, Order, Query, WordClause
from odmiana.engines.server.connection import Json
from odmiana.engines.server.documents import SEPARATOR, ranked_name

# A server allows 1,024 clauses or more in a query. Words may take this many, and the rest is left to names.
WORD_CLAUSES = 600

_NEWEST_FIRST = [{"odmiana.instant": "desc"}, {"id": "asc"}]
SORTS: dict[Order, list[Json]] = {"score": [{"_score": "desc"}, *_NEWEST_FIRST], "date": [*_NEWEST_FIRST]}


def to_query(query: Query) -> Json:
    if has_empty_clause(query):
        return {"match_none": {}}
    must = [name_query(clause) for clause in query.names]
    spare = WORD_CLAUSES
    for clause in query.words:
        fits = len(clause.phrases) <= spare
        spare -= len(clause.phrases) if fits else 0
        must.append(_word_query(clause, score_each_word=fits))
    # With no clause at all, a bool query would score 1.
    conditions = to_filters(query.filters) or [{"match_all": {}}]
    conditions += [
        {"terms": {"odmiana.forms": [f"{name}{SEPARATOR}{clause.form}" for name in clause.weights]}}
        for clause in query.names
        if clause.form
    ]
    bonuses = [
        {"constant_score": {"filter": {"terms": {"id": ids}}, "boost": bonus}}
        for bonus, ids in ids_by_bonus(query).items()
        if must
    ]
    return {"bool": {"must": must, "filter": conditions, "should": bonuses}}


def to_filters(filters: Filters) -> list[Json]:
    conditions: list[Json] = [
        {"terms": {"odmiana.tags": [bounded_term(tag) for tag in group]}} for group in filters.tags
    ]
    bounds = {"gte": filters.since, "lte": filters.until}
    if days := {bound: day.toordinal() for bound, day in bounds.items() if day}:
        conditions.append({"range": {"odmiana.day": days}})
    return conditions


def name_query(clause: NameClause, id_field: str = "id") -> Json:
    """One constant-score clause for each possible score, however many names there are."""
    # By the ids that the names are kept to, if any, and then by score.
    terms: dict[frozenset[str] | None, dict[float, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, weight in clause.weights.items():
        by_score = terms[frozenset(clause.only_in[name]) if name in clause.only_in else None]
        for prominence in range(1, MAX_PROMINENCE + 1):
            by_score[name_score(weight, prominence)].append(ranked_name(name, prominence))
    choices = []
    for ids, by_score in terms.items():
        best = _best_of(
            [
                {"constant_score": {"filter": {"terms": {"odmiana.ranked_names": ranked}}, "boost": score}}
                for score, ranked in by_score.items()
            ]
        )
        choices.append(best if ids is None else {"bool": {"must": best, "filter": {"terms": {id_field: list(ids)}}}})
    return _best_of(choices)


def _word_query(clause: WordClause, *, score_each_word: bool) -> Json:
    """The best form scores, so that a document gains nothing from using several forms of one word."""
    phrases = [bounded_words(phrase) for phrase in dict.fromkeys(clause.phrases) if phrase]
    choices: list[Json] = [{"match_phrase": {"odmiana.words": phrase}} for phrase in phrases if " " in phrase]
    words = [phrase for phrase in phrases if " " not in phrase]
    if score_each_word:
        choices += [{"term": {"odmiana.words": word}} for word in words]
    else:
        choices.append({"terms": {"odmiana.words": words}})
    return _best_of(choices)


def _best_of(queries: list[Json]) -> Json:
    return {"dis_max": {"queries": queries}}
