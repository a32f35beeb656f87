"""The people in an index, as one query sees them."""

from collections.abc import Iterable

from odmiana.analyzers.names import Name, name_of, qualifier
from odmiana.engines.protocol import Engine, EngineHit, Filters, NameClause, Query, WordClause


class Register:
    """Every answer keeps to the query's filters, so a filtered-out document gives no name away."""

    def __init__(self, engine: Engine, filters: Filters, *, is_multilingual: bool = False) -> None:
        self.is_multilingual = is_multilingual
        self.engine, self.filters = engine, filters
        self._by_key: dict[str, dict[Name, int]] = {}

    def under(self, keys: Iterable[str]) -> dict[Name, int]:
        """The names that have one of the keys, with their numbers of documents."""
        keys = list(dict.fromkeys(keys))
        if new := {key for key in keys if key not in self._by_key}:
            self._by_key |= {key: {} for key in new}
            for spelling, count in sorted(self.engine.names(sorted(new), self.filters).items()):
                name = name_of(spelling)
                for key in new.intersection(name.keys):
                    self._by_key[key][name] = count
        return {name: count for key in keys for name, count in self._by_key[key].items()}

    def with_given(self, keys: Iterable[str], skeletons: Iterable[str]) -> dict[Name, int]:
        """The same among the people whose first given name has one of the skeletons. No filter applies."""
        keys, qualifiers = set(keys), set(map(qualifier, skeletons))
        found = sorted(self.engine.names_with_both(sorted(keys), sorted(qualifiers)).items())
        names = ((name_of(spelling), count) for spelling, count in found)
        return {
            name: count
            for name, count in names
            if not (keys.isdisjoint(name.keys) or qualifiers.isdisjoint(name.qualifiers))
        }

    def documents_with(self, phrases: Iterable[str]) -> int:
        query = Query(words=(WordClause(tuple(phrases)),), filters=self.filters)
        return self.engine.search(query, offset=0, limit=0, detail="id").total

    def companions(self, groups: Iterable[Iterable[Name]], limit: int) -> list[dict[str, int]]:
        """For each group, the commonest spellings in the documents that have one of its names."""
        return self.engine.count_names(list(map(self._query, groups)), limit)

    def documents_naming(self, name: Name) -> list[EngineHit]:
        return self.engine.search(self._query([name]), offset=0, limit=None, detail="names").hits

    def _query(self, names: Iterable[Name]) -> Query:
        return Query((NameClause({name.spelling: 1.0 for name in names}),), filters=self.filters)
