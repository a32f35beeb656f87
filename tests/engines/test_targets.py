"""Targets and credentials, short of any request."""

from base64 import b64encode
from pathlib import Path

import pytest

from odmiana.engines import open_engine
from odmiana.engines.server.address import Address, parse_target
from odmiana.engines.sqlite.engine import SqliteEngine
from odmiana.errors import InputError


def encoded(text):
    return b64encode(text.encode()).decode()


@pytest.mark.parametrize("target", ["news.db", "a/b:1/c.db", r"C:\news.db", "C:/news.db", "me@home.db", Path("n")])
def test_paths_are_files(target):
    assert isinstance(open_engine(target), SqliteEngine)


@pytest.mark.parametrize(
    ("target", "address"),
    [
        ("http://localhost/news/", Address("http", "localhost", 80, "", "news", "http://localhost/news")),
        ("https://[::1]:9/a/b/%C5%BC", Address("https", "::1", 9, "/a/b", "ż", "https://[::1]:9/a/b/%C5%BC")),
    ],
)
def test_urls(target, address):
    assert parse_target(target) == (address, None)


@pytest.mark.parametrize("password", ["s3cret", "s3/cr#e?t", "s3@c:ret"])
def test_a_password_in_the_url_is_used_and_not_shown(password, monkeypatch):
    monkeypatch.setenv("ODMIANA_API_KEY", "other")
    target = f"http://ann:{password}@localhost:9200/news"
    assert parse_target(target)[1] == "Basic " + encoded(f"ann:{password}")
    assert open_engine(target).location == "http://localhost:9200/news"


@pytest.mark.parametrize(
    "target",
    [
        "http://ann:s3cret@localhost:9200",
        "http://ann:s3cret/news",
        "http://localhost:9200/news?api_key=s3cret",
        "ftp://ann:s3cret@localhost/news",
        "ann:s3cret@localhost:9200/news",
        "cloud:s3cret@localhost/news",
        "localhost:9200/news",
        *(f"http://localhost:9200/{name}" for name in ("News", "news*", "a,b", "_all", "a%2Fb", "..")),
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(target):
    with pytest.raises(InputError) as raised:
        open_engine(target)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"API_KEY": "abc=\n", "USERNAME": "ann"}, "ApiKey abc="),
        ({"API_KEY": "id:key"}, "ApiKey " + encoded("id:key")),
        ({"USERNAME": "ann", "PASSWORD": "żółć"}, "Basic " + encoded("ann:żółć")),
    ],
)
def test_credentials_come_from_the_environment(variables, header, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(f"ODMIANA_{name}", value)
    assert parse_target("http://localhost/news")[1] == header


@pytest.mark.parametrize(
    ("name", "value"), [("API_KEY", "s3cret\nmore"), ("PASSWORD", "s3cret"), ("CA_FILE", "absent.pem")]
)
def test_an_unusable_variable_is_named(name, value, monkeypatch):
    monkeypatch.setenv(f"ODMIANA_{name}", value)
    with pytest.raises(InputError, match=f"ODMIANA_{name}") as raised:
        open_engine("https://localhost/news")
    assert "s3cret" not in str(raised.value)


def test_a_cloud_id_gives_the_host(monkeypatch):
    with pytest.raises(InputError, match="ODMIANA_CLOUD_ID"):
        open_engine("cloud:news")
    monkeypatch.setenv("ODMIANA_CLOUD_ID", "prod:" + encoded("cloud.example:9243$search$kibana"))
    assert parse_target("cloud:news")[0] == Address("https", "search.cloud.example", 9243, "", "news", "cloud:news")


def test_an_unusable_client_is_refused():
    with pytest.raises(InputError, match="synchronous Elasticsearch or OpenSearch client"):
        open_engine("news", client="http://localhost:9200")
