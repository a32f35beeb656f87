"""What an application's index tells of its own fields: their types, the default ones, and samples of their values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.enriched import FIELD, Enrichment, enrichment_of

SAMPLED_DOCUMENTS = 20
TEXT_TYPES = frozenset({"text", "match_only_text", "search_as_you_type", "annotated_text"})


@dataclass(frozen=True)
class MappedField:
    """One searchable field of a mapping."""

    name: str
    source: str
    """The field whose value it indexes: `title` for `title.stemmed`."""
    is_text: bool
    """False for a keyword, a number and any other type that is matched as a whole."""
    index_analyzer: str | None = None
    """The analyzer that indexes it, if another one searches it."""


@dataclass(frozen=True)
class Layout:
    """The mappings of all the indexes behind one name. It is empty if they cannot be read."""

    fields: dict[str, MappedField] = field(default_factory=dict)
    enrichments: tuple[Enrichment, ...] = ()


def read_layout(connection: Connection) -> Layout:
    """A field counts as text only if it is text in every index that has it."""
    fields: dict[str, MappedField] = {}
    enrichments = {}
    for index in connection.request("GET", f"{connection.index_path}/_mapping").values():
        mappings = index.get("mappings", {})
        if enrichment := enrichment_of(mappings, connection.location):
            enrichments[frozenset(enrichment.fields)] = enrichment
        for mapped in _mapped_fields(mappings):
            if mapped.name not in fields or not mapped.is_text:
                fields[mapped.name] = mapped
    return Layout(fields, tuple(enrichments.values()))


def _mapped_fields(mappings: Json) -> Iterator[MappedField]:
    definitions = dict(_definitions(mappings, ""))
    for name, definition in definitions.items():
        source = definition.get("path", name) if definition.get("type") == "alias" else name
        yield _mapped(name, source, definitions.get(source, {}))
        for suffix, sub_field in definition.get("fields", {}).items():
            yield _mapped(f"{name}.{suffix}", name, sub_field)


def _mapped(name: str, source: str, definition: Json) -> MappedField:
    analyzer = definition.get("analyzer")
    differs = definition.get("search_analyzer", analyzer) != analyzer
    return MappedField(name, source, definition.get("type") in TEXT_TYPES, analyzer if differs else None)


def _definitions(parent: Json, prefix: str) -> Iterator[tuple[str, Json]]:
    for name, definition in parent.get("properties", {}).items():
        if "properties" not in definition:
            yield prefix + name, definition
        elif prefix + name != FIELD:
            yield from _definitions(definition, f"{prefix}{name}.")


def default_fields(connection: Connection) -> list[str]:
    """The fields or patterns searched by a query that names none, as far as all the indexes agree on them."""
    setting = "index.query.default_field"
    found = connection.request("GET", f"{connection.index_path}/_settings/{setting}?flat_settings=true")
    values = [index.get("settings", {}).get(setting, "*") for index in found.values()]
    lists = [[value] if isinstance(value, str) else value for value in values if value not in ("*", ["*"])]
    return [name for name in lists[0] if all(name in other for other in lists)] if lists else ["*"]


def sample_values(connection: Connection, names: Sequence[str]) -> dict[str, list[str]]:
    """Each field's values in a few documents, preferring the documents that have most of these fields."""
    query = {"bool": {"should": [{"exists": {"field": name}} for name in names]}}
    body = {"query": query, "size": SAMPLED_DOCUMENTS, "_source": False, "fields": names, "track_total_hits": False}
    hits = connection.request("POST", f"{connection.index_path}/_search", body)["hits"]["hits"]
    return {name: [str(value) for hit in hits for value in hit.get("fields", {}).get(name, ())] for name in names}
