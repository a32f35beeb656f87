"""Fetches hits at any depth. Deep pages use scrolling, the only way that all supported servers share."""

from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from odmiana.engines.server.connection import Connection, Json
from odmiana.errors import EngineError

# The servers' default `index.max_result_window`.
WINDOW = 10_000
SCROLL_PAGE = 1000
# The time a caller may spend on one page.
KEEP_ALIVE = "10m"


class ServerPage(NamedTuple):
    total: int
    hits: list[Json]
    aggregations: Json


def page(connection: Connection, body: Json, offset: int, limit: int | None) -> ServerPage:
    """The hits from `offset` on."""
    end = None if limit is None else offset + limit
    start = min(offset, WINDOW)
    size = min(WINDOW if end is None else end, WINDOW) - start
    window = {"from": start if size else 0, "size": size, "track_total_hits": True}
    answer = connection.request("POST", f"{connection.index_path}/_search", body | window)
    total, aggregations = answer["hits"]["total"]["value"], answer.get("aggregations", {})
    if min(total, total if end is None else end) <= max(offset, WINDOW):
        return ServerPage(total, answer["hits"]["hits"], aggregations)
    with closing(scroll(connection, {key: part for key, part in body.items() if key != "aggs"})) as scrolled:
        deep = list(islice(scrolled, offset, end))
    # Scrolling takes a snapshot of its own, which may be newer.
    return ServerPage(offset + len(deep) if deep and end is None else total, deep, aggregations)


def scroll(
    connection: Connection, body: Json, *, shard: int | None = None, size: int | None = None
) -> Generator[Json, None, None]:
    """Yield every hit from one snapshot of the index, or of one shard. A lost page raises."""
    path = f"{connection.index_path}/_search?scroll={KEEP_ALIVE}"
    if shard is not None:
        path += f"&preference=_shards:{shard}"
    answer = connection.request("POST", path, body | {"size": size or SCROLL_PAGE, "track_total_hits": True})
    remaining = answer["hits"]["total"]["value"]
    try:
        while hits := answer["hits"]["hits"]:
            yield from hits
            remaining -= len(hits)
            if not remaining:
                return
            next_page = {"scroll": KEEP_ALIVE, "scroll_id": answer["_scroll_id"]}
            answer = connection.request("POST", "/_search/scroll", next_page)
        # A request that is repeated after a gateway lost its answer gets the page after the lost one.
        if remaining:
            raise EngineError(f"{connection.location} left out {remaining} of the documents: try again")
    finally:
        with suppress(EngineError, KeyError):  # left alone, it expires
            connection.request("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})
