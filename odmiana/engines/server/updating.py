"""Putting our fields into an application's documents and taking them out, never over a write of its own."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from odmiana.engines.server import bulk, enriched, foreign
from odmiana.engines.server.connection import Json, describe
from odmiana.engines.server.enriched import Enrichment
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.model import Rejection

CONFLICT_ROUNDS = 5
VERSIONS: Json = {"version": True, "seq_no_primary_term": True}
_STAMP = f"{enriched.FIELD}.stamp"
HAS_OUR_FIELDS: Json = {"exists": {"field": _STAMP}}
_ENCODER = msgspec.json.Encoder()


class Change(NamedTuple):
    hit: Json
    operation: str
    body: Json


def digest_request(paths: Sequence[str]) -> Json:
    """What a search must ask for, to read these fields and `saved_digest`."""
    return VERSIONS | {"_source": [*paths, f"{enriched.FIELD}.digest"], "docvalue_fields": [_STAMP]}


def saved_digest(hit: Json) -> str | None:
    """None also where the application wrote our fields before they were mapped, so that they are not indexed."""
    ours = hit.get("_source", {}).get(enriched.FIELD)
    return ours.get("digest") if isinstance(ours, dict) and _STAMP in hit.get("fields", ()) else None


def addition(hit: Json, fields: Json) -> Change:
    return Change(hit, "update", {"doc": {enriched.FIELD: fields}, "detect_noop": False})


def removal(index: ConcreteIndex, hit: Json) -> Change:
    """Without scripts, only writing the whole document drops a field. That would run a final pipeline again."""
    if index.settings.get("index.final_pipeline", "_none") != "_none":
        return Change(hit, "update", {"doc": {enriched.FIELD: None}})
    return Change(hit, "index", {name: value for name, value in hit["_source"].items() if name != enriched.FIELD})


def announce(index: ConcreteIndex, enrichment: Enrichment | None) -> None:
    """Add our mapping and say what is read, or with None withdraw that. The application's own `_meta` stays."""
    saved = index.mappings.get("_meta", {})
    meta = {name: value for name, value in saved.items() if name != enriched.META_KEY}
    mapping: Json = {"_meta": meta}
    if enrichment:
        meta[enriched.META_KEY] = msgspec.json.decode(msgspec.json.encode(enrichment))
        mapping["properties"] = {enriched.FIELD: {"properties": enriched.PROPERTIES}}
    if meta != saved:
        index.request("PUT", "/_mapping", mapping)


def apply(
    index: ConcreteIndex,
    hits: Sequence[Json],
    changes_for: Callable[[Sequence[Json]], list[Change]],
    reject: Callable[[Rejection], None],
) -> int:
    """Change the documents as they were read, and read again those written since. Returns how many changed."""
    done = 0
    for _ in range(CONFLICT_ROUNDS):
        changes = changes_for(hits)
        for change in changes:
            foreign.check_version(index, change.hit)
        # By position, since documents with different routing can share an id.
        results = bulk.run(index.connection, (_action(str(place), change) for place, change in enumerate(changes)))
        overtaken = []
        for place, result in results.items():
            hit = changes[int(place)].hit
            if "error" not in result:
                done += 1
            elif result["status"] == 409:
                overtaken.append(hit)
            elif result["status"] != 404:  # deleted meanwhile
                reject(Rejection(f"{index.name}/{hit['_id']}", describe(result["error"])))
        if not overtaken:
            return done
        hits = _read_again(index, overtaken)
    for hit in hits:
        reject(Rejection(f"{index.name}/{hit['_id']}", "the application keeps writing it; the next run tries again"))
    return done


def _address(hit: Json) -> Json:
    return {"_id": hit["_id"]} | ({"routing": hit["_routing"]} if "_routing" in hit else {})


def _action(key: str, change: Change) -> bulk.Action:
    hit = change.hit
    header = _address(hit) | {"if_seq_no": hit["_seq_no"], "if_primary_term": hit["_primary_term"]}
    if change.operation == "index":
        header["pipeline"] = "_none"
    return bulk.Action(key, _ENCODER.encode_lines([{change.operation: header}, change.body]))


def _read_again(index: ConcreteIndex, hits: Sequence[Json]) -> list[Json]:
    found = index.request("POST", "/_mget", {"docs": [_address(hit) for hit in hits]})["docs"]
    for document in found:
        if "error" in document:
            raise index.connection.failure(500, document["error"])
    return [document for document in found if document["found"]]
