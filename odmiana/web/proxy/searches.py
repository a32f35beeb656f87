"""The bodies of `_search`, `_msearch` and `_count`, and of their answers."""

import re
import zlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import unquote

import msgspec

from odmiana.errors import InputError
from odmiana.plugin.rewriting.rewriter import RewritePlan, Rewriter

LARGEST_BODY = 1 << 20
"""A search body of more bytes than this, packed or unpacked, is not rewritten."""
MOST_SEARCHES = 100

_ENDPOINT = re.compile(r"(?:/(_all|[^/_][^/]*))?/_(search|msearch|count)/?")
# Any other parameter may page, sort or cut the hits in ways that the body does not show.
_NEUTRAL_PARAMETERS = frozenset(
    {"allow_no_indices", "allow_partial_search_results", "expand_wildcards", "ignore_unavailable", "preference"}
    | {"max_concurrent_searches", "request_cache", "rest_total_hits_as_int", "routing", "search_type", "timeout"}
    | {"track_total_hits", "typed_keys"}
)
_URL_QUERY_OPTIONS = {"q": "query", "df": "default_field"} | {
    name: name for name in ("default_operator", "analyzer", "analyze_wildcard", "lenient")
}
# Decimals, so that no number in a document or a filter loses digits on its way through.
decode = msgspec.json.Decoder(float_hook=Decimal).decode
_encode = msgspec.json.Encoder(decimal_format="number").encode


class Endpoint(NamedTuple):
    """What a request's URL and headers say about the searches in its body."""

    name: str
    indexes: str
    may_rerank: bool
    url_query: dict[str, Any] | None = None
    """The query that `?q=` stands for."""


class SearchRequest(NamedTuple):
    """One search of a request, which in an `_msearch` has several."""

    indexes: str
    data: bytes
    body: Any
    header: bytes | None = None
    """The line before it in an `_msearch`."""


class _Shards(msgspec.Struct):
    failed: int = 0


class _Outcome(msgspec.Struct):
    status: int = 200
    shards: _Shards = msgspec.field(default_factory=_Shards, name="_shards")
    responses: list["_Outcome"] = []


def endpoint_of(method: str, path: str, parameters: Mapping[str, str], headers: Mapping[str, str]) -> Endpoint | None:
    """Returns None for a request that is passed through unread."""
    found = _ENDPOINT.fullmatch(path)
    if not found or method not in ("GET", "POST") or "source" in parameters:
        return None
    options = {option: parameters[name] for name, option in _URL_QUERY_OPTIONS.items() if name in parameters}
    url_query = {"query_string": options} if "q" in parameters and found[2] != "msearch" else None
    if "json" not in headers.get("content-type", "json" if url_query else ""):
        return None
    accept = headers.get("accept", "*/*")
    is_neutral = _NEUTRAL_PARAMETERS.issuperset(parameters.keys() - _URL_QUERY_OPTIONS.keys())
    may_rerank = found[2] != "count" and is_neutral and re.search(r"json|\*", accept)
    return Endpoint(found[2], unquote(found[1] or ""), bool(may_rerank), url_query)


def read_searches(endpoint: Endpoint, data: bytes, encoding: str) -> list[SearchRequest]:
    data = _unpacked(data, encoding) if data else data
    if endpoint.url_query:
        body = decode(data) if data.strip() else {}
        if "query" in body or "retriever" in body:
            raise InputError("the request has a query both in its URL and in its body")
        body |= {"query": endpoint.url_query}
        return [SearchRequest(endpoint.indexes, _encode(body), body)]
    if endpoint.name != "msearch":
        return [SearchRequest(endpoint.indexes, data, decode(data))]
    lines = data.rstrip().split(b"\n")
    if len(lines) % 2 or len(lines) > 2 * MOST_SEARCHES:
        raise InputError(f"expected up to {MOST_SEARCHES} pairs of lines")
    return [
        SearchRequest(_index_in(header) or endpoint.indexes, body, decode(body), header)
        for header, body in zip(lines[::2], lines[1::2], strict=True)
    ]


def _index_in(header: bytes) -> str:
    index = decode(header).get("index", "") if header.strip() else ""
    return index if isinstance(index, str) else ",".join(index)


def _unpacked(data: bytes, encoding: str) -> bytes:
    if encoding.lower() in ("", "identity"):
        return data
    unpacker = zlib.decompressobj(wbits=zlib.MAX_WBITS | 32)  # gzip or deflate, by its header
    data = unpacker.decompress(data, LARGEST_BODY)
    if not unpacker.eof:
        raise InputError(f"the body is cut short, or unpacks to more than {LARGEST_BODY} bytes")
    return data


def write_searches(searches: list[SearchRequest], plans: Iterable[RewritePlan]) -> bytes:
    return b"".join(
        _encode(plan.body) if search.header is None else b"%b\n%b\n" % (search.header, _encode(plan.body))
        for search, plan in zip(searches, plans, strict=True)
    )


def rewritten_path(endpoint: Endpoint, path: str) -> str:
    """The path and parameters for a rewritten body, which a `?q=` would overrule."""
    if not endpoint.url_query:
        return path
    path, _, parameters = path.partition("?")
    kept = [own for own in parameters.split("&") if unquote(own.partition("=")[0]) not in _URL_QUERY_OPTIONS]
    return f"{path}?{'&'.join(kept)}" if kept else path


def with_content_type(headers: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A request that had only `?q=` may have named no type for a body."""
    has_type = any(name.lower() == "content-type" for name, _ in headers)
    return headers if has_type else [*headers, ("content-type", "application/json")]


def reasons_of(plans: Iterable[RewritePlan]) -> str:
    """Why the searches were left alone, for a header."""
    return ", ".join(dict.fromkeys(plan.reason for plan in plans if plan.reason))


def is_refused(status: int, answer: bytes, plans: list[RewritePlan]) -> bool:
    """Whether the server failed in a way that rewriting may have caused, as with too many clauses."""
    if status != 200:
        return status in (400, 500)
    try:
        whole = msgspec.json.decode(answer, type=_Outcome)
    except msgspec.DecodeError:  # the caller asked for another format
        return False
    outcomes = zip(whole.responses or [whole], plans, strict=False)
    return any(plan.is_changed and (each.status in (400, 500) or each.shards.failed) for each, plan in outcomes)


def reranked(rewriters: list[Rewriter], endpoint: Endpoint, plans: list[RewritePlan], answer: bytes) -> bytes:
    if not any(plan.asked for plan in plans):
        return answer
    response = decode(answer)
    if endpoint.name != "msearch":
        return _encode(rewriters[0].finish(plans[0], response))
    parts = zip(rewriters, plans, response["responses"], strict=True)
    return _encode(response | {"responses": [rewriter.finish(plan, each) for rewriter, plan, each in parts]})
