"""Which documents a clause matches, and with what scores.

SQL reads each leaf's documents, and Python combines them: sets are several times faster here than
SQLite's compound queries, which sort. CROSS JOIN fixes each join's order, so no plan depends on statistics.
"""

from collections.abc import Collection, Iterable, Set
from functools import cached_property
from sqlite3 import Connection
from typing import Any

import msgspec

from odmiana.engines.common import bounded_term, bounded_words, name_score
from odmiana.engines.query import (
    MAX_PROMINENCE,
    AllOf,
    AnyOf,
    Clause,
    Filters,
    FormClause,
    IdClause,
    NameClause,
    Scored,
    SequenceClause,
    WordClause,
)
from odmiana.engines.sqlite.queries import Parameters, within
from odmiana.engines.sqlite.schema import FORM_SEPARATOR, json_list

ScoreByDocument = dict[int, float]
"""Each document's score, under the document's number."""

_OFFSET_BITS = 32
"""A word's place is its document's number shifted left by this many bits, plus the word's offset."""
_numbers = msgspec.json.Decoder(list[int]).decode
_POSTINGS = "FROM json_each(?1) CROSS JOIN names ON name = value CROSS JOIN postings USING (name_id)"


class Matching:
    """Serves one transaction, and reads each leaf once however often it stands in the clauses."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._read: dict[tuple[str, tuple[Any, ...]], Set[int]] = {}

    def documents(self, clause: Clause, filters: Filters) -> Set[int]:
        """The numbers of the live documents that match within the filters."""
        found = self.matches(clause)
        if filters == Filters():
            return found - self._removed if self._removed else found
        parameters = Parameters()
        return self._set(
            f"""SELECT json_group_array(doc) FROM json_each({parameters.bind(json_list(list(found)))})
            CROSS JOIN documents ON doc = value WHERE {within(filters, parameters)}""",
            *parameters,
        )

    @cached_property
    def _removed(self) -> Set[int]:
        """Documents that are gone, though the word index still has them."""
        return self._set("SELECT json_group_array(doc) FROM removed")

    def matches(self, clause: Clause) -> Set[int]:
        """The numbers of the matching documents, among which some may be removed ones."""
        match clause:
            case NameClause():
                return self._naming(clause)
            case FormClause(names, form):
                written_so = "instr(?2 || forms || ?2, ?2 || ?3 || ?2)"
                statement = f"SELECT json_group_array(doc) {_POSTINGS} WHERE {written_so}"
                return self._set(statement, json_list(list(names)), FORM_SEPARATOR, form)
            case WordClause(phrases):
                statement = "SELECT json_group_array(rowid) FROM words WHERE words MATCH ?"
                return self._set(statement, _expression(phrases)) if any(phrases) else set()
            case SequenceClause():
                return self._in_sequence(clause)
            case IdClause(ids):
                storable = [document_id for document_id in ids if "\0" not in document_id]  # JSON would cut it there
                statement = (
                    "SELECT json_group_array(doc) FROM json_each(?) CROSS JOIN documents ON documents.id = value"
                )
                return self._set(statement, json_list(storable))
            case Scored():
                return self.matches(clause.clause)
            case AnyOf(clauses):
                return set().union(*map(self.matches, clauses))
            case AllOf(clauses, without):
                found = (
                    self.matches(clauses[0]) if clauses else self._set("SELECT json_group_array(doc) FROM documents")
                )
                for other in clauses[1:]:
                    found = found and found & self.matches(other)
                for other in without:
                    found = found and found - self.matches(other)
                return found

    def scores(self, clause: Clause, among: Set[int]) -> ScoreByDocument:
        """The scores of those of the documents that match."""
        among = among and among & self.matches(clause)
        if not among:
            return {}
        match clause:
            case NameClause():
                return self._name_scores(clause, among)
            case WordClause(phrases):
                # BM25 is the costly part, so it is kept to the documents that are wanted.
                statement = """SELECT rowid, -bm25(words) FROM words
                    WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))"""
                return dict(self._connection.execute(statement, [_expression(phrases), json_list(list(among))]))
            case AnyOf(clauses):
                return _best(self.scores(other, among).items() for other in clauses)
            case AllOf(clauses, _, bonuses):
                sums = dict.fromkeys(among, 0.0)
                for other in (*clauses, *bonuses):
                    for doc, score in self.scores(other, among).items():
                        sums[doc] += score
                return sums
            case _:
                return dict.fromkeys(among, clause.score if isinstance(clause, Scored) else 0.0)

    def _set(self, statement: str, *parameters: Any) -> Set[int]:
        if (found := self._read.get((statement, parameters))) is None:
            found = self._read[statement, parameters] = set(self._list(statement, *parameters))
        return found

    def _list(self, statement: str, *parameters: Any) -> list[int]:
        return _numbers(self._connection.execute(statement, parameters).fetchone()[0])

    def _naming(self, clause: NameClause) -> Set[int]:
        def having(names: list[str]) -> Set[int]:
            return self._set(f"SELECT json_group_array(doc) {_POSTINGS}", json_list(names)) if names else set()

        found = having([name for name in clause.weights if name not in clause.only_in])
        for name in clause.only_in.keys() & clause.weights.keys():
            found = found | (having([name]) & self.matches(IdClause(clause.only_in[name])))
        return found

    def _name_scores(self, clause: NameClause, among: Set[int]) -> ScoreByDocument:
        statement = f"""SELECT name, (
            SELECT json_group_array(doc * {MAX_PROMINENCE} + prominence - 1) FROM postings
            WHERE postings.name_id = names.name_id
        ) FROM json_each(?) CROSS JOIN names ON name = value"""
        found = []
        for name, packed in self._connection.execute(statement, [json_list(list(clause.weights))]).fetchall():
            allowed = among & self.matches(IdClause(clause.only_in[name])) if name in clause.only_in else among
            by_prominence = [name_score(clause.weights[name], at + 1) for at in range(MAX_PROMINENCE)]
            postings = (divmod(posting, MAX_PROMINENCE) for posting in _numbers(packed))
            found.append([(doc, by_prominence[at]) for doc, at in postings if doc in allowed])
        return _best(found)

    def _in_sequence(self, clause: SequenceClause) -> Set[int]:
        """FTS5 has no choice of forms inside a phrase, so the words' places are compared here."""
        if not self.matches(AllOf(tuple(map(WordClause, clause.words)))):
            return set()
        statement = f"""SELECT json_group_array((doc << {_OFFSET_BITS}) + offset)
            FROM json_each(?) CROSS JOIN word_instances ON term = value"""
        first, *others = (self._set(statement, json_list([*map(bounded_term, forms)])) for forms in clause.words)
        # For each number of gaps so far, the places where the sequence may have got to.
        ends: list[Set[int]] = [first, *[set()] * clause.gaps]
        for places in others:
            ends = [
                places & {end + 1 + gaps - before for before in range(gaps + 1) for end in ends[before]}
                for gaps in range(clause.gaps + 1)
            ]
        return {end >> _OFFSET_BITS for places in ends for end in places}


def _best(options: Iterable[Iterable[tuple[int, float]]]) -> ScoreByDocument:
    best: ScoreByDocument = {}
    for scores in options:
        best.update([(doc, score) for doc, score in scores if score > best.get(doc, -1)] if best else scores)
    return best


def _expression(phrases: Collection[str]) -> str:
    # Quotes keep FTS5's operators as text. NUL would end the expression early.
    quotable = (bounded_words(phrase).replace('"', '""').replace("\0", " ") for phrase in phrases)
    return " OR ".join(f'"{phrase}"' for phrase in dict.fromkeys(quotable) if phrase)
