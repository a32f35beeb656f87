"""Reads an application's own mapping, to learn where its text is kept and whether we can update it safely."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from odmiana.engines.server import enriched, shards
from odmiana.engines.server.connection import Json
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.errors import EngineError, InputError

_TEXT_TYPES = frozenset(
    {"text", "match_only_text", "annotated_text", "search_as_you_type", "semantic_text", "keyword", "wildcard"}
)
_BARRING_SETTINGS = ("index.derived_source.enabled", "index.append_only.enabled", "index.disable_sequence_numbers")
_USUAL_FIELD_LIMIT = 1000
_COPY_INSTEAD = "leave it untouched behind `odmiana proxy`, or copy it with `odmiana reindex --from`"


def is_ours(index: ConcreteIndex) -> bool:
    """Whether Odmiana created this index, as opposed to an application."""
    return "format_version" in index.mappings.get("_meta", {}).get("odmiana", {})


def field_definitions(mapping: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Every field and object of a mapping, under its dotted path."""
    for name, field in mapping.get("properties", {}).items():
        yield prefix + name, field
        yield from field_definitions(field, f"{prefix}{name}.")


def text_fields(indexes: Sequence[ConcreteIndex]) -> list[str]:
    """The dotted paths of the application's fields that hold text."""
    return sorted(
        {
            path
            for index in indexes
            for path, field in field_definitions(index.mappings)
            if field.get("type") in _TEXT_TYPES and not path.startswith(f"{enriched.FIELD}.")
        }
    )


def source_paths(indexes: Sequence[ConcreteIndex], names: Sequence[str], location: str) -> tuple[str, ...]:
    """The paths in `_source` from which the named fields get their text.

    A sub-field, a field alias or a `copy_to` target is not in `_source` itself, so it is traced to the fields that are.
    """
    texts = text_fields(indexes)
    paths: list[str] = []
    for name in names:
        found = [
            path
            for index in indexes
            for path in _feeding(dict(field_definitions(index.mappings)), name)
            if path in texts
        ]
        if not found:
            shown = ", ".join(texts[:20]) + (", …" if len(texts) > 20 else "")
            raise InputError(f"{location} has no text field {name!r}; it has {shown or 'none'}")
        paths += found
    return tuple(dict.fromkeys(paths))


def _feeding(fields: dict[str, Json], name: str) -> list[str]:
    name = fields.get(name, {}).get("path", name)
    parent, _, last = name.rpartition(".")
    if last in fields.get(parent, {}).get("fields", {}):
        name = parent
    copied = [path for path, field in fields.items() if name in field.get("copy_to", ())]
    return [name, *copied] if name in fields else []


def _has_source(index: ConcreteIndex) -> bool:
    source = index.mappings.get("_source", {})
    mode = index.settings.get("index.mapping.source.mode") or source.get("mode", "")
    return bool(source.get("enabled", True)) and mode.lower() != "disabled"


def check_readable(index: ConcreteIndex, paths: Sequence[str]) -> None:
    """Refuse an index that does not keep all these paths in `_source`."""
    source = index.mappings.get("_source", {})
    for path in paths:
        included = _matches(path, source.get("includes") or ["*"]) and not _matches(path, source.get("excludes", []))
        if not (included and _has_source(index)):
            raise EngineError(f"{index.name} does not keep {path!r} in _source, so its text cannot be read")


def _matches(path: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}.*") for pattern in patterns)


def check_updatable(index: ConcreteIndex) -> None:
    """Refuse an index to which our fields cannot be added, or not without losing the application's data."""
    if is_ours(index):
        raise EngineError(f"{index.name} is Odmiana's own index, and has the names already: see `odmiana reindex`")
    source = index.mappings.get("_source", {})
    if source.get("excludes") or source.get("includes") or not _has_source(index):
        raise EngineError(
            f"{index.name} keeps only part of each document in _source, and an update would erase the rest: "
            + _COPY_INSTEAD
        )
    for block in ("write", "read_only", "read_only_allow_delete"):
        if index.settings.get(f"index.blocks.{block}") == "true":
            raise EngineError(f"{index.name} takes no writes: index.blocks.{block} is set")
    if obstacle := _obstacle(index):
        raise EngineError(f"{index.name} {obstacle}: {_COPY_INSTEAD}")
    taken = index.mappings.get("properties", {}).get(enriched.FIELD)
    if taken is not None and taken.get("properties", {}).get("stamp") != enriched.PROPERTIES["stamp"]:
        raise EngineError(f"{index.name} has a field named {enriched.FIELD!r} with a mapping that is not ours")


def _obstacle(index: ConcreteIndex) -> str | None:
    """What would make the server refuse our mapping or our writes, if anything."""
    if index.mappings.get("_data_stream_timestamp", {}).get("enabled"):
        return "belongs to a data stream or a time series, whose documents are written once"
    for setting in _BARRING_SETTINGS:
        if index.settings.get(setting) == "true":
            return f"has {setting} set, and so cannot take our fields"
    if str(index.mappings.get("subobjects")).lower() == "false":
        return "is mapped with subobjects: false, and our fields are an object"
    if enriched.FIELD not in index.mappings.get("properties", {}):
        limit = int(index.settings.get("index.mapping.total_fields.limit", _USUAL_FIELD_LIMIT))
        theirs = sum(1 + len(field.get("fields", ())) for _, field in field_definitions(index.mappings))
        # A service that hides its settings may have a limit of its own.
        if theirs <= limit < (needed := theirs + 1 + len(enriched.PROPERTIES)):
            return f"needs an index.mapping.total_fields.limit of {needed} for our fields"
    return None


def check_keeps_versions(index: ConcreteIndex) -> None:
    """Refuse an index in which a write of ours would raise the document's version."""
    if not (can_be_written_whole(index) and remembers_deletes(index)):
        cause = "vector fields or a final pipeline" if remembers_deletes(index) else "index.gc_deletes set"
        raise EngineError(
            f"{index.name} has {cause}, so each write of ours would raise a document's version, and an application "
            "that sets versions itself would get 409 for its next write: if yours does not, pass --raise-versions"
        )


def can_be_written_whole(index: ConcreteIndex) -> bool:
    """Whether a document can be read and indexed again without changing it.

    It cannot if a final pipeline would run again, or if it has vectors, which a server may leave out of `_source`.
    """
    types = {field.get("type", "") for _, field in field_definitions(index.mappings)}
    has_vectors = any("vector" in kind or "semantic" in kind for kind in types)
    return not has_vectors and index.settings.get("index.final_pipeline", "_none") == "_none"


def remembers_deletes(index: ConcreteIndex) -> bool:
    """Whether the index keeps a deleted document's version for the default minute."""
    return "index.gc_deletes" not in index.settings


def check_version(index: ConcreteIndex, hit: Json) -> None:
    """Refuse a hit whose version must have been set by the application.

    A server's own versions start at 1, and each write also uses up one of the shard's sequence numbers. So such a
    version is never higher than the count of the shard's writes.
    """
    if not 0 < hit["_version"] <= hit["_seq_no"] + 1:
        raise _externally_versioned(index)


def check_all_versions(index: ConcreteIndex, *, has_statistics: bool) -> None:
    """Refuse an index whose versions the application sets, before anything is written to it.

    Small external versions look like the server's own one by one. They show when their sum exceeds the count of writes.
    """
    steps = 0
    for shard in index.shards:
        body = {"_source": False, "version": True, "seq_no_primary_term": True}
        for hit in shards.scan_shard(index, shard, body, page=2000):
            check_version(index, hit)
            steps += hit["_version"]
    # Shrinking joins shards that each numbered their own writes, so the sum proves nothing there.
    was_resized = any(".resize." in name or ".initial_recovery." in name for name in index.settings)
    # Elasticsearch drops those settings afterwards. What stays is this default, which only resizing writes out.
    was_resized = was_resized or index.settings.get("index.routing_partition_size") == "1"
    if has_statistics and not was_resized and steps > sum(last + 1 for last in shards.mark([index]).begun.values()):
        raise _externally_versioned(index)


def _externally_versioned(index: ConcreteIndex) -> EngineError:
    return EngineError(
        f"{index.name} has external versions, so a write of ours could clash with the application's next: "
        + _COPY_INSTEAD
    )
