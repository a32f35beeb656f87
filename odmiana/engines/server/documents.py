"""The index's mapping, and records to and from the server's documents."""

import struct
from datetime import datetime
from hashlib import sha256

import msgspec

from odmiana.engines.common import bounded_term, bounded_words, forms_by_name, instant, prominences
from odmiana.engines.mentions import PackedMentions, pack_mentions, unpack_mentions
from odmiana.engines.protocol import FORMAT_VERSION, Detail, EngineHit, Record
from odmiana.engines.server.connection import Json
from odmiana.model import Document

# Joins a key to a name, and a name to its prominence. Neither holds a control character.
SEPARATOR = "\t"
MARKED = "marked"
"""The name of the clause that marks hits, and of the aggregation that counts them."""
_MAX_ID_BYTES = 512
_HASHED_ID = "sha256:"

_SHOWN = {"type": "text", "index": False}
_FACET = {"type": "keyword", "ignore_above": 1000}
_COUNTED_ONLY = {"type": "keyword", "index": False}
_KEY_FIELDS: Json = {
    "keys": {"type": "keyword"},
    "keyed_names": _COUNTED_ONLY,
    "names": _COUNTED_ONLY,
    "ranked_names": {"type": "keyword"},
}
NAME_MAPPING: Json = {"people": _FACET, "bases": _FACET, "variants": _FACET, **_KEY_FIELDS}
_SEARCH_FIELDS: Json = {
    "words": {"type": "text", "analyzer": "whitespace"},
    **_KEY_FIELDS,
    "forms": {"type": "keyword"},
    "tags": {"type": "keyword"},
    "day": {"type": "integer"},
    "instant": {"type": "long", "index": False},
}
INDEX_DEFINITION: Json = {
    "settings": {
        "index.codec": "best_compression",
        "index.query.default_field": ["odmiana.words", "odmiana.people"],
    },
    "mappings": {
        "_meta": {"odmiana": {"format_version": FORMAT_VERSION, "settings": {}}},
        "dynamic": False,
        # Nothing is left out of `_source`, since the server's `_update` and `_reindex` index only what is there.
        "properties": {
            "id": {"type": "keyword"},
            "title": _SHOWN,
            "snippet": _SHOWN,
            "text": _SHOWN,
            "url": _FACET | {"index": False},
            # Java refuses a few offsets that Python allows. We filter and sort on `day` and `instant`.
            "date": {"type": "date", "ignore_malformed": True},
            "fields": {"type": "object", "enabled": False},
            "odmiana": {
                "properties": {
                    "lang": {"type": "keyword"},
                    "mentions": _SHOWN,
                    **NAME_MAPPING,
                    **_SEARCH_FIELDS,
                }
            },
        },
    },
}

_MENTIONS_DECODER = msgspec.json.Decoder(PackedMentions)


def server_id(document_id: str) -> str:
    """The `_id`. An empty or long one would make the server refuse the whole bulk request."""
    encoded = document_id.encode()
    if 0 < len(encoded) <= _MAX_ID_BYTES and not document_id.startswith(_HASHED_ID):
        return document_id
    return _HASHED_ID + sha256(encoded).hexdigest()


def ranked_name(name: str, prominence: int) -> str:
    return f"{name}{SEPARATOR}{prominence}"


def name_fields(record: Record) -> Json:
    """The values of NAME_MAPPING's fields."""
    mentions, names = record.mentions, prominences(record)
    keyed = [(bounded_term(key), indexed.name) for indexed in record.names for key in indexed.keys + indexed.qualifiers]
    return {
        "people": list(dict.fromkeys(mention.person for mention in mentions if not mention.eponym)),
        "bases": list(dict.fromkeys(mention.base for mention in mentions)),
        "variants": list(dict.fromkeys(mention.text for mention in mentions)),
        "keys": sorted({key for key, _ in keyed}),
        "keyed_names": sorted(f"{key}{SEPARATOR}{name}" for key, name in keyed),
        "names": list(names),
        "ranked_names": [ranked_name(*item) for item in names.items()],
    }


def to_source(record: Record) -> Json:
    document, mentions = record.document, record.mentions
    ours = {
        "lang": record.lang,
        **name_fields(record),
        "mentions": msgspec.json.encode(pack_mentions(mentions)).decode() if mentions else None,
        "words": bounded_words(record.words),
        "forms": [f"{name}{SEPARATOR}{form}" for name, forms in forms_by_name(record).items() for form in forms],
        "tags": [bounded_term(tag) for tag in record.tags],
        "day": document.date.toordinal() if document.date else None,
    }
    shown = {
        "title": document.title,
        "snippet": document.snippet,
        "text": document.text,
        "url": document.url,
        "date": document.date.isoformat() if document.date else None,
        "fields": document.fields,
    }
    return {
        "id": document.id,
        **_filled(shown),
        "odmiana": _filled(ours) | {"instant": instant(document.date)},
    }


def _filled(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value}


def to_document(source: Json) -> Document:
    return Document(
        source["id"],
        source.get("text", ""),
        source.get("title", ""),
        source.get("snippet", ""),
        source.get("url", ""),
        datetime.fromisoformat(source["date"]) if "date" in source else None,
        source.get("fields", {}),
    )


def fetch_options(detail: Detail) -> Json:
    """The search options that fetch this much of a hit. Only a whole document needs `_source` to be read."""
    options: Json = {"_source": True} if detail == "document" else {"_source": False, "stored_fields": "_none_"}
    return options if detail == "id" else options | {"docvalue_fields": ["odmiana.ranked_names"]}


def prominences_of(hit: Json) -> dict[str, int]:
    """The names of a hit that was fetched with the doc values of `ranked_names`."""
    ranked = (term.rpartition(SEPARATOR) for term in hit.get("fields", {}).get("odmiana.ranked_names", ()))
    return {name: int(prominence) for name, _, prominence in ranked}


def bare_hit(hit: Json, document_id: str) -> EngineHit:
    """A hit without its document."""
    # The server prints the shortest decimal for its 32-bit score; this gives the exact value back.
    (score,) = struct.unpack("f", struct.pack("f", hit["_score"]))
    return EngineHit(document_id, score, prominences_of(hit), is_marked=MARKED in hit.get("matched_queries", ()))


def to_hit(hit: Json) -> EngineHit:
    """A hit of a search whose last sort key is the id."""
    if "_source" not in hit:
        return bare_hit(hit, hit["sort"][-1])
    document = to_document(hit["_source"])
    packed = hit["_source"].get("odmiana", {}).get("mentions")
    mentions = unpack_mentions(_MENTIONS_DECODER.decode(packed), document) if packed else ()
    return msgspec.structs.replace(bare_hit(hit, document.id), document=document, mentions=mentions)
