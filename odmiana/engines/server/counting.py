"""Counts for completion and for the panel beside the hits, each in one request."""

from collections import Counter
from collections.abc import Sequence

from odmiana.engines.common import MAX_TERM_LENGTH, bounded_term
from odmiana.engines.protocol import Counts, Survey
from odmiana.engines.query import Clause, Filters, Query
from odmiana.engines.server.connection import Connection, Json
from odmiana.engines.server.documents import SEPARATOR
from odmiana.engines.server.names import MAX_BUCKETS, aggregate, names_under, pattern_chunks, starting_with
from odmiana.engines.server.queries import Translator, to_filters
from odmiana.model import field_key, tagged_values

KEYS_PER_NAME = 3
"""How many of one name's keys are expected to share a prefix. Each takes a bucket."""
PARTS_PER_REQUEST = 50


def commonest_under(connection: Connection, prefix: str, filters: Filters, limit: int) -> dict[str, int]:
    prefix, size = prefix[:MAX_TERM_LENGTH], KEYS_PER_NAME * limit + 1
    if size <= MAX_BUCKETS:
        query = {"bool": {"filter": [{"prefix": {"odmiana.keys": prefix}}, *to_filters(filters)]}}
        counted = aggregate(connection, query, _terms("keyed_names", size, include=starting_with([prefix])))
        names = {bucket["key"].partition(SEPARATOR)[2]: bucket["doc_count"] for bucket in counted["buckets"]}
    if size > MAX_BUCKETS or (len(names) < limit and counted["sum_other_doc_count"]):
        names = names_under(connection, [prefix], filters, prefix=True)
    return dict(sorted(names.items(), key=lambda item: (-item[1], item[0]))[:limit])


def count_names(connection: Connection, queries: list[Json], limit: int) -> list[dict[str, int]]:
    if not (limit and queries):
        return [{} for _ in queries]
    each = {"filters": {"filters": queries}, "aggs": {"names": _terms("names", limit)}}
    counted = aggregate(connection, {"bool": {"should": queries}}, each)
    return [{name["key"]: name["doc_count"] for name in own["names"]["buckets"]} for own in counted["buckets"]]


def revision(connection: Connection) -> str:
    """Every write takes a higher sequence number. The server caches this answer until a refresh changes it."""
    sums = {"writes": {"sum": {"field": "_seq_no"}}, "names": {"value_count": {"field": "odmiana.names"}}}
    each = {"terms": {"field": "_index", "size": MAX_BUCKETS}, "aggs": sums}
    return str(aggregate(connection, {"match_all": {}}, each)["buckets"])


def languages(connection: Connection) -> list[str]:
    counted = aggregate(connection, {"match_all": {}}, _terms("lang", MAX_BUCKETS))
    return sorted(bucket["key"] for bucket in counted["buckets"])


def count(connection: Connection, translator: Translator, query: Query, parts: Sequence[Clause]) -> Counts:
    counts: list[int] = []
    for start in range(0, max(1, len(parts)), PARTS_PER_REQUEST):
        filters = list(map(translator.filter, parts[start : start + PARTS_PER_REQUEST]))
        answer = _ask(
            connection, translator.query(query), {"parts": {"filters": {"filters": filters}}} if filters else {}
        )
        counts += [bucket["doc_count"] for bucket in answer["aggregations"]["parts"]["buckets"]] if filters else []
    return Counts(answer["hits"]["total"]["value"], counts)


def survey(connection: Connection, translator: Translator, query: Query, forms_of: Sequence[str], limit: int) -> Survey:
    starts = [name + SEPARATOR for name in dict.fromkeys(forms_of)]
    forms = {
        f"forms{at}": _terms("forms", MAX_BUCKETS, include=starting_with(some))
        for at, some in enumerate(pattern_chunks(starts))
    }
    days = {"histogram": {"field": "odmiana.day", "interval": 1, "min_doc_count": 1}}
    answer = _ask(connection, translator.query(query), {"days": days, "names": _terms("names", max(1, limit)), **forms})
    counted = {
        title: [(bucket["key"], bucket["doc_count"]) for bucket in found["buckets"]]
        for title, found in answer["aggregations"].items()
    }
    by_form: Counter[str] = Counter()
    for title in forms:
        for term, documents in counted[title]:
            by_form[term.partition(SEPARATOR)[2]] += documents
    by_day = {int(day): documents for day, documents in counted["days"]}
    return Survey(by_day, dict(counted["names"][:limit]), dict(by_form))


def count_values(connection: Connection, query: Json, fields: Sequence[str], limit: int) -> list[dict[str, int]]:
    """Tags are in lower case, so each value's spelling is taken from one document that has it."""
    example = {"aggs": {"example": {"top_hits": {"size": 1, "_source": ["fields"], "sort": ["_doc"]}}}}
    keys = list(map(field_key, fields))
    each = {
        str(at): _terms("tags", limit, include=starting_with([f"{key}="[:MAX_TERM_LENGTH]])) | example
        for at, key in enumerate(keys)
    }
    counted = _ask(connection, query, each).get("aggregations", {})
    return [
        {text: bucket["doc_count"] for bucket in counted[str(at)]["buckets"] for text in _spelling(key, bucket)}
        for at, key in enumerate(keys)
    ]


def _spelling(key: str, bucket: Json) -> list[str]:
    values = tagged_values(bucket["example"]["hits"]["hits"][0].get("_source", {}).get("fields", {}))
    return [own.text for own in values if own.key == key and bounded_term(own.tag) == bucket["key"]][:1]


def _terms(field: str, size: int, **options: str) -> Json:
    # Each shard offers far more terms than are wanted, so that their counts add up fully.
    return {"terms": {"field": f"odmiana.{field}", "size": size, "shard_size": size + 5000, **options}}


def _ask(connection: Connection, query: Json, aggregations: Json) -> Json:
    body = {"size": 0, "track_total_hits": True, "query": query, "aggs": aggregations}
    return connection.request("POST", f"{connection.index_path}/_search", body)
