"""The proxy's median time, as a ratio to that of sending the rewritten query straight to the server.

    python benchmarks/proxy.py ARTICLES http://localhost:9200 [--enrich]

The articles go into a new index with default mappings, and the queries are the full names in them. The direct query
is the one that the proxy sends, made beforehand. A name is new the first time that the proxy meets it.
The last ratio is to the query as the application wrote it, which finds fewer forms and so is less work.
"""

import argparse
import json
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import islice
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import odmiana

BATCH = 48
"""Queries sent one way before the other way has its turn, so that both meet the same load."""
HIGHLIGHT = {"highlight": {"fields": {"text": {}}}}


def match(name: str) -> dict[str, Any]:
    return {"query": {"match": {"text": {"query": name, "operator": "and"}}}}


def framework(name: str) -> dict[str, Any]:
    """The shape that ElasticPress sends: a phrase, all the words with typos, and all the words across fields."""
    kinds = (
        {"type": "phrase", "boost": 3},
        {"operator": "and", "fuzziness": "AUTO"},
        {"operator": "and", "type": "cross_fields"},
    )
    choices = [{"multi_match": {"query": name, "fields": ["text"], **kind}} for kind in kinds]
    return {"query": {"function_score": {"query": {"bool": {"should": choices}}}}} | HIGHLIGHT


SHAPES = {"bare": match, "highlighted": lambda name: match(name) | HIGHLIGHT, "framework": framework}


def call(connection: HTTPConnection, method: str, path: str, body: bytes | None = None) -> float:
    start = time.perf_counter()
    connection.request(method, path, body, {"content-type": "application/json"})
    reply = connection.getresponse()
    answer = reply.read()
    if reply.status != 200 or reply.getheader("x-odmiana") == "failed":
        sys.exit(f"{path}: {reply.status} {answer[:200]!r}")
    return time.perf_counter() - start


def timed(url: str, path: str, bodies: list[bytes], clients: int) -> list[float]:
    def client(number: int) -> list[float]:
        connection = HTTPConnection(urlsplit(url).netloc)
        connection.connect()
        times = [call(connection, "POST", path, body) for body in bodies[number::clients]]
        connection.close()
        return times

    with ThreadPoolExecutor(clients) as pool:
        return [seconds for times in pool.map(client, range(clients)) for seconds in times]


def compare(server: str, index: str, names: list[str], clients: int, shape: str) -> None:
    rewriter, path = odmiana.Rewriter("pl", index=f"{server}/{index}"), f"/{index}/_search"
    bodies = list(map(SHAPES[shape], names))
    original = [json.dumps(body).encode() for body in bodies]
    rewritten = [json.dumps(rewriter.plan(body).body).encode() for body in bodies]
    timed(server, path, rewritten * 3 + original, 2)  # warms the server
    command = [sys.executable, "-m", "odmiana", "proxy", "--upstream", server, "--port", "0"]
    times: dict[str, list[float]] = {"direct": [], "original": [], "new": [], "repeated": []}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            proxy = process.stderr.readline().split()[-3]
            for start in range(0, len(names), BATCH):
                batch = slice(start, start + BATCH)
                times["new"] += timed(proxy, path, original[batch], clients)
                times["direct"] += timed(server, path, rewritten[batch] * 2, clients)
                times["original"] += timed(server, path, original[batch] * 2, clients)
                times["repeated"] += timed(proxy, path, original[batch] * 2, clients)
        finally:
            process.terminate()
    direct, unchanged, new, repeated = (1000 * median(seconds) for seconds in times.values())
    print(
        f"{clients:2} clients {shape:12} direct {direct:5.1f} ms; through the proxy: new {new / direct:.2f}, "
        f"repeated {repeated / direct:.2f}; new against the original query ({unchanged:.1f} ms): {new / unchanged:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles")
    parser.add_argument("server")
    parser.add_argument("--documents", type=int, help="default: all")
    parser.add_argument("--queries", type=int, default=288)
    parser.add_argument("--enrich", action="store_true")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--clients", nargs="+", type=int, default=[1, 16])
    args = parser.parse_args()

    texts = [document.content for document in islice(odmiana.read(args.articles), args.documents)]
    people = (mention.person for found in odmiana.load("pl").extract_many(texts[:500]) for mention in found)
    names = [name for name in dict.fromkeys(people) if len(name.split()) == 2][: args.queries]
    index, connection = f"odmiana-benchmark-{uuid.uuid4().hex[:8]}", HTTPConnection(urlsplit(args.server).netloc)
    try:
        for start in range(0, len(texts), 500):
            rows = (row for text in texts[start : start + 500] for row in ({"index": {}}, {"text": text}))
            call(connection, "POST", f"/{index}/_bulk", "".join(json.dumps(row) + "\n" for row in rows).encode())
        call(connection, "POST", f"/{index}/_refresh")
        if args.enrich:
            odmiana.enrich(f"{args.server}/{index}", ["text"])
            call(connection, "POST", f"/{index}/_refresh")
        call(connection, "POST", f"/{index}/_forcemerge?max_num_segments=5")  # or merging runs beside the timing
        print(f"{len(texts)} documents, {len(names)} names")
        for shape in args.shapes:
            for clients in args.clients:
                compare(args.server, index, names, clients, shape)
    finally:
        call(connection, "DELETE", f"/{index}")


if __name__ == "__main__":
    main()
