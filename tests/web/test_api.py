import json
import re
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from click.testing import CliRunner
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient

import odmiana
from odmiana.cli import main
from odmiana.web.search import create_app
from tests.web.serving import serving


def request(site, path, method="GET", **headers):
    connection = HTTPConnection(urlsplit(site).netloc, timeout=30)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return response.status, json.loads(body) if body.startswith(b"{") else body, response.headers


@pytest.mark.parametrize(
    "options",
    [{}, {"page": "2", "size": "3", "order": "date"}, {"since": "01.03.2026", "field": "section=Samorząd"}],
)
def test_search_answers_as_the_command_does(site, site_index, options):
    flags = [f"--{name}={value}" for name, value in options.items()] + ["--show=section"]
    printed = CliRunner().invoke(main, ["search", "Janowi Kowalskiemu", "--index", str(site_index), "--json", *flags])
    status, answer, _ = request(site, "/api/search?" + urlencode({"q": "Janowi Kowalskiemu", **options}))
    assert (status, answer) == (200, json.loads(printed.stdout))
    assert answer["hits"]


def test_people_and_health(site):
    assert request(site, "/api/people?q=czap&brief=1")[1] == {
        "people": [{"id": "zenon-czapla", "name": "Zenon Czapla", "documents": 2}]
    }
    assert request(site, "/api/health")[1] == {
        "status": "ok",
        "documents": 42,
        "lang": "pl",
        "kind": "person",
        "fields": ["section"],
    }
    assert request(site, "/api/health", "HEAD")[0] == 200


def test_the_description_is_complete(site):
    description = request(site, "/api/openapi.json")[1]
    assert {path: list(methods) for path, methods in description["paths"].items()} == {
        f"/api/{name}": ["get"] for name in ("search", "feed", "export", "people", "person", "health")
    }
    referred = set(re.findall(r"#/components/schemas/(\w+)", json.dumps(description)))
    assert {"Results", "Panel", "Entry", "Failure"} <= referred <= set(description["components"]["schemas"])


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/api/search", 400, "q: field required"),
        ("/api/search?q=a&page=0", 400, "page: "),
        ("/api/search?q=a&page=99999999999999999999", 400, "page: "),
        ("/api/search?q=a&order=up", 400, "order: "),
        ("/api/search?q=a&since=soon", 400, "cannot read the date"),
        ("/api/search?q=a&field=desk", 400, "NAME=VALUE"),
        ("/api/search?q=" + "a+" * 40, 400, "too long"),
        ("/api/people?limit=1000", 400, "limit: "),
        ("/docs", 404, "not found"),
        ("/../app.py", 404, "not found"),
        ("/%00", 404, "not found"),
    ],
)
def test_a_bad_request_gets_one_message(site, path, status, message):
    answer = request(site, path)
    assert answer[0] == status
    assert message in answer[1]["error"]


@pytest.mark.parametrize("path", ["/api/search?q=%00%ff%22", "/api/people?q=%00%ed%a0%80", "/api/search?q=%2B+%2B"])
def test_odd_text_finds_nothing(site, path):
    status, answer, _ = request(site, path)
    assert (status, answer.get("hits", answer.get("people"))) == (200, [])


def test_it_is_read_only_and_keeps_to_itself(site):
    assert {request(site, "/api/search?q=a", method)[0] for method in ("POST", "PUT", "DELETE")} == {405}
    status, _, headers = request(site, "/", Origin="https://elsewhere.example")
    assert status == 200
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "Access-Control-Allow-Origin" not in headers


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:80", 200), ("search.example.org", 200), ("127.0.0.1.example", 421), ("", 421)],
)
def test_only_known_host_names_are_answered(site, host, status):
    assert request(site, "/api/health", Host=host)[0] == status


def test_it_follows_the_index_as_it_appears_and_changes(target):
    with serving(target, "--allow-missing") as site, odmiana.Index(target) as index:
        assert request(site, "/api/health")[:2] == (503, {"error": "there is no index yet", "code": "no_index"})
        index.add([{"id": 1, "text": "Rozmowa z Janem Kowalskim."}])
        assert request(site, "/api/people?q=kow")[1]["people"][0]["name"] == "Jan Kowalski"
        index.delete([1])
        assert request(site, "/api/people?q=kow")[1] == {"people": []}


def test_visitors_do_not_learn_where_the_index_is(tmp_path):
    with serving(tmp_path / "index.db", "--allow-missing") as site:
        (tmp_path / "index.db").write_text("not an index")
        assert request(site, "/api/health")[:2] == (
            503,
            {"error": "the index cannot be read: the server's log has the cause", "code": "index_unreadable"},
        )


def test_it_does_not_start_without_an_index_or_a_port(site, site_index, tmp_path):
    missing = CliRunner().invoke(main, ["serve", "--index", str(tmp_path / "none.db")])
    assert (missing.exit_code, missing.stderr) == (1, f"Error: there is no index at {tmp_path / 'none.db'}\n")
    taken = CliRunner().invoke(main, ["serve", "--index", str(site_index), "--port", str(urlsplit(site).port)])
    assert taken.exit_code == 1
    assert "cannot listen on 127.0.0.1" in taken.stderr


def test_the_asgi_application_answers_alike_when_a_framework_mounts_it(site, site_index):
    with odmiana.Index(site_index) as index:
        app = create_app(index, show=["section"])
        mounted = Starlette(routes=[Mount("/people", app)])
        for served, prefix in ((app, ""), (mounted, "/people")):
            with TestClient(served, base_url="http://localhost") as client:
                for path in ("/api/search?q=Czapl%C4%85&exact=yes", "/api/search?q=a&page=x", "/api/health", "/no"):
                    reply = client.get(prefix + path)
                    assert (reply.status_code, reply.json()) == request(site, path)[:2]
                assert client.get(f"{prefix}/").content == request(site, "/")[1]
                assert client.get(f"{prefix}/", headers={"Host": "example.org"}).status_code == 421
