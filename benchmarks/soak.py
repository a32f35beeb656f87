"""Errors and memory of `serve` or `proxy` under many clients at once.

    python benchmarks/soak.py serve ARTICLES [--seconds 120]
    python benchmarks/soak.py proxy ARTICLES --server http://localhost:9200 [--enrich]

The articles go into a new index. The queries are their names and words in several shapes, with strangers and typos
that seldom repeat, so the caches fill and then have to evict. The exit status is 1 if any request failed.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import aiohttp
import psutil

import odmiana

SAMPLES = 12
GOOD_OUTCOMES = (None, "rewritten", "unchanged")

Call = tuple[str, str, dict[str, Any]]
"""A method, a path, and the client's arguments."""


def queries(texts: list[str]) -> Iterator[str]:
    draw = random.Random(0)
    names = [mention.text for found in odmiana.load("pl").extract_many(texts) for mention in found]
    words = re.findall(r"\w{4,}", " ".join(texts[:200]))
    while True:
        name, other, word = draw.choice(names), draw.choice(names), draw.choice(words)
        at = draw.randrange(len(name))
        typo = name[:at] + draw.choice("aeikorsz") + name[at + 1 :]
        stranger = f"{name.split()[0]} {other.split()[-1]}"
        yield draw.choice([name, name.lower(), f"{name} {word}", f"{name} + {other}", f'"{word}"', typo, stranger])


def api_call(query: str, turn: int) -> Call:
    if turn % 5 == 0:
        return "GET", "/api/people", {"params": {"q": query[:4], "brief": "true"}}
    option = ({}, {"panel": "true"}, {"explain": "true"}, {"order": "date", "page": "2"})[turn % 4]
    return "GET", "/api/search", {"params": {"q": query} | option}


def search_call(index: str, query: str, turn: int) -> Call:
    leaf = (
        {"match": {"text": {"query": query, "operator": "and"}}},
        {"match_phrase": {"text": query}},
        {"simple_query_string": {"query": query, "fields": ["text"]}},
    )[turn % 3]
    return "POST", f"/{index}/{'_search' if turn % 7 else '_count'}", {"json": {"query": leaf}}


@contextmanager
def running(*arguments: str) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "odmiana", *arguments, "--port", "0"]
    # A file, since a pipe that nobody reads would stop a server that logs.
    with tempfile.NamedTemporaryFile() as log, subprocess.Popen(command, stderr=log) as process:
        try:
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", Path(log.name).read_text("utf-8"))):
                try:
                    process.wait(0.1)
                except subprocess.TimeoutExpired:
                    continue
                sys.exit(Path(log.name).read_text("utf-8"))
            yield address[0], psutil.Process(process.pid)
        finally:
            process.terminate()


async def soak(url: str, process: psutil.Process, calls: Iterator[Call], clients: int, seconds: float) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    is_over = asyncio.Event()

    async def client() -> None:
        async with aiohttp.ClientSession(url, timeout=aiohttp.ClientTimeout(total=60)) as session:
            while not is_over.is_set():
                method, path, arguments = next(calls)
                try:
                    async with session.request(method, path, **arguments) as reply:
                        await reply.read()
                    own = reply.headers.get("x-odmiana")
                    outcomes["ok" if reply.status == 200 and own in GOOD_OUTCOMES else f"{reply.status} {own}"] += 1
                except (aiohttp.ClientError, TimeoutError) as error:
                    outcomes[type(error).__name__] += 1

    async with asyncio.TaskGroup() as group:
        for _ in range(clients):
            group.create_task(client())
        for sample in range(1, SAMPLES + 1):
            await asyncio.sleep(seconds / SAMPLES)
            memory = process.memory_info().rss / 1e6
            print(f"{sample * seconds / SAMPLES:6.1f} s {outcomes.total():8} requests {memory:6.1f} MB", flush=True)
        is_over.set()
    return outcomes


Site = tuple[list[str], Callable[[str, int], Call]]
"""A command, and what to ask of it."""


@contextmanager
def own_index(documents: list[odmiana.Document]) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        with odmiana.Index(f"{folder}/index.db", lang="pl") as index:
            index.add(documents, workers=1)
        yield ["serve", "--index", f"{folder}/index.db"], api_call


@contextmanager
def foreign_index(texts: list[str], server: str, enrich: bool) -> Iterator[Site]:
    index = f"odmiana-benchmark-{uuid.uuid4().hex[:8]}"

    def call(method: str, path: str, body: str = "") -> None:
        headers = {"content-type": "application/json"}
        urlopen(Request(f"{server}/{index}{path}", body.encode() or None, headers, method=method)).close()

    call("PUT", "")
    try:
        rows = (row for text in texts for row in ({"index": {}}, {"text": text}))
        call("POST", "/_bulk?refresh=true", "".join(json.dumps(row) + "\n" for row in rows))
        if enrich:
            odmiana.enrich(f"{server}/{index}", ["text"])
            call("POST", "/_refresh")
        yield ["proxy", "--upstream", server], lambda query, turn: search_call(index, query, turn)
    finally:
        call("DELETE", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=["serve", "proxy"])
    parser.add_argument("articles")
    parser.add_argument("--server", help="the proxy's upstream")
    parser.add_argument("--enrich", action="store_true")
    parser.add_argument("--documents", type=int, default=3000)
    parser.add_argument("--distinct", type=int, help="repeat this many queries, to tell a leak from filling caches")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=120)
    args = parser.parse_args()
    if args.command == "proxy" and not args.server:
        parser.error("proxy needs --server")

    documents = list(islice(odmiana.read(args.articles), args.documents))
    texts = [document.content for document in documents]
    site = own_index(documents) if args.command == "serve" else foreign_index(texts, args.server, args.enrich)
    asked = cycle(islice(queries(texts), args.distinct)) if args.distinct else queries(texts)
    next(asked)  # reads the names before the clock starts
    with site as (command, call_for), running(*command) as (url, process):
        calls = (call_for(query, turn) for turn, query in enumerate(asked))
        outcomes = asyncio.run(soak(url, process, calls, args.clients, args.seconds))
    good = outcomes.pop("ok", 0)
    print(f"{good} answered, {outcomes.total()} errors", *(f"{kind}: {n}" for kind, n in outcomes.items()), sep="; ")
    sys.exit(bool(outcomes) or not good)


if __name__ == "__main__":
    main()
