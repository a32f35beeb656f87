"""Queries in the servers' query language."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from odmiana.engines.common import bounded_term, bounded_words, name_score
from odmiana.engines.protocol import Order
from odmiana.engines.query import (
    MAX_PROMINENCE,
    AllOf,
    AnyOf,
    Clause,
    Filters,
    FormClause,
    IdClause,
    NameClause,
    Query,
    Scored,
    SequenceClause,
    WordClause,
    kept_clause,
)
from odmiana.engines.server.connection import Json
from odmiana.engines.server.documents import MARKED, SEPARATOR, ranked_name

SCORING_CLAUSES = 400
"""A server allows 1,024 clauses or more in a query. Past this many, we stop spending them on ranking alone."""
SCORING_AND_SEQUENCES = 800
"""Each form in a required sequence is a clause too, so ranking gets no more than they leave of this many."""

_WORDS = "odmiana.words"
_NEWEST_FIRST = [{"odmiana.instant": "desc"}, {"id": "asc"}]
SORTS: dict[Order, list[Json]] = {"score": [{"_score": "desc"}, *_NEWEST_FIRST], "date": [*_NEWEST_FIRST]}


class Translator:
    """Translates queries for our own index. A subclass says where another index keeps its words and ids."""

    id_field = "id"

    def query(self, query: Query) -> Json:
        """The query's documents, for counting. They have no scores."""
        return {"bool": {"filter": [self.filter(kept_clause(query)), *self.filters(query.filters)]}}

    def search(self, query: Query) -> Json:
        """The parts of a search's body that find, score, mark and count the hits."""
        found = {"must": _Scoring(self, query.clause).of(query.clause), "filter": self.filters(query.filters)}
        if query.marking is None:
            return {"query": {"bool": found}}
        is_marked = self.filter(query.marking.clause)
        mark = {"constant_score": {"filter": is_marked, "boost": query.marking.bonus, "_name": MARKED}}
        body = {
            "query": {"bool": found | {"should": mark}},
            "aggs": {MARKED: {"filters": {"filters": [is_marked], "other_bucket": True}}},
        }
        # A post_filter narrows the hits after both kinds have been counted.
        kept = {"bool": {"filter" if query.marking.keep else "must_not": is_marked}}
        return body if query.marking.keep is None else body | {"post_filter": kept}

    def filter(self, clause: Clause) -> Json:
        """The clause with no regard to scores, in as few of the server's clauses as it takes."""
        match clause:
            case NameClause(weights, only_in):
                restricted = [
                    {"bool": {"filter": [_any_name([name]), self.filter(IdClause(ids))]}}
                    for name, ids in only_in.items()
                    if name in weights
                ]
                return either([_any_name(name for name in weights if name not in only_in), *restricted])
            case FormClause():
                return self.form(clause)
            case WordClause():
                return self.words(clause)
            case SequenceClause():
                return self.sequence(clause)
            case IdClause(ids):
                return {"terms": {self.id_field: list(ids)}}
            case Scored():
                return self.filter(clause.clause)
            case AnyOf(clauses):
                return either(list(map(self.filter, clauses)))
            case AllOf(clauses, without):
                return {"bool": {"filter": list(map(self.filter, clauses)), "must_not": self.excluded(without)}}

    def excluded(self, clauses: Sequence[Clause]) -> list[Json]:
        return list(map(self.filter, clauses))

    def filters(self, filters: Filters) -> list[Json]:
        return to_filters(filters)

    def form(self, clause: FormClause) -> Json:
        return {"terms": {"odmiana.forms": [f"{name}{SEPARATOR}{clause.form}" for name in clause.names]}}

    def words(self, clause: WordClause) -> Json:
        words, phrases = _words_and_phrases(clause)
        return either([{"terms": {_WORDS: words}}] * bool(words) + phrases)

    def scored_words(self, clause: WordClause) -> Json:
        """The best form scores, so that a document gains nothing from using several forms of one word."""
        words, choices = _words_and_phrases(clause)
        return best_of(choices + [{"term": {_WORDS: word}} for word in words])

    def sequence(self, clause: SequenceClause) -> Json:
        """An `intervals` query would not do: OpenSearch multiplies out its choices, and refuses three adjectives."""
        if not all(clause.words):
            return either([])
        steps = [
            {"span_or": {"clauses": [{"span_term": {_WORDS: bounded_term(form)}} for form in forms]}}
            for forms in clause.words
        ]
        return {"span_near": {"clauses": steps, "in_order": True, "slop": clause.gaps}}

    def cost(self, clause: Clause) -> int:
        """About how many of the server's clauses it takes to score by a clause."""
        return len(clause.phrases) if isinstance(clause, WordClause) else max(1, _forms_in_sequences(clause))


def _forms_in_sequences(clause: Clause) -> int:
    """Those of bonuses are not counted, since a bonus can be left out."""
    match clause:
        case SequenceClause(words):
            return sum(map(len, words))
        case Scored():
            return _forms_in_sequences(clause.clause)
        case AnyOf(clauses):
            return sum(map(_forms_in_sequences, clauses))
        case AllOf(clauses, without):
            return sum(map(_forms_in_sequences, (*clauses, *without)))
    return 0


def to_filters(filters: Filters) -> list[Json]:
    conditions: list[Json] = [
        {"terms": {"odmiana.tags": [bounded_term(tag) for tag in group]}} for group in filters.tags
    ]
    bounds = {"gte": filters.since, "lte": filters.until}
    if days := {bound: day.toordinal() for bound, day in bounds.items() if day}:
        conditions.append({"range": {"odmiana.day": days}})
    return conditions


class _Scoring:
    """Translates one query with its scores, and keeps count of the clauses that it spends on them."""

    def __init__(self, translator: Translator, whole: Clause) -> None:
        self._translator = translator
        self._spare = min(SCORING_CLAUSES, SCORING_AND_SEQUENCES - _forms_in_sequences(whole))

    def of(self, clause: Clause) -> Json:
        match clause:
            case NameClause(weights) if weights and self._spend(MAX_PROMINENCE * len(set(weights.values()))):
                return name_query(clause, self._translator.id_field)
            case NameClause(weights):
                return self._constant(clause, name_score(max(weights.values(), default=0), 1))
            case WordClause(phrases) if any(phrases) and self._spend(self._translator.cost(clause)):
                return self._translator.scored_words(clause)
            case AnyOf(clauses) if clauses:
                return best_of(list(map(self.of, clauses)))
            case AllOf(clauses, without, bonuses):
                # With nothing required, a bool query would require a bonus, or else score 1.
                must = list(map(self.of, clauses)) or [self._constant(AllOf(), 0.0)]
                should = [self.of(bonus) for bonus in bonuses if self._spend(self._translator.cost(bonus))]
                return {"bool": {"must": must, "must_not": self._translator.excluded(without), "should": should}}
            case _:
                return self._constant(clause, clause.score if isinstance(clause, Scored) else 0.0)

    def _constant(self, clause: Clause, score: float) -> Json:
        return {"constant_score": {"filter": self._translator.filter(clause), "boost": score}}

    def _spend(self, clauses: int) -> bool:
        fits = clauses <= self._spare
        self._spare -= clauses * fits
        return fits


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
        best = best_of(
            [
                {"constant_score": {"filter": {"terms": {"odmiana.ranked_names": ranked}}, "boost": score}}
                for score, ranked in by_score.items()
            ]
        )
        choices.append(best if ids is None else {"bool": {"must": best, "filter": {"terms": {id_field: list(ids)}}}})
    return best_of(choices)


def _any_name(names: Iterable[str]) -> Json:
    ranked = [ranked_name(name, prominence) for name in names for prominence in range(1, MAX_PROMINENCE + 1)]
    return {"terms": {"odmiana.ranked_names": ranked}}


def _words_and_phrases(clause: WordClause) -> tuple[list[str], list[Json]]:
    phrases = [bounded_words(phrase) for phrase in dict.fromkeys(clause.phrases) if phrase]
    longer: list[Json] = [{"match_phrase": {_WORDS: phrase}} for phrase in phrases if " " in phrase]
    return [phrase for phrase in phrases if " " not in phrase], longer


def either(queries: list[Json]) -> Json:
    return {"match_none": {}} if not queries else queries[0] if len(queries) == 1 else {"bool": {"should": queries}}


def best_of(queries: list[Json]) -> Json:
    return {"dis_max": {"queries": queries}}
