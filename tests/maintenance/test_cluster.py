"""On the two nodes in ODMIANA_TEST_CLUSTER, which `scripts/servers.py` starts and these tests kill."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import odmiana
from odmiana.engines.server import shards
from odmiana.engines.server.documents import INDEX_DEFINITION
from odmiana.indexer.jobs.reindexing import copying
from scripts import servers
from tests.conftest import call_server, lacking
from tests.maintenance.indexes import build, contents
from tests.maintenance.sites import articles, create, fresh_names, hits, name_of, sources

pytestmark = pytest.mark.server
DOCUMENTS = 300
SERVER_KILLS = int(os.environ.get("ODMIANA_TEST_SERVER_KILLS", "1"))


@pytest.fixture
def nodes():
    urls = os.environ.get("ODMIANA_TEST_CLUSTER", "").split()
    if len(urls) != 2:
        lacking("cluster in ODMIANA_TEST_CLUSTER")
    wait_for_both(urls[0])
    return urls


@pytest.fixture
def name(nodes):
    for url in fresh_names(nodes[0]):
        yield name_of(url)


def wait_for_both(url):
    call_server("GET", f"{url}/_cluster/health?wait_for_nodes=2&wait_for_status=yellow&timeout=55s")


def enriched_articles():
    return {key: odmiana.enrich_document(row, "text") for key, row in articles(DOCUMENTS).items()}


def on_both_nodes(nodes, command):
    """One process for each node, at once."""
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "odmiana", *command.format(node).split(), "--json", f"--slice={n}/2"],
            stdout=subprocess.PIPE,
        )
        for n, node in enumerate(nodes, 1)
    ]
    return [json.loads(process.communicate()[0]) for process in processes]


def test_two_processes_share_the_work_through_two_nodes(nodes, name):
    posts, news = f"{nodes[0]}/{name}-posts", f"{nodes[0]}/{name}"
    create(posts, articles(DOCUMENTS), shards=4, settings={"number_of_replicas": 1})
    call_server("GET", f"{nodes[0]}/_cluster/health/{name}-posts?wait_for_status=green")
    assert len({shard["node"] for shard in call_server("GET", f"{nodes[0]}/_cat/shards/{name}-posts?format=json")}) == 2

    shares = [share["changed"] for share in on_both_nodes(nodes, f"enrich --index {{0}}/{name}-posts --field text")]
    assert min(shares) > 0
    assert sum(shares) == DOCUMENTS
    assert {hit["_version"] for hit in hits(posts)} == {1}
    assert sources(posts) == enriched_articles()

    copied = on_both_nodes(nodes, f"reindex --index {{0}}/{name} --from {{0}}/{name}-posts")
    assert [share["written"] for share in copied] == shares
    done = odmiana.reindex(news, posts)
    assert (done.documents, done.written, done.swapped) == (DOCUMENTS, 0, True)


@pytest.mark.parametrize("seed", range(SERVER_KILLS))
def test_all_jobs_end_the_same_after_a_node_is_killed(nodes, name, monkeypatch, seed):
    posts, news, chance = f"{nodes[0]}/{name}-posts", f"{nodes[0]}/{name}", random.Random(seed)
    create(posts, articles(DOCUMENTS), shards=4)
    create(news, shards=4, mappings=INDEX_DEFINITION["mappings"])
    create(f"{news}-more", shards=4, mappings=INDEX_DEFINITION["mappings"])
    expected = build(news, DOCUMENTS)
    monkeypatch.setattr("odmiana.indexer.workers.LOT_DOCUMENTS", 10)
    monkeypatch.setattr("odmiana.analyzers.analysis.BATCH_CHARACTERS", 4000)
    monkeypatch.setattr(shards, "PAGE", 10)
    monkeypatch.setattr(copying, "FEW_CHANGES", 10)
    victim = seed % 2  # the master, which the jobs talk to, or the node behind it
    server = servers.SERVERS[f"node-{victim + 1}"]._replace(port=int(nodes[victim].rpartition(":")[2]))
    under_way = Barrier(4, timeout=120)

    def meeting_at(documents):
        waits = [under_way.wait]
        return lambda done, total: done >= documents and waits and waits.pop()()

    def index(on_progress=lambda done, total: None):
        def rows():
            for number, (key, row) in enumerate(articles(DOCUMENTS).items()):
                on_progress(number, DOCUMENTS)
                yield {"id": key, "date": "2020-01-02T03:04+02:00", **row}

        with odmiana.Index(f"{news}-more", lang="pl") as opened:
            opened.add(rows(), workers=1)

    jobs = [
        index,
        lambda **options: odmiana.enrich(posts, "text", **options),
        lambda **options: odmiana.reindex(news, **options),
    ]
    with ThreadPoolExecutor() as pool:
        runs = [pool.submit(job, on_progress=meeting_at(chance.randrange(DOCUMENTS // 2))) for job in jobs]
        under_way.wait()
        servers.kill(server)
        servers.start({"the killed node": server}, keep_data=True)
    wait_for_both(nodes[0])
    # A job may outwait the node's absence. If it says that it is done, it must be.
    for job, run in zip(jobs, runs, strict=True):
        try:
            run.result()
        except odmiana.EngineError:
            job()
    assert sources(posts) == enriched_articles()
    assert contents(news) == contents(f"{news}-more") == expected
