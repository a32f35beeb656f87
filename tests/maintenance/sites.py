"""An application's side of a server, with none of the code under test."""

import json
import random
import uuid
from urllib.request import ProxyHandler, Request, build_opener

from tests.conftest import call_server

KOWALSKI, NOWAK = "Nagrodę wręczono Janowi Kowalskiemu.", "Rozmawiamy z Anną Nowak o budżecie."
BUSY = {"type": "es_rejected_execution_exception", "reason": "queue is full"}


def fresh_names(server_url):
    server_url = server_url.rstrip("/")
    url = f"{server_url}/odmiana-test-{uuid.uuid4().hex}"
    yield url
    if names := list(call_server("GET", f"{url}*/_alias?expand_wildcards=all")):
        call_server("DELETE", f"{server_url}/{','.join(names)}")


def fresh_home(request, tmp_path):
    if request.param == "sqlite":
        yield str(tmp_path / "news.db")
    else:
        yield from fresh_names(request.getfixturevalue("docker_server") if request.param == "docker" else request.param)


def name_of(url):
    return url.rpartition("/")[2]


def create(url, documents=None, *, shards=1, **definition):
    settings = {"number_of_shards": shards, "number_of_replicas": 0} | definition.pop("settings", {})
    call_server("PUT", url, {"settings": settings, **definition})
    if documents:
        write(url, documents)


def write(url, documents, **header):
    """Not refreshed, as an application leaves it."""
    rows = [row for key, source in documents.items() for row in ({"index": {"_id": key, **header}}, source)]
    body = "".join(json.dumps(row) + "\n" for row in rows).encode()
    request = Request(f"{url}/_bulk", body, {"Content-Type": "application/x-ndjson"})
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        assert not json.load(response)["errors"]


def hits(url, query=None):
    call_server("POST", f"{url}/_refresh")
    body = {"size": 10_000, "version": True, "seq_no_primary_term": True, "query": query or {"match_all": {}}}
    return call_server("POST", f"{url}/_search", body)["hits"]["hits"]


def sources(url):
    return {hit["_id"]: hit["_source"] for hit in hits(url)}


def naming(url, person):
    return sorted(hit["_id"] for hit in hits(url, {"term": {"odmiana.people": person}}))


def articles(count):
    chance = random.Random(count)
    sentences = [KOWALSKI, NOWAK, "Pogoda się poprawia.", "Decyzja Marka Belki zaskoczyła rynek."]
    return {str(n): {"text": " ".join(chance.sample(sentences, 2)), "number": n} for n in range(count)}
