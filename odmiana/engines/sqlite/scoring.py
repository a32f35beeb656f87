"""The scores of the documents that a clause matches."""

from collections.abc import Iterable

from odmiana.engines.common import name_score
from odmiana.engines.query import MAX_PROMINENCE, AllOf, AnyOf, Clause, IdClause, NameClause, Scored, WordClause
from odmiana.engines.sqlite.matching import Docs, Matching
from odmiana.engines.sqlite.postings import numbers, quoted
from odmiana.engines.sqlite.schema import json_list

ScoreByDocument = dict[int, float]
"""Each document's score, under the document's number."""


def scores_of(matching: Matching, clause: Clause, docs: Docs) -> ScoreByDocument:
    """The score of each of these documents, all of which match the clause."""
    scores = _scores(matching, clause, docs, all_match=True)
    return scores if len(scores) == len(docs) else dict.fromkeys(docs, 0.0) | scores


def _scores(matching: Matching, clause: Clause, among: Docs, *, all_match: bool = False) -> ScoreByDocument:
    """Documents that do not match are left out, and so may be those that score nothing."""
    if not among:
        return {}
    match clause:
        case NameClause():
            return _by_names(matching, clause, among)
        case WordClause():
            return _by_words(matching, clause, among)
        case AnyOf(clauses):
            return _best(_scores(matching, other, among) for other in clauses)
        case AllOf((sole,), (), ()):
            return _scores(matching, sole, among, all_match=all_match)
        case AllOf(clauses, _, bonuses):
            among = among if all_match else matching.matches(clause, among)
            required = [_scores(matching, other, among, all_match=True) for other in clauses]
            return _sums([*required, *(_scores(matching, other, among) for other in bonuses)])
        case Scored(other, score) if score:
            return dict.fromkeys(among if all_match else matching.matches(other, among), score)
    return {}


def _by_words(matching: Matching, clause: WordClause, among: Docs) -> ScoreByDocument:
    """BM25 is the costly part, so it is kept to the wanted documents and to the phrases that they have."""
    lists = matching.postings.of_phrases(clause.phrases)
    if not (present := [phrase for phrase, docs in lists.items() if not among.isdisjoint(docs)]):
        return {}
    statement, parameters = "SELECT rowid, -bm25(words) FROM words(?)", [" OR ".join(map(quoted, present))]
    if not all(among.issuperset(lists[phrase]) for phrase in present):
        statement += " WHERE +rowid IN (SELECT value FROM json_each(?))"
        parameters.append(json_list(sorted(among)))
    return dict(matching.connection.execute(statement, parameters))


def _by_names(matching: Matching, clause: NameClause, among: Docs) -> ScoreByDocument:
    statement = f"""SELECT name, (
        SELECT json_group_array(doc * {MAX_PROMINENCE} + prominence - 1) FROM postings
        WHERE postings.name_id = names.name_id
    ) FROM json_each(?) CROSS JOIN names ON name = value"""
    found = []
    for name, packed in matching.connection.execute(statement, [json_list(list(clause.weights))]).fetchall():
        allowed = matching.matches(IdClause(clause.only_in[name]), among) if name in clause.only_in else among
        by_prominence = [name_score(clause.weights[name], at + 1) for at in range(MAX_PROMINENCE)]
        found.append(
            {
                doc: by_prominence[posting % MAX_PROMINENCE]
                for posting in numbers(packed)
                if (doc := posting // MAX_PROMINENCE) in allowed
            }
        )
    return _best(found)


def _best(options: Iterable[ScoreByDocument]) -> ScoreByDocument:
    best, *others = sorted(options, key=len, reverse=True) or [{}]
    for scores in others:
        best.update({doc: score for doc, score in scores.items() if score > best.get(doc, 0)})
    return best


def _sums(parts: Iterable[ScoreByDocument]) -> ScoreByDocument:
    sums: ScoreByDocument = {}
    for scores in parts:
        sums.update({doc: sums.get(doc, 0) + score for doc, score in scores.items()} if sums else scores)
    return sums
