"""Sniffing, failover, languages, TLS and signed requests. A relay stands for a node that fails."""

import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import urllib3
from click.testing import CliRunner
from opensearchpy import OpenSearch

import odmiana
from odmiana.cli import main
from odmiana.web.listening import tls_context
from odmiana.web.proxy import upstream
from tests.faults.relay import Relay, hang_up, refusal
from tests.maintenance.sites import create, fresh_names, hits, name_of
from tests.proxy.conftest import running
from tests.proxy.test_credentials import faulty_upstream
from tests.proxy.test_proxy import BODY, post


@pytest.fixture
def site(server_url):
    yield from fresh_names(server_url)


@pytest.fixture
def dead():
    """The URL of a port that is ours and takes no connections."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def test_a_client_that_sniffs_stays_on_the_proxy(proxy, index):
    wanted = post(f"{proxy}/{index}/_search", BODY).json()["hits"]["total"]
    with OpenSearch(proxy, sniff_on_start=True, sniff_timeout=10) as client:
        assert [connection.host for connection in client.transport.connection_pool.connections] == [proxy]
        assert client.search(index=index, body=BODY)["hits"]["total"] == wanted


@pytest.mark.parametrize(("host", "address"), [("search", "search:80"), ("[::1]:9280", "[::1]:9280")])
def test_the_one_node_has_the_address_that_the_caller_used(proxy, host, address):
    (node,) = urllib3.request("GET", f"{proxy}/_nodes/http,settings", headers={"host": host}).json()["nodes"].values()
    assert node["http"]["publish_address"] == address


def test_reads_and_writes_go_round_a_dead_node(server_url, site, dead, caplog):
    create(site)
    with running([dead, server_url]) as proxy:
        for number in range(2):
            assert post(f"{proxy}/{name_of(site)}/_doc", {"text": f"Janowi Kowalskiemu {number}"}).status == 201
        assert len(hits(site)) == 2
        assert urllib3.request("GET", f"{proxy}/_odmiana/health").status == 200
    with running([dead, server_url]) as proxy:
        assert post(f"{proxy}/{name_of(site)}/_search", BODY).json()["hits"]["total"]["value"] == 2
    assert "no look-up: EngineError" not in caplog.text


@pytest.mark.parametrize("fault", [hang_up, refusal(503, "unavailable", "stopping")])
def test_a_search_that_a_node_fails_goes_to_the_next(server_url, index, fault):
    with Relay(server_url) as relay, running([relay.before(server_url), server_url]) as proxy:
        relay.faults["/_count"] = [fault]
        assert post(f"{proxy}/{index}/_count", {"query": {"match_all": {}}}).json()["count"]
        assert not relay.faults["/_count"]


@pytest.mark.parametrize(("method", "body"), [("POST", {}), ("PUT", {}), ("DELETE", None)])
def test_a_write_that_may_have_been_applied_is_never_repeated(server_url, site, method, body):
    create(site, {"a": {}})
    with Relay(server_url) as relay, running([relay.before(server_url), server_url]) as proxy:
        relay.faults["/_doc"] = [hang_up]
        answer = urllib3.request(method, f"{proxy}/{name_of(site)}/_doc/a", json=body, retries=False)
    assert (answer.status, "may have been applied" in answer.json()["error"]["reason"]) == (502, True)
    assert post(f"{site}/_doc/b", {}).json()["_seq_no"] == 2


def test_a_node_that_never_answers_is_left_out(server_url, index, monkeypatch, caplog):
    monkeypatch.setattr(upstream, "WATCH_SECONDS", 0.01)
    monkeypatch.setattr(upstream, "HEALTH_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with running([url, server_url]) as proxy:
            deadline = time.monotonic() + 20
            while f"{url} is down" not in caplog.text and time.monotonic() < deadline:
                time.sleep(0.05)
            for _ in range(2):
                assert urllib3.request("GET", f"{proxy}/{index}/_count", timeout=10, retries=False).status == 200


def test_each_index_has_its_language(server_url, site):
    body = {"query": {"match": {"text": {"query": "Andrej Babiš", "operator": "and"}}}}
    for ending in ("pl", "cs"):
        post(f"{site}-{ending}/_doc/babis?refresh=true", {"text": "Dopis od Andreje Babiše."})
    with running(server_url, by_index={"*-cs": odmiana.Rewriter("cs")}) as proxy:
        found = [post(f"{proxy}/{name_of(site)}-{ending}/_count", body).json()["count"] for ending in ("pl", "cs")]
    assert found == [0, 1]


def test_callers_may_use_tls(server_url, index, tmp_path):
    certificate, key = tmp_path / "proxy.crt", tmp_path / "proxy.key"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=proxy -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    with (
        running(server_url, tls=tls_context(certificate, key)) as proxy,
        urllib3.PoolManager(ca_certs=str(certificate)) as pool,
    ):
        answer = pool.request("POST", f"{proxy.replace('http', 'https')}/{index}/_search", json=BODY)
    assert answer.headers["x-odmiana"] == "rewritten"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--tls-cert", "absent.pem"], "absent.pem"),
        (["--tls-cert", __file__], "expected a PEM certificate"),
        (["--tls-key", __file__], "needs its certificate"),
        (["--index-lang", "cs"], "is not INDEX=LANG"),
        (["--index-lang", "a=cs", "--index-lang", "a=pl"], "two languages"),
        (["--index-lang", "a=xx"], "xx"),
    ],
)
def test_bad_options_are_refused(arguments, message, dead):
    result = CliRunner().invoke(main, ["proxy", "--upstream", dead, "--port", "0", *arguments], catch_exceptions=False)
    assert (bool(result.exit_code), message in result.stderr) == (True, True), result.stderr


def test_a_signed_request_keeps_its_host_or_is_refused_with_the_reason():
    signature = {"authorization": "AWS4-HMAC-SHA256 SignedHeaders=host, Signature=0"}
    with faulty_upstream() as (url, seen):
        with running(url) as proxy:
            assert post(f"{proxy}/a%2Cb/_search?x=%2A", BODY, **signature).headers["x-odmiana"] == "signed"
        assert [(path, sent.get_all("host")) for path, sent, _ in seen] == [
            ("/a%2Cb/_search?x=%2A", [urlsplit(proxy).netloc])
        ]
        with running(f"{url}/prefix") as proxy:
            assert "signed for AWS" in post(f"{proxy}/news/_search", BODY, **signature).json()["error"]["reason"]


def test_the_health_check_of_the_compose_file_tells_up_from_down(proxy, dead):
    (check,) = re.findall(r'python, -c, "(.*:9280.*)"', (Path(__file__).parents[2] / "docker-compose.yml").read_text())

    def status(url):
        command = [sys.executable, "-c", check.replace("http://127.0.0.1:9280", url)]
        return subprocess.run(command, capture_output=True).returncode

    with running(dead) as cut_off:
        assert (status(proxy), status(cut_off)) == (0, 1)
