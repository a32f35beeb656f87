"""The names in an index, as one query sees them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from odmiana.engines.directory import NameDirectory
from odmiana.engines.protocol import EngineHit
from odmiana.names.name import Name, name_of, qualifier


class KnownNames:
    """A directory's strings as `Name`s. Each key is fetched once, so an instance serves one state of the index."""

    def __init__(self, directory: NameDirectory, *, is_multilingual: bool = False) -> None:
        self.is_multilingual = is_multilingual
        self._directory = directory
        self._by_key: dict[str, dict[Name, int]] = {}
        self._size = 0
        self._everyone: dict[str, dict[Name, int]] | None = None

    def __len__(self) -> int:
        """How many keys and names are in memory."""
        return self._size

    def take_all(self, people: Mapping[str, int]) -> None:
        """Learn every person's spelling in the index, so that `with_given` needs no more requests."""
        by_key: dict[str, dict[Name, int]] = defaultdict(dict)
        for spelling, count in sorted(people.items()):
            name = name_of(spelling)
            for key in name.lookup_keys:
                by_key[key][name] = count
        self._everyone, self._size = dict(by_key), self._size + len(people)

    def under(self, keys: Iterable[str]) -> dict[Name, int]:
        """The names that have one of the keys, with their numbers of documents."""
        keys = list(dict.fromkeys(keys))
        if new := {key for key in keys if key not in self._by_key}:
            # Other threads must never see a key whose names are still being filled in.
            fetched: dict[str, dict[Name, int]] = {key: {} for key in new}
            for spelling, count in sorted(self._directory.under(sorted(new)).items()):
                name = name_of(spelling)
                for key in new.intersection(name.keys):
                    fetched[key][name] = count
            self._by_key.update(fetched)
            self._size += len(fetched) + sum(map(len, fetched.values()))
        return {name: count for key in keys for name, count in self._by_key[key].items()}

    def with_given(self, keys: Iterable[str], skeletons: Iterable[str]) -> dict[Name, int]:
        """The same among the people whose first given name has one of the skeletons. No filter applies."""
        keys, qualifiers = set(keys), set(map(qualifier, skeletons))
        if self._everyone is None:
            found = sorted(self._directory.under_both(sorted(keys), sorted(qualifiers)).items())
            names = [(name_of(spelling), count) for spelling, count in found]
        else:
            names = [pair for key in sorted(keys) for pair in self._everyone.get(key, {}).items()]
        return {
            name: count
            for name, count in names
            if not (qualifiers.isdisjoint(name.qualifiers) or keys.isdisjoint(name.keys))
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
