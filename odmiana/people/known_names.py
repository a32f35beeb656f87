"""The names in an index, as one query sees them."""

from collections.abc import Iterable

from odmiana.engines.directory import NameDirectory
from odmiana.engines.protocol import EngineHit
from odmiana.names.name import Name, name_of, qualifier


class KnownNames:
    """A directory's strings as `Name`s. Each key is fetched once, so an instance should not outlive its query."""

    def __init__(self, directory: NameDirectory, *, is_multilingual: bool = False) -> None:
        self.is_multilingual = is_multilingual
        self._directory = directory
        self._by_key: dict[str, dict[Name, int]] = {}

    def under(self, keys: Iterable[str]) -> dict[Name, int]:
        """The names that have one of the keys, with their numbers of documents."""
        keys = list(dict.fromkeys(keys))
        if new := {key for key in keys if key not in self._by_key}:
            self._by_key |= {key: {} for key in new}
            for spelling, count in sorted(self._directory.under(sorted(new)).items()):
                name = name_of(spelling)
                for key in new.intersection(name.keys):
                    self._by_key[key][name] = count
        return {name: count for key in keys for name, count in self._by_key[key].items()}

    def with_given(self, keys: Iterable[str], skeletons: Iterable[str]) -> dict[Name, int]:
        """The same among the people whose first given name has one of the skeletons. No filter applies."""
        keys, qualifiers = set(keys), set(map(qualifier, skeletons))
        found = sorted(self._directory.under_both(sorted(keys), sorted(qualifiers)).items())
        names = ((name_of(spelling), count) for spelling, count in found)
        return {
            name: count
            for name, count in names
            if not (keys.isdisjoint(name.keys) or qualifiers.isdisjoint(name.qualifiers))
        }

    def documents_with(self, phrases: Iterable[str]) -> int:
        """How many documents have one of the folded phrases in their text."""
        return self._directory.documents_with(list(phrases))

    def companions(self, groups: Iterable[Iterable[Name]], limit: int) -> list[dict[str, int]]:
        """For each group, the commonest spellings in the documents that have one of its names."""
        return self._directory.companions([[name.spelling for name in group] for group in groups], limit)

    def read(self, names: Iterable[Name], limit: int, ids: Iterable[str] = ()) -> list[EngineHit]:
        """Some documents that have one of the names, among `ids` if given, with their texts and mentions."""
        return self._directory.read([name.spelling for name in names], limit, list(ids))

    def documents_naming(self, name: Name) -> list[EngineHit]:
        return self._directory.documents_naming(name.spelling)
