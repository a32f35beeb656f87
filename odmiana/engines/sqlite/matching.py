"""Which documents a clause matches.

SQL reads each leaf's documents, and Python combines them: sets are several times faster here than
SQLite's compound queries, which sort. CROSS JOIN fixes each join's order, so no plan depends on statistics.
"""

from collections.abc import Collection, Hashable, Sequence, Set
from functools import cached_property
from itertools import chain
from sqlite3 import Connection
from typing import Any

from odmiana.engines.common import bounded_term
from odmiana.engines.query import (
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
from odmiana.engines.sqlite.postings import Postings, numbers
from odmiana.engines.sqlite.queries import Parameters, within
from odmiana.engines.sqlite.schema import FORM_SEPARATOR, json_list

MOST_PAIRS = 150
"""Past so many pairs of forms, reading the words' places is quicker than asking for each pair as a phrase."""
_OFFSET_BITS = 32
"""A word's place is its document's number shifted left by this many bits, plus the word's offset."""

Docs = set[int]
"""Documents' numbers. A set that was passed in or returned may be shared, and so is never changed."""


class Matching:
    """Serves one transaction, and reads each leaf once however often it stands in the clauses."""

    def __init__(self, connection: Connection) -> None:
        self.connection, self.postings = connection, Postings(connection)
        self._read: dict[Hashable, Docs] = {}
        self._forms: dict[tuple[str, ...], dict[str, Docs]] = {}

    def documents(self, clause: Clause, filters: Filters) -> Docs:
        """The live documents that match within the filters."""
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
    def _removed(self) -> Docs:
        """Documents that are gone, though the word index still has them."""
        return self._set("SELECT json_group_array(doc) FROM removed")

    def matches(self, clause: Clause, among: Docs | None = None) -> Docs:
        """The matching documents, out of all or `among` some. Removed ones may be among them."""
        if among is not None and not among:
            return among
        match clause:
            case NameClause():
                return self._naming(clause, among)
            case WordClause(phrases):
                lists = self.postings.of_phrases(phrases)
                return self._in_any((WordClause, frozenset(lists)), lists.values(), among)
            case Scored():
                return self.matches(clause.clause, among)
            case AnyOf(clauses):
                parts = [found for other in clauses if (found := self.matches(other, among))]
                return parts[0] if len(parts) == 1 else set().union(*parts)
            case AllOf():
                return self._matching_all(clause, among)
            case SequenceClause():
                return self._in_sequence(clause, among)
            case FormClause(names, form):
                found = self._by_form(names).get(form, set())
            case IdClause(ids):
                storable = [document_id for document_id in ids if "\0" not in document_id]  # JSON would cut it there
                statement = (
                    "SELECT json_group_array(doc) FROM json_each(?) CROSS JOIN documents ON documents.id = value"
                )
                found = self._set(statement, json_list(storable))
        return found if among is None else found & among

    def _matching_all(self, clause: AllOf, among: Docs | None) -> Docs:
        for other in clause.clauses:
            among = self.matches(other, among)
        found = self._set("SELECT json_group_array(doc) FROM documents") if among is None else among
        for other in clause.without:
            if excluded := self.matches(other, found):
                found = found - excluded
        return found

    def _in_any(self, key: Hashable, lists: Collection[Sequence[int]], among: Docs | None) -> Docs:
        """The documents that are in one of the lists, which `key` stands for."""
        if (found := self._read.get(key)) is None:
            # Making a set of a common word's documents costs more than looking through them for a few.
            if among is not None and 2 * len(among) < sum(map(len, lists)):
                return among.intersection(chain.from_iterable(lists))
            found = self._read[key] = set().union(*lists)
        return found if among is None or among is found else found & among

    def _set(self, statement: str, *parameters: Any) -> Docs:
        if (found := self._read.get((statement, parameters))) is None:
            (listed,) = self.connection.execute(statement, parameters).fetchone()
            found = self._read[statement, parameters] = set(numbers(listed))
        return found

    def _by_form(self, names: tuple[str, ...]) -> dict[str, Docs]:
        """A panel asks about each of a person's forms, so they are all read together."""
        if names not in self._forms:
            statement = """SELECT forms, json_group_array(doc)
                FROM json_each(?) CROSS JOIN names ON name = value CROSS JOIN postings USING (name_id) GROUP BY forms"""
            by_form = self._forms[names] = {}
            for forms, docs in self.connection.execute(statement, [json_list(list(names))]):
                for form in forms.split(FORM_SEPARATOR):
                    by_form.setdefault(form, set()).update(numbers(docs))
        return self._forms[names]

    def _naming(self, clause: NameClause, among: Docs | None) -> Docs:
        def having(names: list[str], among: Docs | None) -> Docs:
            return self._in_any((NameClause, *names), self.postings.of_names(names), among)

        found = having([name for name in clause.weights if name not in clause.only_in], among)
        for name in clause.only_in.keys() & clause.weights.keys():
            found = found | having([name], self.matches(IdClause(clause.only_in[name]), among))
        return found

    def _in_sequence(self, clause: SequenceClause, among: Docs | None) -> Docs:
        """FTS5 has no choice of forms inside a phrase, so only forms that share a document are tried together."""
        found = self.matches(AllOf(tuple(map(WordClause, clause.words))), among)
        if not found:
            return found
        by_form = [
            {form: own for form, docs in self.postings.of_phrases(forms).items() if (own := found.intersection(docs))}
            for forms in clause.words
        ]
        if len(by_form) == 2 and not clause.gaps:
            pairs = tuple(
                f"{first} {second}"
                for first, with_first in by_form[0].items()
                for second, with_second in by_form[1].items()
                if not with_first.isdisjoint(with_second)
            )
            if len(pairs) <= MOST_PAIRS:
                return self.matches(WordClause(pairs), found)
        return self._by_places(by_form, clause.gaps, found)

    def _by_places(self, words: Sequence[Collection[str]], most_gaps: int, among: Docs) -> Docs:
        statement = f"""SELECT json_group_array((doc << {_OFFSET_BITS}) + offset)
            FROM json_each(?) CROSS JOIN word_instances ON term = value
            WHERE +doc IN (SELECT value FROM json_each(?))"""
        docs = json_list(sorted(among))
        first, *others = (self._set(statement, json_list([*map(bounded_term, forms)]), docs) for forms in words)
        # For each number of gaps so far, the places where the sequence may have got to.
        ends: list[Set[int]] = [first, *[set()] * most_gaps]
        for places in others:
            ends = [
                places & {end + 1 + gaps - before for before in range(gaps + 1) for end in ends[before]}
                for gaps in range(most_gaps + 1)
            ]
        return {end >> _OFFSET_BITS for places in ends for end in places}
