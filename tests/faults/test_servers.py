"""A server that is busy, starting, silent or gone. `tests/maintenance/test_cluster.py` restarts a real one."""

import json

import pytest

import odmiana
from odmiana.engines.server import connection, senders
from tests.faults.helpers import add, rows, total
from tests.faults.relay import hang_up, refusal
from tests.maintenance.sites import KOWALSKI, create, naming

BUSY = refusal(429, "es_rejected_execution_exception", "queue is full")
STARTING = refusal(503, "cluster_block_exception", "blocked by: [SERVICE_UNAVAILABLE/1/state not recovered];")


@pytest.fixture(params=["index", "enrich", "reindex"])
def job(request, site, monkeypatch):
    """What to run on a URL. It leaves five documents that name Jan Kowalski."""
    monkeypatch.setattr(connection, "BACKOFF_SECONDS", (0.01, 0.05, 0.2))
    if request.param == "index":
        return lambda url: add(url, rows(5))
    if request.param == "enrich":
        create(site, {str(number): {"text": KOWALSKI} for number in range(5)})
        return lambda url: odmiana.enrich(url, "text", lang="pl")
    add(site, rows(5))
    return odmiana.reindex


def test_a_busy_or_starting_server_is_waited_for(site, relay, job):
    relay.faults = {"/_bulk": [BUSY, STARTING], "/": [STARTING, BUSY]}
    job(relay.before(site))
    assert (len(naming(site, "Jan Kowalski")), any(relay.faults.values())) == (5, False)


@pytest.mark.parametrize("message", ["queue is full", "did not answer in time", "closed the connection"])
def test_a_lasting_fault_is_an_error_and_the_next_run_completes(site, relay, job, monkeypatch, message):
    faults = {"queue is full": [BUSY] * 4, "did not answer in time": [relay.stall], "closed the connection": [hang_up]}
    relay.faults["/_bulk"] = faults[message]
    with monkeypatch.context() as patch:
        if message == "did not answer in time":
            real = senders.Urllib3HttpNode.perform_request

            def impatient(node, method, path, *rest):
                return real(node, method, path, *rest, request_timeout=0.3 if "/_bulk" in path else 60)

            patch.setattr(senders.Urllib3HttpNode, "perform_request", impatient)
        with pytest.raises(odmiana.EngineError, match=message):
            job(relay.before(site))
    job(site)
    assert len(naming(site, "Jan Kowalski")) == 5


def test_enrich_writes_nothing_for_a_user_from_whom_fields_are_hidden(site, relay):
    create(site, {"a": {"text": KOWALSKI}})
    relay.faults["/_update"] = [refusal(400, "security_exception", "field or document level security is enabled")]
    with pytest.raises(odmiana.EngineError, match="level security"):
        odmiana.enrich(relay.before(site), "text")
    assert naming(site, "Jan Kowalski") == []


def test_a_swap_whose_answer_is_lost(site, relay):
    add(site, rows(5))
    relay.faults["/_clone"] = [lambda forward: relay.faults.update({"/_aliases": [hang_up]}) or forward()]
    with pytest.raises(odmiana.EngineError, match="closed the connection"):
        odmiana.reindex(relay.before(site))
    assert add(site, rows(6)) == total(site) == odmiana.reindex(site).documents


def answering(body):
    return lambda _: (200, json.dumps(body).encode())


@pytest.mark.parametrize("command", ["index", "index again", "reindex"])
def test_a_disk_watermark_is_named_before_anything_is_sent(site, relay, command):
    decider = {"decider": "disk_threshold", "decision": "NO", "explanation": "the node is above the high watermark"}
    nowhere = {"current_state": "unassigned", "can_allocate": "no"}
    if command != "index":
        add(site, rows(5))
    relay.faults = {
        "?timeout=": [lambda forward: forward() and (200, b'{"acknowledged": true, "shards_acknowledged": false}')],
        "/allocation/explain": [answering(nowhere | {"node_allocation_decisions": [{"deciders": [decider]}]})],
        "/_bulk": [BUSY],
    }
    job = odmiana.reindex if command == "reindex" else lambda url: add(url, rows(5))
    with pytest.raises(odmiana.EngineError, match="disk is above its watermark"):
        job(relay.before(site))
    assert relay.faults["/_bulk"]
    job(site)
    assert total(site) == 5


def test_a_server_that_blocks_new_indexes_above_its_watermark(site, relay):
    blocked = refusal(403, "index_create_block_exception", "blocked by: [FORBIDDEN/10/cluster create-index blocked]")
    relay.faults["?timeout="] = [blocked]
    with pytest.raises(odmiana.EngineError, match="disk watermark"):
        add(relay.before(site), rows(5))
