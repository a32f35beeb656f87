"""An application's own index with our name fields added: how to tell one, and what the fields are.

All that we add to a document is one object, `odmiana`, which is also in its `_source`:

    keys, keyed_names, names, ranked_names   as in our own index, so `names.py` and name clauses work alike
    people, bases, variants                  as in our own index, for facets and highlighting
    stamp                                    tells that the document is enriched, and from which fields
    digest                                   of the text and the packs, to tell what has changed; not indexed

The names are those of all the source fields together. There is no `id`, `words`, `tags` or `day`, so a query
must do without `only_in`, bonuses, word clauses and filters. Any document may lack the object: it is new,
or the application has written it anew.
"""

from collections.abc import Sequence
from hashlib import blake2b

import msgspec
from msgspec import Struct

from odmiana.engines.common import check_format
from odmiana.engines.protocol import Record
from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.documents import NAME_MAPPING, name_fields
from odmiana.errors import EngineError

FORMAT_VERSION = 1
FIELD = "odmiana"
META_KEY = "odmiana_enriched"
PROPERTIES: Json = {**NAME_MAPPING, "stamp": {"type": "keyword"}, "digest": {"type": "object", "enabled": False}}


class Enrichment(Struct, frozen=True):
    """What an enriched index keeps in its mapping's `_meta`."""

    fields: tuple[str, ...]
    """The dotted `_source` paths that were read, in the order given."""
    settings: dict[str, str] = {}
    """The language and labels that `enrich` saved for its later runs."""
    format_version: int = FORMAT_VERSION

    @property
    def documents(self) -> Json:
        """A filter for the documents that are enriched from these fields, whether or not they name anyone."""
        return {"term": {f"{FIELD}.stamp": stamp(self.fields)}}


def stamp(fields: Sequence[str]) -> str:
    # A hash, since an application's search over all fields would match a plain name such as "title".
    return blake2b(msgspec.json.encode(sorted(fields)), digest_size=8).hexdigest()


def enrichment_of(mappings: Json, location: str) -> Enrichment | None:
    """Reads one index's `mappings`. Returns None if the index is not enriched; our own index never is."""
    saved = mappings.get("_meta", {}).get(META_KEY)
    if saved is None:
        return None
    try:
        enrichment = msgspec.convert(saved, Enrichment)
    except msgspec.ValidationError as error:
        raise EngineError(f"{location} has a damaged _meta.{META_KEY}: {error}") from None
    check_format(enrichment.format_version, location, FORMAT_VERSION)
    return enrichment


def enrichments(connection: Connection) -> dict[str, Enrichment | None]:
    """The enrichment of each index behind the connection's name, since those behind one alias may differ."""
    found = connection.request("GET", f"{connection.index_path}/_mapping")
    return {name: enrichment_of(index.get("mappings", {}), connection.location) for name, index in found.items()}


def to_fields(record: Record, fields: Sequence[str], digest: str) -> Json:
    """The `odmiana` object. Empty lists stay in, because an update keeps whatever it does not name."""
    return name_fields(record) | {"stamp": stamp(fields), "digest": digest}
