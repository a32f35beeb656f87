"""The proxy's median time, as a ratio to that of sending the rewritten query straight to the server.

    python benchmarks/proxy.py ARTICLES http://localhost:9200 [--enrich]

The articles go into a new index with default mappings, and the queries are the full names in them. The direct query
is the one that the proxy sends, made beforehand. A name is new the first time that the proxy meets it.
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
from urllib.parse import urlsplit

import odmiana

BATCH = 48
"""Queries sent one way before the other way has its turn, so that both meet the same load."""
SHAPES = {"bare": {}, "highlighted": {"highlight": {"fields": {"text": {}}}}}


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
    bodies = [{"query": {"match": {"text": {"query": name, "operator": "and"}}}} | SHAPES[shape] for name in names]
    original = [json.dumps(body).encode() for body in bodies]
    rewritten = [json.dumps(rewriter.plan(body).body).encode() for body in bodies]
    timed(server, path, rewritten * 3, 2)  # warms the server
    command = [sys.executable, "-m", "odmiana", "proxy", "--upstream", server, "--port", "0"]
    times: dict[str, list[float]] = {"direct": [], "new": [], "repeated": []}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            proxy = process.stderr.readline().split()[-3]
            for start in range(0, len(names), BATCH):
                batch = slice(start, start + BATCH)
                times["new"] += timed(proxy, path, original[batch], clients)
                times["direct"] += timed(server, path, rewritten[batch] * 2, clients)
                times["repeated"] += timed(proxy, path, original[batch] * 2, clients)
        finally:
            process.terminate()
    direct = median(times.pop("direct"))
    ratios = ", ".join(f"{kind} {median(seconds) / direct:.2f}" for kind, seconds in times.items())
    print(f"{clients:2} clients {shape:12} direct {direct * 1000:5.1f} ms; through the proxy: {ratios}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles")
    parser.add_argument("server")
    parser.add_argument("--documents", type=int, help="default: all")
    parser.add_argument("--queries", type=int, default=288)
    parser.add_argument("--enrich", action="store_true")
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
        for shape in SHAPES:
            for clients in (1, 16):
                compare(args.server, index, names, clients, shape)
    finally:
        call(connection, "DELETE", f"/{index}")


if __name__ == "__main__":
    main()
