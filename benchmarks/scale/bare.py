"""The baselines: each engine with the bare text in it, as it comes. `python bare.py FILE TARGET` loads one."""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import urllib3

FIELDS = ("title", "snippet", "text")
_pool = urllib3.PoolManager(timeout=600, retries=False)


def call(method: str, url: str, body: object = None) -> Any:
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    reply = _pool.request(method, url, body=data, headers={"content-type": "application/json"})
    if reply.status != 200:
        sys.exit(f"{url}: {reply.status} {reply.data[:300]!r}")
    return reply.json()


def _rows(path: str) -> Iterator[dict[str, Any]]:
    with Path(path).open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def load(path: str, target: str) -> None:
    rows = _rows(path)
    if not target.startswith("http"):
        with closing(sqlite3.connect(target)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute(f"CREATE VIRTUAL TABLE bare USING fts5({', '.join(FIELDS)})")
            while batch := list(islice(rows, 1000)):
                with connection:
                    connection.executemany("INSERT INTO bare VALUES (:title, :snippet, :text)", batch)
        return
    mappings = {"properties": {field: {"type": "text"} for field in FIELDS}}
    call("PUT", target, {"mappings": mappings})
    while batch := list(islice(rows, 1000)):
        lines = (line for row in batch for line in ({"index": {"_id": row["id"]}}, {key: row[key] for key in FIELDS}))
        body = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()
        if call("POST", f"{target}/_bulk?filter_path=errors", body)["errors"]:
            sys.exit(f"{target} refused a document")
    call("POST", f"{target}/_refresh")


def megabytes(target: str) -> float:
    """A server's index is merged first, which also keeps merges from running beside the queries."""
    if not target.startswith("http"):
        return Path(target).stat().st_size / 1e6
    call("POST", f"{target}/_forcemerge?max_num_segments=5")
    call("POST", f"{target}/_flush")
    call("POST", f"{target}/_refresh")
    return (
        sum(
            segment["size_in_bytes"]
            for index in call("GET", f"{target}/_segments")["indices"].values()
            for copies in index["shards"].values()
            for segment in copies[0]["segments"].values()
        )
        / 1e6
    )


def fuzzy_body(query: str) -> dict[str, Any]:
    return {"query": {"match": {"text": {"query": query, "fuzziness": "AUTO"}}}, "highlight": {"fields": {"text": {}}}}


class Bare:
    """A server's fuzzy match with highlighting, or FTS5's phrase query with snippets."""

    def __init__(self, target: str) -> None:
        self.target = target
        self._connection = None if target.startswith("http") else sqlite3.connect(target)

    def search(self, query: str) -> object:
        if self._connection is None:
            return call("POST", f"{self.target}/_search", fuzzy_body(query))
        statement = "SELECT rowid, snippet(bare, -1, '[', ']', '…', 30) FROM bare(?) ORDER BY rank LIMIT 10"
        phrase = query.replace('"', "")
        return self._connection.execute(statement, [f'"{phrase}"']).fetchall()


if __name__ == "__main__":
    load(*sys.argv[1:])
