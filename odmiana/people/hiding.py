"""An index as it looks without the names that editors have hidden."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from msgspec.structs import replace

from odmiana.engines.protocol import Engine, EngineHit, EnginePage, Survey
from odmiana.engines.query import Filters, Query
from odmiana.names.lexicon import Lexicon
from odmiana.names.name import name_of
from odmiana.people.decisions import Decisions

_NAMELESS = frozenset(
    {"location", "settings", "attachment", "revision", "count", "count_values", "scan", "info", "close"}
)
"""An engine's reads that give no names. A call that is neither here nor filtered fails, and so cannot leak one."""


def without_hidden_names(engine: Engine, decisions: Decisions, lexicon: Lexicon) -> Engine:
    """An engine that gives no hidden name away, so nothing above it can list, complete or suggest one."""
    return cast(Engine, _HidingEngine(engine, decisions, lexicon)) if decisions.hides_names else engine


class _HidingEngine:
    """Filters every answer that holds names, and passes the other calls on."""

    def __init__(self, engine: Engine, decisions: Decisions, lexicon: Lexicon) -> None:
        self._engine, self._decisions, self._lexicon = engine, decisions, lexicon

    def __getattr__(self, name: str) -> Any:
        if name not in _NAMELESS:
            raise AttributeError(name)
        return getattr(self._engine, name)

    def names(self, keys: Sequence[str], filters: Filters, *, prefix: bool = False) -> dict[str, int]:
        return self._shown(self._engine.names(keys, filters, prefix=prefix))

    def names_with_both(self, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
        return self._shown(self._engine.names_with_both(keys, qualifiers))

    def count_names(self, queries: Sequence[Query], limit: int) -> list[dict[str, int]]:
        return list(map(self._shown, self._engine.count_names(queries, limit)))

    def commonest_under(self, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
        """A short answer means that there are no more names, so the hidden ones are made up for."""
        wanted = limit
        while True:
            found = self._engine.commonest_under(prefix, filters, wanted)
            if len(shown := self._shown(found)) >= limit or len(found) < wanted:
                return dict(list(shown.items())[:limit])
            wanted *= 2

    def survey(self, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
        survey = self._engine.survey(query, forms_of, limit)
        return replace(survey, names=self._shown(survey.names))

    def search(self, query: Query, **options: Any) -> EnginePage:
        page = self._engine.search(query, **options)
        return page if options["detail"] == "id" else replace(page, hits=list(map(self._cleared, page.hits)))

    def _cleared(self, hit: EngineHit) -> EngineHit:
        shown = self._shown(hit.names)
        if len(shown) == len(hit.names):
            return hit
        hidden = hit.names.keys() - shown.keys()
        return replace(hit, names=shown, mentions=tuple(own for own in hit.mentions if hidden.isdisjoint(own.names)))

    def _shown(self, counts: Mapping[str, int]) -> dict[str, int]:
        return {own: count for own, count in counts.items() if not self._decisions.hides(name_of(own), self._lexicon)}
