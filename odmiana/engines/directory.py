"""Which names an index holds: all that reading a query needs to know of an index."""

from collections.abc import Sequence
from typing import Protocol

from odmiana.engines.protocol import Engine, EngineHit
from odmiana.engines.query import AllOf, Filters, IdClause, Query, WordClause, naming


class NameDirectory(Protocol):
    """The names in our own index, in an enriched one, or in none. Names and keys are opaque strings here."""

    def under(self, keys: Sequence[str]) -> dict[str, int]:
        """The names that have one of the keys, with their numbers of documents."""

    def under_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        """The names that have a key and also a qualifier. Others may come too, with wrong counts."""

    def documents_with(self, phrases: Sequence[str]) -> int:
        """How many documents have one of the folded phrases in their text."""

    def companions(self, groups: Sequence[Sequence[str]], limit: int) -> list[dict[str, int]]:
        """For each group of names, the commonest names in the documents that have one of the group."""

    def documents_naming(self, name: str) -> list[EngineHit]:
        """Every document that has the name, each with all its names."""

    def read(self, names: Sequence[str], limit: int, ids: Sequence[str] = ()) -> list[EngineHit]:
        """Some documents that have one of the names, among `ids` if given, with their texts and mentions.

        A directory that does not hold the texts gives none.
        """


class OwnDirectory:
    """The names in our own index. With filters, a filtered-out document gives no name away."""

    def __init__(self, engine: Engine, filters: Filters | None = None) -> None:
        self._engine, self._filters = engine, filters or Filters()

    def under(self, keys: Sequence[str]) -> dict[str, int]:
        return self._engine.names(keys, self._filters)

    def under_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        return self._engine.names_with_both(keys, qualifiers)

    def documents_with(self, phrases: Sequence[str]) -> int:
        return self._engine.count(Query(WordClause(tuple(phrases)), self._filters), ()).total

    def companions(self, groups: Sequence[Sequence[str]], limit: int) -> list[dict[str, int]]:
        return self._engine.count_names(list(map(self._naming, groups)), limit)

    def documents_naming(self, name: str) -> list[EngineHit]:
        return self._engine.search(self._naming([name]), offset=0, limit=None, detail="names").hits

    def read(self, names: Sequence[str], limit: int, ids: Sequence[str] = ()) -> list[EngineHit]:
        query = Query(AllOf((naming(names), IdClause(ids))), self._filters) if ids else self._naming(names)
        return self._engine.search(query, offset=0, limit=limit, detail="document").hits

    def _naming(self, names: Sequence[str]) -> Query:
        return Query(naming(names), self._filters)


class EmptyDirectory:
    """Stands for an application's plain index, whose names we do not know."""

    def under(self, keys: Sequence[str]) -> dict[str, int]:
        return {}

    def under_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        return {}

    def documents_with(self, phrases: Sequence[str]) -> int:
        return 0

    def companions(self, groups: Sequence[Sequence[str]], limit: int) -> list[dict[str, int]]:
        return [{} for _ in groups]

    def documents_naming(self, name: str) -> list[EngineHit]:
        return []

    def read(self, names: Sequence[str], limit: int, ids: Sequence[str] = ()) -> list[EngineHit]:
        return []
