"""Indexing, searching and upkeep on one engine, through each interface."""

import sys
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

import msgspec
from msgspec.structs import replace

import odmiana
from benchmarks.scale import bare
from benchmarks.scale.measuring import ODMIANA, Run, run, seconds, serving, show, show_spread

Queries = dict[str, list[str]]
ADDED, ADDITIONS = 100, 7


class Pair(NamedTuple):
    """Our index and the bare one."""

    ours: str
    bare: str


@contextmanager
def targets(engine: str, folder: Path, shards: int) -> Iterator[Pair]:
    name = f"odmiana-benchmark-{uuid.uuid4().hex[:8]}"
    if engine != "sqlite":
        settings = {"number_of_shards": shards, "number_of_replicas": 0}
        bare.call(
            "PUT",
            f"{engine}/_index_template/{name}",
            {"index_patterns": [f"{name}*"], "template": {"settings": settings}},
        )
    try:
        yield Pair(*(str(folder / own) if engine == "sqlite" else f"{engine}/{own}" for own in (name, f"{name}-bare")))
    finally:
        if engine == "sqlite":
            for file in folder.glob(f"{name}*"):
                file.unlink()
        else:
            bare.call("DELETE", f"{engine}/_index_template/{name}")
            names = list(bare.call("GET", f"{engine}/{name}*/_alias"))
            bare.call("DELETE", f"{engine}/{','.join(names)}")


def indexing(articles: Path, pair: Pair) -> Run:
    baseline = run(sys.executable, bare.__file__, articles, pair.bare)
    ours = run(*ODMIANA, "index", articles, "--index", pair.ours, "--lang", "pl")
    show("index: command", ours.seconds, baseline.seconds, "s", f"{ours.megabytes:,.0f} MB of memory")
    show("size", bare.megabytes(pair.ours), bare.megabytes(pair.bare), "MB")
    return ours


def adding(articles: Path, full: str, empty: str) -> None:
    """The same few documents into a filled index and into an empty one, several times. The filled one keeps them."""

    def by_library(target: str, documents: list[odmiana.Document]) -> None:
        with odmiana.Index(target, lang="pl") as index:
            index.add(documents)

    def by_command(target: str, documents: list[odmiana.Document]) -> None:
        rows = msgspec.json.Encoder().encode_lines(documents).decode()
        run(*ODMIANA, "index", "-", "--index", target, "--lang", "pl", stdin=rows)

    source = odmiana.read(articles)
    for title, add in ("library", by_library), ("command", by_command):
        times = []
        for _ in range(ADDITIONS):
            documents = [replace(own, id=uuid.uuid4().hex) for own in islice(source, ADDED)]
            by_library(f"{empty}-warming", documents)  # so that neither side meets the words first
            fresh = f"{empty}-{uuid.uuid4().hex[:8]}"
            by_library(fresh, [])  # creating an index is not a part of adding to it
            times.append([seconds(add, target, documents) for target in (full, fresh)])
        ours, baseline = zip(*times, strict=True)
        slowest = f"slowest {1000 * max(ours):.0f} ms"
        show(f"adding {ADDED} documents: {title}", 1000 * median(ours), 1000 * median(baseline), "ms", slowest)


def searching(pair: Pair, warming: Queries, queries: Queries) -> float:
    """Each query is timed once, right after its baseline, in a process that has answered others. Gives the median."""
    baseline = bare.Bare(pair.bare)

    def compare(title: str, ask: Callable[[str], object], *, by_kind: bool = False) -> float:
        for query in [query for own in warming.values() for query in own]:
            baseline.search(query), ask(query)
        times = defaultdict(list)
        for kind, query in (
            (kind, query)
            for own in zip(*queries.values(), strict=True)
            for kind, query in zip(queries, own, strict=True)
        ):
            theirs = seconds(baseline.search, query)
            times[kind].append((seconds(ask, query), theirs))
        everything = [pair for own in times.values() for pair in own]
        for name, own in {
            title: everything,
            **({f"  {kind}": own for kind, own in times.items()} if by_kind else {}),
        }.items():
            show_spread(name, *zip(*own, strict=True))
        return median(ours for ours, _ in everything)

    with odmiana.Index(pair.ours) as index:
        middle = compare("search: library", index.search, by_kind=True)
        compare("completion: library", lambda query: index.people(query[:5], limit=8, brief=True))
    with serving("serve", "--index", pair.ours) as url:
        compare(
            "search with its panel: API",
            lambda query: bare.call("GET", f"{url}/api/search?{urlencode({'q': query, 'panel': 1})}"),
        )
    lines = [query for own in queries.values() for query in own]
    ours = run(*ODMIANA, "search", "--queries", "-", "--index", pair.ours, "--json", stdin="\n".join(lines)).seconds
    show(f"search: command, {len(lines)} queries", ours, sum(seconds(baseline.search, query) for query in lines), "s")
    return middle


def upkeep(articles: Path, pair: Pair, indexed: Run, common: str) -> None:
    """Against `index` itself, and the commands that answer once against starting the program."""
    start = run(*ODMIANA, "--version").seconds
    for command in ("search", common), ("people",), ("namesakes", common), ("info",), ("delete", "0"):
        show(f"{command[0]}: command", run(*ODMIANA, *command, "--index", pair.ours).seconds, start, "s")
    jobs = {
        "index again, detecting languages": ("index", articles, "--index", pair.ours),
        "review": ("review", "--index", pair.ours, "--lang", "pl", "--labels", articles.with_name("labels.jsonl")),
        "reindex": ("reindex", "--index", pair.ours),
    }
    if pair.bare.startswith("http"):
        jobs["enrich"] = (
            "enrich",
            "--index",
            pair.bare,
            "--lang",
            "pl",
            *(f"--field={field}" for field in bare.FIELDS),
        )
    for title, command in jobs.items():
        ours = run(*ODMIANA, *command)
        show(f"{title}: command", ours.seconds, indexed.seconds, "s", f"{ours.megabytes:,.0f} MB of memory")


def proxying(pair: Pair, queries: Queries) -> None:
    server, _, name = pair.bare.rpartition("/")
    bodies = [bare.fuzzy_body(query) for own in queries.values() for query in own]
    with serving("proxy", "--upstream", server) as url:
        times = [
            [seconds(bare.call, "POST", f"{host}/{name}/_search", body) for host in (server, url)][::-1]
            for body in bodies
        ]
    show_spread("the fuzzy query: proxy", *zip(*times, strict=True))
