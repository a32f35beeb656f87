"""What can be asked of an engine: a tree of clauses, with filters. Names, words and tags are opaque strings."""

from collections.abc import Mapping, Sequence
from datetime import date

from msgspec import Struct

MAX_PROMINENCE = 8


class Filters(Struct, frozen=True):
    since: date | None = None
    until: date | None = None
    """Both bounds are inclusive, and go by the day that the document's own date shows."""
    tags: tuple[tuple[str, ...], ...] = ()
    """A document needs at least one tag from each group."""


class NameClause(Struct, frozen=True):
    """Matches documents with any of the names; scores the best `weight * (MAX_PROMINENCE + prominence)`."""

    weights: Mapping[str, float]
    only_in: Mapping[str, Sequence[str]] = {}
    """Names of `weights` that count only in the documents with these ids."""


class FormClause(Struct, frozen=True):
    """Matches documents that write one of the names in this form; scores nothing."""

    names: tuple[str, ...]
    form: str


class WordClause(Struct, frozen=True):
    """Matches documents with any of the phrases (one word or more each); scores the engine's BM25."""

    phrases: tuple[str, ...]


class SequenceClause(Struct, frozen=True):
    """Matches documents where the words follow one another, each in any of its forms; scores nothing."""

    words: tuple[tuple[str, ...], ...]
    gaps: int = 0
    """How many other words may stand among them in all."""


class IdClause(Struct, frozen=True):
    """Matches the documents with these ids; scores nothing."""

    ids: Sequence[str]


class Scored(Struct, frozen=True):
    """Matches as its clause does, with a fixed score."""

    clause: "Clause"
    score: float = 0.0


class AnyOf(Struct, frozen=True):
    """Matches where one of the clauses does; scores the best of them."""

    clauses: tuple["Clause", ...]


class AllOf(Struct, frozen=True):
    """Matches where all the clauses do, or everywhere if there is none; scores their sum."""

    clauses: tuple["Clause", ...] = ()
    without: tuple["Clause", ...] = ()
    """A document that matches one of these is left out."""
    bonuses: tuple["Clause", ...] = ()
    """These add their scores where they match, and are never required."""


Clause = NameClause | FormClause | WordClause | SequenceClause | IdClause | Scored | AnyOf | AllOf
EVERYTHING, NOTHING = AllOf(), AnyOf(())


class Marking(Struct, frozen=True):
    """Parts a query's hits into those that also match a clause and the rest. A search counts both."""

    clause: Clause
    bonus: float = 0.0
    """Added to the score of each marked hit."""
    keep: bool | None = None
    """True keeps only the marked hits, and False only the others."""


class Query(Struct, frozen=True):
    clause: Clause = EVERYTHING
    filters: Filters = Filters()
    marking: Marking | None = None
    typed: str = ""
    """The user's own text. An index whose words we did not fold looks the clauses' words up in this spelling too."""


def naming(names: Sequence[str]) -> NameClause:
    """The documents that have any of the names."""
    return NameClause(dict.fromkeys(names, 1.0))


def kept_clause(query: Query) -> Clause:
    """The query's clause, narrowed to the hits that its marking keeps."""
    marking = query.marking
    if marking is None or marking.keep is None:
        return query.clause
    return AllOf((query.clause, marking.clause)) if marking.keep else AllOf((query.clause,), (marking.clause,))
