"""Adds our fields to an application's documents, or removes them, without ever overwriting its own writes."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from odmiana.engines.server import bulk, enriched, foreign
from odmiana.engines.server.connection import Json, RefusedError, describe
from odmiana.engines.server.enriched import Enrichment
from odmiana.engines.server.shards import ConcreteIndex
from odmiana.model import Rejection

CONFLICT_ROUNDS = 5
VERSIONS: Json = {"version": True, "seq_no_primary_term": True}
_STAMP = f"{enriched.FIELD}.stamp"
HAS_OUR_FIELDS: Json = {"exists": {"field": _STAMP}}
_ENCODER = msgspec.json.Encoder()


class Change(NamedTuple):
    """A document as it was read, and what our fields in it should become."""

    hit: Json
    fields: Json | None
    """Our fields, or None to remove them."""


def digest_request(paths: Sequence[str]) -> Json:
    """The options of a search whose hits must hold these fields and what `saved_digest` reads."""
    return VERSIONS | {"_source": [*paths, f"{enriched.FIELD}.digest"], "docvalue_fields": [_STAMP]}


def saved_digest(hit: Json) -> str | None:
    """The digest that was stored with our fields, or None if the document needs them written.

    Fields that the application wrote before they were mapped are not indexed, so they count as missing.
    """
    ours = hit.get("_source", {}).get(enriched.FIELD)
    return ours.get("digest") if isinstance(ours, dict) and _STAMP in hit.get("fields", ()) else None


def check_sees_all_fields(index: ConcreteIndex) -> None:
    """Refuse credentials from which some fields are hidden, since writing a document back would erase those.

    A server forbids all updates to such a user. So this sends an update that cannot succeed, and sees how it fails.
    """
    never = 2**62
    try:
        index.request("POST", f"/_update/odmiana?routing=0&if_seq_no={never}&if_primary_term={never}", {"doc": {}})
    except RefusedError as error:
        if error.status not in (404, 409):
            raise


def announce(index: ConcreteIndex, enrichment: Enrichment | None) -> None:
    """Add our fields to the mapping, and record the enrichment in `_meta`. With None, remove that record.

    The application's own entries in `_meta` stay.
    """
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
    changes: Sequence[Change],
    changes_for: Callable[[Sequence[Json]], list[Change]],
    reject: Callable[[Rejection], object],
) -> int:
    """Write the changes, and return how many documents were changed.

    A document that the application has written in the meantime is read again, and `changes_for` makes its change anew.
    """
    done = 0
    hits: list[Json] = []
    for attempt in range(CONFLICT_ROUNDS):
        changes = changes_for(hits) if attempt else changes
        for change in changes:
            foreign.check_version(index, change.hit)
        results = bulk.run(index.connection, _actions(index, changes))
        overtaken = []
        for place, result in results.items():
            hit = changes[int(place)].hit
            if result.get("result") == "created":  # we brought back a document whose deletion the server forgot
                undoing = _ENCODER.encode_lines([{"delete": _at_its_version(hit)}])
                bulk.run(index.connection, [bulk.BulkAction(place, undoing)])
            elif "error" not in result:
                done += 1
            elif result["status"] == 409:
                overtaken.append(hit)
            elif result["status"] != 404:  # 404 means that it was deleted meanwhile
                reject(Rejection(f"{index.name}/{hit['_id']}", describe(result["error"])))
        if not overtaken:
            return done
        hits = [document for document in _get(index, overtaken) if document["found"]]
    for hit in hits:
        reject(Rejection(f"{index.name}/{hit['_id']}", "the application keeps writing it; the next run tries again"))
    return done


def _address(hit: Json) -> Json:
    return {"_id": hit["_id"]} | ({"routing": hit["_routing"]} if "_routing" in hit else {})


def _at_its_version(hit: Json) -> Json:
    """A bulk header for a write that leaves the version as it is, and is refused after any later write.

    An application that counts its own versions 1, 2, 3 looks like any other, and needs the next number for itself.
    """
    return _address(hit) | {"version": hit["_version"], "version_type": "external_gte"}


def _actions(index: ConcreteIndex, changes: Sequence[Change]) -> Iterator[bulk.BulkAction]:
    """The bulk actions for the changes. Each is keyed by its position, since differently routed ids can be equal."""
    hits = [change.hit for change in changes]
    sources = _get(index, hits) if hits and foreign.can_be_written_whole(index) else [{}] * len(hits)
    keeps_versions = foreign.remembers_deletes(index)
    for place, ((hit, fields), whole) in enumerate(zip(changes, sources, strict=True)):
        header = _address(hit) | {"if_seq_no": hit["_seq_no"], "if_primary_term": hit["_primary_term"]}
        source = whole.get("_source") if whole.get("_seq_no") == hit["_seq_no"] else None
        # Indexing the whole document is preferred.
        # An update raises the version, cannot drop a field without a script, and rounds decimals to doubles.
        if source is not None:
            header = _at_its_version(hit) if keeps_versions else header
            theirs = {name: value for name, value in source.items() if name != enriched.FIELD}
            lines = [{"index": header | {"pipeline": "_none"}}, theirs | ({enriched.FIELD: fields} if fields else {})]
        else:
            lines = [{"update": header}, {"doc": {enriched.FIELD: fields}, "detect_noop": False}]
        yield bulk.BulkAction(str(place), _ENCODER.encode_lines(lines))


def _get(index: ConcreteIndex, hits: Sequence[Json]) -> list[Json]:
    found: list[Json] = index.request("POST", "/_mget", {"docs": [_address(hit) for hit in hits]})["docs"]
    for document in found:
        if "error" in document:
            raise index.connection.failure(500, document["error"])
    return found
