"""The fields that a search shows: their values in each hit, and their counts over all the hits."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from odmiana.engines.protocol import Engine
from odmiana.engines.query import Filters, IdClause, Query
from odmiana.errors import UnknownFieldError
from odmiana.model import Document, field_key, tagged_values
from odmiana.plugin.results import Facet, FacetValue

MOST_VALUES = 30
SAMPLED_DOCUMENTS = 50


def shown_fields(document: Document, show: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The document's values for each of these fields that it has."""
    values = list(tagged_values(document.fields)) if show else []
    shown = {name: tuple(own.text for own in values if own.key == field_key(name) and own.text) for name in show}
    return {name: texts for name, texts in shown.items() if texts}


def count_facets(
    engine: Engine, query_within: Callable[[Filters], Query], filters: Filters, show: Sequence[str]
) -> tuple[Facet, ...]:
    """A field is counted without its own filter, so that its other values stay on offer."""
    lifted = {name: _without(name, filters) for name in show}
    counted: dict[str, dict[str, int]] = {}
    for own in dict.fromkeys(lifted.values()):
        names = [name for name in lifted if lifted[name] == own]
        counted.update(zip(names, engine.count_values(query_within(own), names, MOST_VALUES), strict=True))
    return tuple(Facet(name, tuple(FacetValue(*row) for row in counted[name].items() if row[0])) for name in lifted)


def check_fields(engine: Engine, names: Iterable[str]) -> None:
    """Refuse a field that no document has. A few documents are tried first, since most fields are in all."""
    if not (missing := list(names)):
        return
    sample = engine.search(Query(), offset=0, limit=SAMPLED_DOCUMENTS, detail="id").hits
    for query in (Query(IdClause([hit.id for hit in sample])), Query()):
        counted = engine.count_values(query, missing, 1)
        if not (missing := [name for name, values in zip(missing, counted, strict=True) if not values]):
            return
    raise UnknownFieldError(f"no document has the field {missing[0]!r}")


def _without(field: str, filters: Filters) -> Filters:
    start = f"{field_key(field)}="
    return replace(filters, tags=tuple(tags for tags in filters.tags if not (tags and tags[0].startswith(start))))
