"""Whose credentials reach the upstream, and what happens when it fails. A stand-in injects the faults."""

import json
import socket
import subprocess
import sys
import threading
import uuid
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import urllib3
from click.testing import CliRunner
from elasticsearch import Elasticsearch

import odmiana
from odmiana.cli import main
from tests.proxy.conftest import running
from tests.proxy.test_proxy import BODY, post
from tests.rewriting.site import DOCUMENTS, JAN, ids

ENRICHED = {"news": {"mappings": {"_meta": {"odmiana_enriched": {"fields": ["text"]}}}}}
NOTHING = {"hits": {"total": {"value": 0}, "hits": []}}


@contextmanager
def faulty_upstream():
    """Says that its index is enriched, is too busy for look-ups, and cuts /cut short. Yields its URL and log."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            seen.append((self.path, self.headers, body))
            self.send_response(429 if b"aggs" in body else 200)
            self.send_header("set-cookie", "session=first-caller")
            self.send_header("transfer-encoding", "chunked")
            self.end_headers()
            answers = {"/news/_mapping": ENRICHED, "/news/_alias": {}, "/_mget": {"docs": [{"found": False}] * 2}}
            answer = json.dumps(answers.get(self.path, NOTHING)).encode()
            self.close_connection = self.path == "/cut"
            self.wfile.write(b"%x\r\n%b\r\n" % (len(answer), answer) + (b"" if self.close_connection else b"0\r\n\r\n"))

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def test_each_request_and_look_up_has_its_callers_credentials_and_no_others(monkeypatch, caplog):
    monkeypatch.setenv("ODMIANA_API_KEY", "our-own-key")
    with faulty_upstream() as (upstream, seen), running(upstream) as proxy:
        for caller in ({"authorization": "Bearer first-secret"}, {"authorization": "Bearer second-secret"}, {}):
            seen.clear()
            assert post(f"{proxy}/news/_search", BODY, **caller).json() == NOTHING
            paths = [path for path, _, _ in seen]
            assert paths == ["/news/_mapping", "/news/_alias", "/_mget", "/news/_search", "/news/_search"]
            assert {headers["authorization"] for _, headers, _ in seen} == {caller.get("authorization")}
            assert not any("cookie" in headers for _, headers, _ in seen)
            assert b"Janowi Kowalskiemu" in seen[-1][2]
    assert "expanded with no look-up" in caplog.text
    assert "secret" not in caplog.text


def test_a_signed_body_is_left_as_it_is():
    with faulty_upstream() as (upstream, seen), running(upstream) as proxy:
        post(f"{proxy}/news/_search", BODY, authorization="AWS4-HMAC-SHA256 Signature=0")
    assert [json.loads(body) for _, _, body in seen] == [BODY]


def test_an_answer_that_is_cut_short_does_not_end_cleanly():
    with (
        faulty_upstream() as (upstream, _),
        running(upstream) as proxy,
        pytest.raises(urllib3.exceptions.ProtocolError),
    ):
        urllib3.request("GET", f"{proxy}/cut", retries=False)


def test_a_malformed_request_is_not_quoted_in_the_log(caplog):
    with faulty_upstream() as (upstream, seen), running(upstream) as proxy:
        with socket.create_connection(("127.0.0.1", urlsplit(proxy).port)) as connection:
            connection.sendall(b"GET / HTTP/1.1\r\nHost: x\r\nAuthorization Bearer secret\r\n\r\n")
            assert b" 400 " in connection.recv(100)
        assert not seen
    assert "secret" not in caplog.text


def test_the_command_listens_on_loopback_and_reports_a_dead_upstream():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        upstream = f"http://127.0.0.1:{unused.getsockname()[1]}"
        command = [sys.executable, "-m", "odmiana", "proxy", "--upstream", upstream, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                proxy = process.stderr.readline().split()[-3]
                assert urlsplit(proxy).hostname == "127.0.0.1"
                assert urllib3.request("GET", f"{proxy}/_odmiana/health", retries=False).status == 503
                assert post(f"{proxy}/news/_search", BODY).json()["error"]["type"] == "odmiana_proxy_exception"
                taken = CliRunner().invoke(main, [*command[3:-1], str(urlsplit(proxy).port)])
                assert "cannot listen" in taken.stderr
            finally:
                process.terminate()
            assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


@pytest.mark.parametrize("upstream", ["http://me:secret@127.0.0.1:1", "127.0.0.1:1", "http://127.0.0.1:port"])
def test_a_bad_upstream_is_refused_in_one_line(upstream):
    with pytest.raises(odmiana.InputError, match="upstream") as refusal:
        odmiana.proxy(upstream, port=0)
    assert "secret" not in str(refusal.value)


def test_a_secured_server_judges_each_caller_itself(secure_server, monkeypatch):
    url, name = urlsplit(secure_server["url"]), f"odmiana-test-{uuid.uuid4().hex}"
    monkeypatch.setenv("ODMIANA_CA_FILE", secure_server["ca_file"])
    monkeypatch.setenv("ODMIANA_USERNAME", url.username)
    monkeypatch.setenv("ODMIANA_PASSWORD", url.password)
    basic = "Basic " + b64encode(f"{url.username}:{url.password}".encode()).decode()
    upstream = f"https://{url.hostname}:{url.port}"
    with Elasticsearch(secure_server["url"], ca_certs=secure_server["ca_file"]) as admin, running(upstream) as proxy:
        try:
            for document_id, document in DOCUMENTS.items():
                admin.index(index=name, id=document_id, document=document, refresh=True)
            odmiana.enrich(f"{upstream}/{name}", ["text"])
            admin.indices.refresh(index=name)
            assert ids(post(f"{proxy}/{name}/_search", BODY, authorization=basic).json()) - {"surname", "apart"} == JAN
            assert post(f"{proxy}/{name}/_search", BODY).status == 401
        finally:
            admin.indices.delete(index=name, ignore_unavailable=True)
