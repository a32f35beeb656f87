"""The people in an index, as one query sees them."""

from collections import Counter
from collections.abc import Collection, Iterable

from odmiana.analyzers.names import Name, name_of
from odmiana.engines.protocol import Engine, EngineHit, Filters, NameClause, Query, WordClause

RARE, MOST_FETCHED = 8, 100
"""Documents: of a name that is fetched along with others, and of all such names."""


class Register:
    """Every answer keeps to the query's filters, so a filtered-out document gives no name away."""

    def __init__(self, engine: Engine, filters: Filters, *, is_multilingual: bool = False) -> None:
        self.is_multilingual = is_multilingual
        self.engine, self.filters = engine, filters
        self._by_key: dict[str, dict[Name, int]] = {}
        self._expected: list[Name] = []
        self._documents: dict[Name, list[EngineHit]] = {}

    def under(self, keys: Iterable[str]) -> dict[Name, int]:
        """The names that have one of the keys, with their numbers of documents."""
        keys = list(dict.fromkeys(keys))
        if new := [key for key in keys if key not in self._by_key]:
            self._by_key |= {key: {} for key in new}
            for spelling, count in sorted(self.engine.names(new, self.filters).items()):
                name = name_of(spelling)
                for key in set(new).intersection(name.keys):
                    self._by_key[key][name] = count
        return {name: count for key in keys for name, count in self._by_key[key].items()}

    def documents_with(self, phrases: Iterable[str]) -> int:
        query = Query(words=(WordClause(tuple(phrases)),), filters=self.filters)
        return self.engine.search(query, offset=0, limit=0, detail="id").total

    def expect(self, names: dict[Name, int]) -> None:
        """Once one of the rare ones among these names is asked about, one request will fetch them all."""
        rare = {name: count for name, count in names.items() if count <= RARE}
        self._expected = list(rare) if sum(rare.values()) <= MOST_FETCHED else []

    def companions(self, names: Collection[Name], limit: int) -> dict[str, int]:
        """The commonest spellings in the documents that have one of the names."""
        if not all(name in self._expected for name in names):
            return self.engine.count_names(self._query(names), limit)
        documents = {hit.id: hit.names for name in names for hit in self.documents_naming(name)}
        counts = Counter(spelling for spellings in documents.values() for spelling in spellings)
        return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:limit])

    def documents_naming(self, name: Name) -> list[EngineHit]:
        if name not in self._documents:
            names = self._expected if name in self._expected else [name]
            hits = self.engine.search(self._query(names), offset=0, limit=None, detail="names").hits
            self._documents |= {own: [hit for hit in hits if own.spelling in hit.names] for own in names}
        return self._documents[name]

    def _query(self, names: Iterable[Name]) -> Query:
        return Query((NameClause({name.spelling: 1.0 for name in names}),), filters=self.filters)
