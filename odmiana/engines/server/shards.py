"""Reading the indexes behind a name shard by shard, since each shard numbers its writes by itself."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from odmiana.engines.changes import Checkpoint, Slice
from odmiana.engines.server import paging
from odmiana.engines.server.connection import Connection, Json, RefusedError, attempts
from odmiana.errors import EngineError, MissingIndexError

PAGE = 250
_STATS = "/_stats/docs?level=shards&filter_path=indices.*.shards.*.routing.primary,indices.*.shards.*.seq_no"


class ConcreteIndex(NamedTuple):
    """A real index, as opposed to an alias, with its mapping and settings as they were read."""

    name: str
    connection: Connection
    mappings: Json
    settings: dict[str, str]
    aliases: Json
    conditions: list[Json]
    """The filter of the alias that it was reached by."""

    def request(self, method: str, endpoint: str, body: Json | None = None) -> Json:
        """Send a request to one of this index's endpoints, such as `/_search`."""
        return self.connection.request(method, self.connection.index_path + endpoint, body)

    @property
    def shards(self) -> Sequence[int | None]:
        """The shards' numbers. Where a service hides them, None stands for the whole index."""
        count = self.settings.get("index.number_of_shards")
        return range(int(count)) if count else [None]

    @property
    def identity(self) -> str:
        """An index that is created again under the same name gets a new identity."""
        return self.settings.get("index.uuid", self.name)

    def key(self, shard: int | None) -> str:
        """The name of a shard in a `Checkpoint`."""
        return f"{self.identity}/{shard}"

    def query(self, *conditions: Json) -> Json:
        """A query for the documents that meet these conditions and the alias's filter."""
        return {"bool": {"filter": [*self.conditions, *conditions]}}

    def count(self, *conditions: Json) -> int:
        """The number of documents that meet these conditions and the alias's filter."""
        body = {"size": 0, "track_total_hits": True, "query": self.query(*conditions)}
        return int(self.request("POST", "/_search", body)["hits"]["total"]["value"])


def indexes_behind(connection: Connection) -> list[ConcreteIndex]:
    """The indexes that the connection's name stands for: itself, or all those of an alias."""
    found = connection.request("GET", f"{connection.index_path}?flat_settings=true")
    indexes = []
    for name, index in sorted(found.items()):
        if not (isinstance(index, dict) and "settings" in index):
            raise EngineError(f"{connection.location} does not answer like Elasticsearch or OpenSearch")
        aliases = index.get("aliases", {})
        conditions = [alias["filter"]] if "filter" in (alias := aliases.get(connection.index_name, {})) else []
        indexes.append(
            ConcreteIndex(name, connection.to(name), index["mappings"], index["settings"], aliases, conditions)
        )
    return indexes


def names_starting(prefix: Connection) -> list[str]:
    """The indexes, hidden or not, whose name or alias starts with the connection's name."""
    return list(prefix.request("GET", f"{prefix.index_path}*/_alias?expand_wildcards=open,hidden"))


def block_writes(index: ConcreteIndex, is_blocked: bool) -> None:
    """Close an index to writes, or open it again."""
    index.request("PUT", "/_settings", {"index.blocks.write": is_blocked or None})


def has_statistics(connection: Connection) -> bool:
    """Whether the service offers the statistics that `mark` needs. Serverless ones do not."""
    try:
        with suppress(MissingIndexError):
            connection.request("GET", connection.index_path + _STATS)
    except RefusedError as error:
        if error.is_absent_api:
            return False
        raise
    return True


def mark(indexes: list[ConcreteIndex], since: Checkpoint | None = None) -> Checkpoint:
    """Record how far each shard's writes have got. Once this returns, searches see every write up to that mark."""
    stored, begun = {}, {}
    for index in indexes:
        primaries = _primaries(index)
        for shard, numbers in primaries.items():
            stored[index.key(shard)], begun[index.key(shard)] = numbers["global_checkpoint"], numbers["max_seq_no"]
        if since is None or any(since.stored.get(key) != begun[key] for key in map(index.key, primaries)):
            index.request("POST", "/_refresh")
    return Checkpoint(stored, begun, stored == begun)


def _primaries(index: ConcreteIndex) -> dict[int, Json]:
    """Each shard's sequence numbers. After a restart the shards take a moment to come up."""
    for _ in attempts():
        shards = index.request("GET", _STATS).get("indices", {}).get(index.name, {}).get("shards", {})
        found = {
            int(shard): copy["seq_no"]
            for shard, copies in shards.items()
            for copy in copies
            if copy["routing"]["primary"] and "seq_no" in copy
        }
        if not (absent := len(index.shards) - len(found)):
            return found
    raise EngineError(f"{index.connection.location}: {absent} of {len(index.shards)} shards have no live primary")


def changed(
    index: ConcreteIndex, body: Json, since: Checkpoint, now: Checkpoint, part: Slice, page: int = PAGE
) -> Generator[Json, None, None]:
    """Yield one slice of the documents written after `since`. With an empty mark, all documents count as changed."""
    for shard in index.shards:
        start = since.stored.get(index.key(shard))
        if start is None:
            yield from scan_shard(index, shard, body, part=part, page=page)
        elif start != now.begun.get(index.key(shard)):
            yield from scan_shard(index, shard, body, {"range": {"_seq_no": {"gt": start}}}, part=part, page=page)


def scan_shard(
    index: ConcreteIndex, shard: int | None, body: Json, *conditions: Json, part: Slice | None = None, page: int = PAGE
) -> Iterator[Json]:
    """Yield the hits of one shard that meet the conditions, or only those in the slice `part`."""
    body = body | {"query": index.query(*conditions), "sort": ["_doc"]}
    if part and part.of > 1:
        # Slicing by `_id` gives every host the same slices, whichever replica it reads and whenever it does.
        body["slice"] = {"field": "_id", "id": part.number - 1, "max": part.of}
    size = min(page, int(index.settings.get("index.max_result_window", page)))
    with closing(paging.scroll(index.connection, body, shard=shard, size=size)) as hits:
        yield from hits
