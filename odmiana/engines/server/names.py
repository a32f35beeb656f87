"""Names by their keys, counted from the documents themselves, so that no dictionary can go stale or leak.

Each document holds a term `key<TAB>name` for each key of its names. The terms that start with a wanted key
are picked by a regular expression, which the server runs against its sorted terms.
"""

import re
from collections.abc import Iterator, Sequence

from odmiana.engines.changes import chunks
from odmiana.engines.common import bounded_term
from odmiana.engines.query import Filters
from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.documents import SEPARATOR
from odmiana.engines.server.queries import to_filters

# Lucene takes long to compile a large alternation, and refuses a huge one.
KEYS_PER_PATTERN = 64
# The default of `index.max_regex_length`, which is not ours to raise on an application's index.
PATTERN_LENGTH = 1000
MAX_BUCKETS = 10_000
_FIELD = "odmiana.keyed_names"
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def names_under(connection: Connection, keys: Sequence[str], filters: Filters, prefix: bool) -> dict[str, int]:
    wanted = sorted({bounded_term(key) for key in keys})
    conditions = to_filters(filters)
    if not prefix and len(wanted) > KEYS_PER_PATTERN:
        # A long list is mostly guesses at a typo, of which few are in the index.
        wanted = _existing(connection, wanted)
    return _names(connection, wanted, conditions, prefix=prefix)


def _names(connection: Connection, wanted: list[str], conditions: list[Json], *, prefix: bool) -> dict[str, int]:
    names = {}
    for some in pattern_chunks(wanted):
        if prefix:
            starts, has_key = some, _any_prefix(some)
        else:
            starts, has_key = [key + SEPARATOR for key in some], {"terms": {"odmiana.keys": some}}
        for term, documents in _terms_starting(connection, starts, [has_key, *conditions]):
            names[term.partition(SEPARATOR)[2]] = documents
    return names


def names_with_both(connection: Connection, keys: Sequence[str], qualifiers: Sequence[str]) -> dict[str, int]:
    """The names with a qualifier in the documents that have a key. One that has the key too is in no others."""
    has_key = [{"terms": {"odmiana.keys": sorted({bounded_term(key) for key in keys})}}]
    return _names(connection, sorted(set(qualifiers)), has_key, prefix=False)


def _any_prefix(prefixes: list[str]) -> Json:
    return {"bool": {"should": [{"prefix": {"odmiana.keys": prefix}} for prefix in prefixes]}}


def _existing(connection: Connection, keys: list[str]) -> list[str]:
    found = []
    for some in chunks(keys, MAX_BUCKETS):
        query = {"terms": {"odmiana.keys": some}}
        counted = aggregate(connection, query, {"terms": {"field": "odmiana.keys", "include": some, "size": len(some)}})
        found += [bucket["key"] for bucket in counted["buckets"]]
    return found


def starting_with(starts: list[str]) -> str:
    # Not ".*": OpenSearch 2.19 has a short cut for that, which crashes on a prefix past its last term.
    return f"({'|'.join(map(_escape, starts))}).+"


def _terms_starting(connection: Connection, starts: list[str], conditions: list[Json]) -> Iterator[tuple[str, int]]:
    query = {"bool": {"filter": conditions}}
    aggregation = {"terms": {"field": _FIELD, "include": starting_with(starts), "size": MAX_BUCKETS}}
    counted = aggregate(connection, query, aggregation)
    if not counted["sum_other_doc_count"]:
        yield from ((bucket["key"], bucket["doc_count"]) for bucket in counted["buckets"])
    else:
        for start in starts:
            yield from _walk(connection, start, query)


def _walk(connection: Connection, start: str, query: Json) -> Iterator[tuple[str, int]]:
    """Page through the terms from `start` on, where there are too many for one answer."""
    after = start
    while True:
        sources = [{"term": {"terms": {"field": _FIELD}}}]
        page = {"composite": {"sources": sources, "after": {"term": after}, "size": MAX_BUCKETS}}
        buckets = aggregate(connection, query, page)["buckets"]
        for bucket in buckets:
            after = bucket["key"]["term"]
            if not after.startswith(start):
                return
            yield after, bucket["doc_count"]
        if len(buckets) < MAX_BUCKETS:
            return


def aggregate(connection: Connection, query: Json, aggregation: Json) -> Json:
    body = {"size": 0, "track_total_hits": False, "query": query, "aggs": {"counted": aggregation}}
    counted: Json = connection.request("POST", f"{connection.index_path}/_search", body)["aggregations"]["counted"]
    return counted


def _escape(start: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", start) or "()"


def pattern_chunks(keys: list[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    length = len("().+")
    for key in keys:
        added = len(f"{_escape(key)}{SEPARATOR}|".encode("utf-16-le")) // 2  # as Java counts
        if chunk and (len(chunk) == KEYS_PER_PATTERN or length + added > PATTERN_LENGTH):
            yield chunk
            chunk, length = [], len("().+")
        chunk.append(key)
        length += added
    if chunk:
        yield chunk
