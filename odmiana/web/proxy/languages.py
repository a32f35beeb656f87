"""A language for each index."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

from odmiana.plugin.rewriting.rewriter import Rewriter


class IndexRewriters:
    """Chooses a search's rewriter by the index names in the request. The first pattern that fits a name decides."""

    def __init__(self, default: Rewriter, by_pattern: Mapping[str, Rewriter]) -> None:
        self._default, self._by_pattern = default, by_pattern

    def for_indexes(self, indexes: str) -> Rewriter:
        """`indexes` are names with commas between. If their languages differ, the default is used."""
        chosen = {self._for_index(name) for name in indexes.split(",") if name and not name.startswith("-")}
        return chosen.pop() if len(chosen) == 1 else self._default

    def _for_index(self, name: str) -> Rewriter:
        return next((own for pattern, own in self._by_pattern.items() if fnmatchcase(name, pattern)), self._default)
