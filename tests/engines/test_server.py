"""What is particular to a server: its documents, its clients and its faults."""

import socket
import threading
from contextlib import closing
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import elasticsearch
import opensearchpy
import pytest
from msgspec.structs import replace

from odmiana.engines import open_engine
from odmiana.engines.protocol import FORMAT_VERSION
from odmiana.engines.query import Filters, Query
from odmiana.engines.server import bulk, connection, documents, paging
from odmiana.errors import EngineError, MissingIndexError
from odmiana.model import Mention
from tests.conftest import call_server
from tests.engines.records import JAN, NOWAK, found, named, record, store, worded

BUSY = {"type": "es_rejected_execution_exception", "reason": "queue is full"}


@pytest.fixture
def engine(server_target, monkeypatch):
    monkeypatch.setattr(connection, "BACKOFF_SECONDS", (0, 0, 0))
    with closing(open_engine(server_target)) as engine:
        engine.create()
        yield engine


@pytest.fixture
def inject(engine, monkeypatch):
    """Put `fault(send, body)` in the way of one endpoint, and return the bodies that reach it."""

    def install(endpoint, fault):
        sender, bodies = engine._connection.sender, []
        real = sender.send

        def send(method, path, body, headers):
            if endpoint not in path:
                return real(method, path, body, headers)
            bodies.append(body)
            return fault(lambda sent=body: real(method, path, sent, headers), body)

        monkeypatch.setattr(sender, "send", send)
        return bodies

    return install


def test_documents_can_be_read_and_aggregated(engine, server_target):
    text = "Kowalskiego, ul. Nowaka"
    mentions = (
        Mention(0, 11, "Kowalskiego", "Kowalski", "Jan Kowalski"),
        Mention(17, 23, "Nowaka", "Nowak", "Jan Nowak", eponym=True),
    )
    written = record("a", "kowalskiego", {JAN: 1}, text=text, date=datetime(1950, 1, 2), fields={"n": 1})
    store(engine, replace(written, mentions=mentions))
    source = call_server("GET", f"{server_target}/_doc/a")["_source"]
    assert set(source.pop("odmiana")) >= {"lang", "people", "bases", "variants", "mentions", "words", "keys"}
    assert source == {"id": "a", "text": text, "date": "1950-01-02T00:00:00", "fields": {"n": 1}}
    aggregations = {name: {"terms": {"field": f"odmiana.{name}"}} for name in ("people", "bases", "variants")}
    body = {"query": {"range": {"date": {"lt": "1951-01-01"}}}, "aggs": aggregations}
    answer = call_server("POST", f"{server_target}/_search", body)["aggregations"]
    assert {name: [bucket["key"] for bucket in answer[name]["buckets"]] for name in answer} == {
        "people": ["Jan Kowalski"],
        "bases": ["Kowalski", "Nowak"],
        "variants": ["Kowalskiego", "Nowaka"],
    }


@pytest.mark.parametrize(
    ("meta", "message"),
    [
        ({}, "is not an Odmiana index"),
        ({"odmiana": {"format_version": FORMAT_VERSION + 1}}, "upgrade Odmiana"),
    ],
)
def test_a_foreign_or_newer_index_is_left_untouched(server_target, meta, message):
    call_server("PUT", server_target, {"mappings": {"_meta": meta}})
    call_server("PUT", f"{server_target}/_doc/a", {"theirs": 1})
    with closing(open_engine(server_target)) as engine:
        for call in (
            engine.create,
            lambda: engine.write([record("a")]),
            lambda: engine.delete(["a"]),
            lambda: engine.save_settings({}),
            lambda: found(engine),
        ):
            with pytest.raises(EngineError, match=message):
                call()
    assert call_server("GET", f"{server_target}/_doc/a")["_source"] == {"theirs": 1}


def test_a_write_does_not_bring_back_a_deleted_index(engine, server_target):
    store(engine, record("a"))
    call_server("DELETE", server_target)
    for call in (lambda: engine.write([record("b")]), lambda: found(engine)):
        with pytest.raises(MissingIndexError):
            call()


def test_an_alias_over_several_shards_is_an_index(server_target, server_url):
    alias = server_target.rpartition("/")[2] + "-alias"
    settings = documents.INDEX_DEFINITION["settings"] | {"index.number_of_shards": 3}
    call_server("PUT", server_target, documents.INDEX_DEFINITION | {"settings": settings, "aliases": {alias: {}}})
    with closing(open_engine(f"{server_url}/{alias}")) as engine:
        engine.create()
        engine.save_settings({"lang": "pl"})
        store(engine, *(record(f"{n:02}", names={JAN if n % 3 else NOWAK: 1}) for n in range(30)))
        assert engine.settings() == {"lang": "pl"}
        assert engine.names(["~jan"], Filters()) == engine.count_names([Query()], 5)[0] == {JAN: 20, NOWAK: 10}
        assert found(engine, named(NOWAK)) == [f"{n:02}" for n in range(0, 30, 3)]
        assert engine.info().documents == 30


def test_the_applications_own_client(engine, server_target, server_url):
    product = engine.info().engine
    if product.startswith("OpenSearch"):
        client = opensearchpy.OpenSearch(server_url)
    else:
        client = elasticsearch.Elasticsearch(server_url)
    name = server_target.rpartition("/")[2]
    with closing(client), closing(open_engine(name, client=client)) as through_client:
        if product.startswith("Elasticsearch 8") and elasticsearch.__version__ >= (9,):
            # Elastic's rule, and the reason why a URL does not go through this client.
            with pytest.raises(EngineError, match="answered 400"):
                through_client.info()
            return
        store(through_client, record("ż", "sejm", {JAN: 1}), record("b"))
        assert through_client.delete(["b", "c"]) == ["b"]
        through_client.refresh()
        assert found(through_client, named(JAN)) == [document.id for document in through_client.scan()] == ["ż"]
        assert through_client.info().engine == product
        with pytest.raises(MissingIndexError):
            open_engine(name + "-absent", client=client).info()


def test_an_item_that_the_server_refuses_is_reported_and_the_rest_stored(engine, server_target):
    call_server(
        "PUT",
        f"{server_target}/_mapping",
        {"properties": {"date": {"type": "date", "ignore_malformed": False}}},
    )
    odd_date = datetime.fromisoformat("2020-01-01T00:00+23:00")
    (rejection,) = engine.write([record("a"), record("bad", date=odd_date), record("c")])
    engine.refresh()
    assert rejection.place == "bad"
    assert "failed to parse field [date]" in rejection.cause
    assert found(engine) == ["a", "c"]


def test_a_flood_stage_block_stops_the_write_at_once(engine, server_target, inject):
    call_server("PUT", f"{server_target}/_settings", {"index.blocks.read_only_allow_delete": True})
    sent = inject("_bulk", lambda send, body: send())
    with pytest.raises(EngineError, match="disk full"):
        engine.write([record("a")])
    assert len(sent) == 1


def test_a_closed_index_is_an_error_and_not_a_bad_document(engine, server_target):
    call_server("POST", f"{server_target}/_close")
    with pytest.raises(EngineError, match="closed"):
        engine.write([record("a")])


def test_busy_requests_and_items_are_sent_again(engine, inject):
    def fault(send, body):
        if len(sent) == 1:
            return 429, {"error": BUSY}
        if len(sent) == 2:
            status, answer = send(b"".join(body.splitlines(keepends=True)[:2]))
            return status, {"items": [*answer["items"], {"index": {"status": 429, "error": BUSY}}]}
        return send()

    sent = inject("_bulk", fault)
    store(engine, record("a"), record("b"))
    assert [body.count(b"\n") // 2 for body in sent] == [2, 2, 1]
    assert found(engine) == ["a", "b"]


@pytest.mark.parametrize(
    "answer", [(429, {"error": BUSY}), (200, {"items": [{"index": {"status": 429, "error": BUSY}}]})]
)
def test_backing_off_has_an_end(engine, inject, answer):
    sent = inject("_bulk", lambda send, body: answer)
    with pytest.raises(EngineError, match="429: queue is full"):
        engine.write([record("a")])
    assert len(sent) == 4


def test_batches_are_cut_by_bytes_and_again_when_too_large(engine, inject, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH_BYTES", 5000)
    sent = inject("_bulk", lambda send, body: (413, None) if len(body) > 2500 else send())
    rejections = engine.write([record(str(n), text="x" * (3000 if n == 4 else 1000)) for n in range(9)])
    engine.refresh()
    assert max(map(len, sent)) <= 5000
    assert [str(rejection) for rejection in rejections] == ["4: the document is larger than the server accepts"]
    assert found(engine) == list("01235678")


@pytest.mark.parametrize(
    ("partial", "message"),
    [
        ({"timed_out": True}, "only part of the answer"),
        (
            {"_shards": {"total": 2, "successful": 1, "failed": 1, "failures": [{"reason": BUSY}]}},
            "queue is full",
        ),
        ({"_shards": {"total": 2, "successful": 1, "failed": 0}}, "1 of 2 shards failed"),
    ],
)
def test_a_partial_answer_is_an_error(engine, inject, partial, message):
    inject("_search", lambda send, body: (200, send()[1] | partial))
    for call in (lambda: found(engine), lambda: engine.names(["a"], Filters()), lambda: list(engine.scan())):
        with pytest.raises(EngineError, match=message):
            call()


def test_a_scroll_page_lost_at_a_gateway_is_noticed(engine, inject, monkeypatch):
    monkeypatch.setattr(paging, "SCROLL_PAGE", 1)
    store(engine, record("a"), record("b"), record("c"))

    def lose_the_first_answer(send, body):
        answer = send()
        return (504, None) if len(sent) == 1 else answer

    sent = inject("/_search/scroll", lose_the_first_answer)
    with pytest.raises(EngineError, match="left out 1 of the documents"):
        list(engine.scan())


def test_a_query_over_the_clause_limit_is_never_cut_short(engine):
    store(engine, record("a", "słowo 1999"))
    try:
        outcome = found(engine, worded(*(f"słowo {n}" for n in range(2000))))
    except EngineError as error:  # the limit depends on the server and its heap
        outcome = "clause" in str(error).lower()
    assert outcome in (["a"], True)


def test_an_unreachable_server_is_reported():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}/news"
        with pytest.raises(EngineError) as raised:
            open_engine(f"http://ann:s3cret@{address}").info()
    assert str(raised.value) == f"cannot reach http://{address}: Connection refused"


def test_a_path_prefix_is_sent_and_a_web_page_is_not_taken_for_an_answer():
    paths = []

    class WebPage(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>")

    with HTTPServer(("127.0.0.1", 0), WebPage) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(EngineError, match="does not answer like Elasticsearch or OpenSearch"):
            open_engine(f"http://127.0.0.1:{server.server_port}/search/v1/news").info()
    assert paths == ["/search/v1/news/_mapping"]
