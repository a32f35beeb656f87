"""Passwords, API keys and TLS, against an Elasticsearch with security on."""

import uuid
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from elasticsearch import Elasticsearch

from odmiana.engines import open_engine
from odmiana.engines.server.connection import connect
from odmiana.errors import AuthenticationError, EngineError
from tests.engines.records import JAN, found, named, record, store


@pytest.fixture
def url(secure_server):
    return urlsplit(secure_server["url"])


@pytest.fixture
def admin(secure_server):
    with Elasticsearch(secure_server["url"], ca_certs=secure_server["ca_file"]) as client:
        yield client


@pytest.fixture
def name(admin):
    name = f"odmiana-test-{uuid.uuid4().hex}"
    yield name
    admin.indices.delete(index=name, ignore_unavailable=True)


@pytest.fixture
def target(secure_server, url, name, monkeypatch):
    monkeypatch.setenv("ODMIANA_CA_FILE", secure_server["ca_file"])
    return f"https://{url.hostname}:{url.port}/{name}"


def index_and_search(target, client=None):
    with closing(open_engine(target, client=client)) as engine:
        engine.create()
        engine.save_settings({"lang": "pl"})
        store(engine, record("a", names={JAN: 1}))
        assert engine.info().documents == 1
        return found(engine, named(JAN))


def test_a_password_from_the_environment(target, url, monkeypatch):
    monkeypatch.setenv("ODMIANA_USERNAME", url.username)
    monkeypatch.setenv("ODMIANA_PASSWORD", url.password)
    assert index_and_search(target) == ["a"]


def test_a_password_in_the_url_stays_out_of_the_logs(target, url, name, caplog):
    caplog.set_level("DEBUG")
    assert index_and_search(f"{url.geturl()}/{name}") == ["a"]
    assert name in caplog.text
    assert url.password not in caplog.text
    assert "Basic dGVzdGVy" not in caplog.text


def test_a_client_brings_its_own_credentials(admin, name):
    assert index_and_search(name, admin) == ["a"]


def test_the_documented_privileges_suffice(target, url, monkeypatch):
    monkeypatch.setenv("ODMIANA_PASSWORD", url.password)
    monkeypatch.setenv("ODMIANA_USERNAME", "writer")
    assert index_and_search(target) == ["a"]
    monkeypatch.setenv("ODMIANA_USERNAME", "reader")
    with closing(open_engine(target)) as engine:
        assert found(engine) == [document.id for document in engine.scan()] == ["a"]
        with pytest.raises(AuthenticationError, match="forbids this"):
            engine.write([record("b")])


@pytest.mark.parametrize("variables", [{}, {"USERNAME": "tester", "PASSWORD": "wr0ng"}, {"API_KEY": "id:wr0ng"}])
def test_wrong_or_no_credentials(target, variables, monkeypatch):
    for variable, value in variables.items():
        monkeypatch.setenv(f"ODMIANA_{variable}", value)
    with pytest.raises(AuthenticationError, match="wants valid credentials") as raised:
        index_and_search(target)
    assert "wr0ng" not in str(raised.value)


def test_the_server_reads_our_api_key(target, monkeypatch):
    """The test build cannot issue keys, but it names the id of one that it was given."""
    monkeypatch.setenv("ODMIANA_API_KEY", "my-key-id:secret")
    with closing(connect(target, None).sender) as sender:
        status, answer = sender.send("GET", "/_cluster/health", None, {})
    assert status == 401
    assert "my-key-id" in answer["error"]["additional_unsuccessful_credentials"]


def test_an_unknown_authority_is_not_trusted(target, monkeypatch):
    monkeypatch.delenv("ODMIANA_CA_FILE")
    with pytest.raises(EngineError, match="certificate is not trusted"):
        index_and_search(target)


def test_a_certificate_for_another_host_is_not_trusted(target):
    with pytest.raises(EngineError, match="certificate is not trusted"):
        index_and_search(target.replace("127.0.0.1", "localhost"))


def test_plain_http_to_a_tls_port_gets_a_hint(target):
    with pytest.raises(EngineError, match="does the server use https"):
        index_and_search(target.replace("https:", "http:"))
