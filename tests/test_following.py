"""Facets, profiles, risers, feeds, exports and watch lists, on every engine. The texts are model-written."""

import csv
import io
import json
import os
import random
import subprocess
import sys
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from starlette.testclient import TestClient

import odmiana
from odmiana.cli import main
from odmiana.errors import UnknownFieldError, UnknownPersonError
from odmiana.plugin import search
from odmiana.web.search import create_app, site

ATOM = "{http://www.w3.org/2005/Atom}"
SHOWN = ["section", "author"]
NOWAK = "Rozmowa z wiceministrem finansów Piotrem Nowakiem. Pytania zadał Jan Kowalski."
CZAPLA = "Wczoraj poseł Zenon Czapla odwiedził szkołę."
FORMULA = '=HYPERLINK("x")\x1b <b>&'


def article(number, text, days_ago, **fields):
    day = date.today() - timedelta(days=days_ago)
    return {"id": f"a{number}", "title": f"Wiadomość {number}", "text": text, "date": str(day), **fields}


def archive():
    chance = random.Random(21)

    def fields():
        section = chance.choice(["Kraj", "kraj ", "Świat", "a=b", "Długi " * 30])
        return {"section": section, "author": chance.sample(["Ala", "Ola", "Ela"], 2), "informator": "Tajny"}

    return [
        *(article(number, NOWAK, number, **fields()) for number in range(14)),
        *(article(20 + number, CZAPLA, number, **fields()) for number in range(4)),
        article(30, "Głos zabrał Adam Nowak.", 2) | {"title": FORMULA, "url": "javascript:alert(1)"},
    ]


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target, lang="pl") as opened:
        opened.add(archive())
        yield opened


@pytest.fixture
def client(index):
    with TestClient(create_app(index, show=SHOWN), base_url="http://localhost") as opened:
        yield opened


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize("query", ["", "Piotr Nowak", "szkoła"])
@pytest.mark.parametrize("filters", [{}, {"since": "3d"}, {"fields": {"author": ["Ala"], "section": ["KRAJ"]}}])
def test_each_facet_count_is_the_total_of_its_click(index, query, filters):
    facets = index.search(query, show=SHOWN, facets=True, **filters).facets
    counted = [(facet.field, own) for facet in facets for own in facet.values]
    assert counted
    for field, own in counted:
        clicked = filters | {"fields": filters.get("fields", {}) | {field: own.value}}
        assert index.search(query, size=0, **clicked).total == own.documents


def test_a_chosen_value_leaves_the_others_on_offer_as_they_are_written(index):
    found = index.search("", fields={"author": "ala"}, show=["author"], facets=True)
    assert {own.value for own in found.facets[0].values} == {"Ala", "Ola", "Ela"}
    assert all(list(hit.fields) == ["author"] and "Ala" in hit.fields["author"] for hit in found.hits)


def test_an_unknown_field_is_an_error_and_an_unknown_value_is_not(index, module_target):
    assert index.search("", fields={"section": "Moda"}).total == 0
    for call in (index.search, index.people):
        with pytest.raises(UnknownFieldError, match="sektion"):
            call("", fields={"sektion": "Kraj"})
    for command in (["export", "Nowak"], ["search", "Nowak"], ["serve", "--port", 0]):
        refused = run(*command, "--show", "sektion", "--index", module_target)
        assert (refused.exit_code, refused.output) == (1, "Error: no document has the field 'sektion'\n")


@pytest.mark.parametrize("route", ["search", "people", "feed", "export"])
def test_a_hidden_field_cannot_be_probed(client, route):
    pairs = ("informator=Tajny", "informator=Inny", "INFORMATOR=Tajny", "nieistnieje=Tajny")
    replies = [client.get(f"/api/{route}", params={"q": "", "field": pair}) for pair in pairs]
    assert {(reply.status_code, reply.json()["code"]) for reply in replies} == {(400, "unknown_field")}
    assert replies[0].text == replies[1].text == replies[3].text.replace("nieistnieje", "informator")
    allowed = client.get(f"/api/{route}", params={"q": "", "field": "Section=kraj", "panel": 1, "show": "informator"})
    assert allowed.status_code == 200
    assert "Tajny" not in allowed.text


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("search?q=a&since=7x", 400, "bad_date"),
        ("export?q=a&format=xls", 400, "bad_parameter"),
        ("export?q=" + "a+" * 40, 400, "bad_query"),
        ("people?rising=0d", 400, "bad_query"),
        ("people?rising=99999y", 400, "bad_query"),
        ("people?rising=7d&since=7d", 400, "bad_parameter"),
        ("person?id=nikt-taki", 404, "unknown_person"),
        ("person?id=%00~", 404, "unknown_person"),
        ("person?id=", 404, "unknown_person"),
    ],
)
def test_errors_have_codes(client, path, status, code):
    reply = client.get(f"/api/{path}")
    assert (reply.status_code, reply.json()["code"]) == (status, code)


def test_relative_dates_count_back_from_today(index):
    assert index.search("Piotr Nowak", since="7d").total == index.search("Piotr Nowak", since="1w").total == 8
    assert index.search("Piotr Nowak", until="12d").total == 2
    assert index.search("Piotr Nowak", since="99999y").total == 14


def test_a_profile(index, client, module_target):
    found = index.person("piotr-nowak")
    assert (found.name, found.description, found.documents) == ("Piotr Nowak", "wiceminister finansów", 14)
    assert (found.first.id, found.last.id) == ("a13", "a0")
    assert [(own.id, own.documents) for own in found.companions] == [("jan-kowalski", 14)]
    assert [(own.id, own.documents) for own in found.namesakes] == [("adam-nowak", 1)]
    assert index.person("zenon-czapla").first.id == "a23"
    printed = run("person", "piotr-nowak", "--index", module_target, "--json").stdout
    assert json.loads(printed) == client.get("/api/person?id=piotr-nowak").json()
    assert "wiceminister finansów" in run("person", "piotr-nowak", "--index", module_target).stdout


def test_a_stray_description_does_not_describe_a_well_known_person(tmp_path):
    with odmiana.Index(tmp_path / "index.db", lang="pl") as index:
        plain = [article(number, "Wczoraj Zenon Czapla odwiedził szkołę.", 5) for number in range(14)]
        index.add([*plain, article(20, CZAPLA, 1)])
        assert index.person("zenon-czapla").description == ""
        index.add([article(21, CZAPLA, 0)])
        assert index.person("zenon-czapla").description == "poseł"


def test_who_is_rising(index, client, module_target):
    answer = client.get("/api/people?rising=7d").json()
    assert answer["people"] == [{"id": "zenon-czapla", "name": "Zenon Czapla", "documents": 4, "before": 0}]
    assert (answer["period"]["until"], answer["previous"]["documents"]) == (str(date.today()), 7)
    table = run("people", "--rising", "7d", "--index", module_target).stdout
    assert table.splitlines()[1].split() == ["Zenon", "Czapla", "4", "0", "zenon-czapla"]
    assert index.rising("2d").people == []


def test_a_feed_is_newest_first_and_keeps_text_as_text(client, module_target):
    reply = client.get("/api/feed?q=Nowak&since=2d")
    entries = ElementTree.fromstring(reply.content).findall(f"{ATOM}entry")
    titles = [entry.findtext(f"{ATOM}title") for entry in entries]
    assert titles == ["Wiadomość 0", "Wiadomość 1", "Wiadomość 2", FORMULA.replace("\x1b", " ")]
    assert len({entry.findtext(f"{ATOM}id") for entry in entries}) == 4
    assert b"javascript" not in reply.content
    assert run("feed", "Nowak", "--since", "2d", "--index", module_target).stdout.count("<entry>") == 4


def test_an_export_has_every_hit_in_order_and_no_formula(index, client, module_target, monkeypatch):
    monkeypatch.setattr(search, "STREAMED_AT_ONCE", 4)
    monkeypatch.setattr(site, "LINES_AT_ONCE", 3)
    reply = client.get("/api/export?q=Nowak&order=date")
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert [row["id"] for row in rows] == [hit.id for hit in index.search("Nowak", size=None, order="date").hits]
    assert (len(rows), rows[3]["title"][:2], rows[0]["date"]) == (15, "'=", str(date.today()))
    assert "Nowakiem" in rows[0]["snippet"]
    shown = [f"--show={name}" for name in SHOWN]
    assert run("export", "Nowak", "--order=date", *shown, "--index", module_target).stdout_bytes == reply.content
    lines = client.get("/api/export?q=Nowak&order=date&format=jsonl").text.splitlines()
    assert (len(lines), json.loads(lines[3])["title"]) == (15, FORMULA)


def test_corrections_show_everywhere(target, tmp_path):
    with odmiana.Index(target, lang="pl") as index:
        index.add([*archive(), article(40, "Mówi o tym rzecznik Czapli Adam Nowak.", 0)])
        (tmp_path / "list.csv").write_text("id,name\nQ42,Piotr Nowak\n")
        assert run("import-people", tmp_path / "list.csv", "--index", target).exit_code == 0
        for name in ("Zenon Czapla", "Jan Kowalski"):
            index.corrections.forget(name)
        found = index.person("piotr-nowak")
        assert ([own.url for own in found.links], found.companions) == (["https://www.wikidata.org/wiki/Q42"], ())
        assert index.rising("7d").people[0].id == "adam-nowak"
        assert "Czapl" not in str(index.rising("7d")) + index.person("adam-nowak").description
        with pytest.raises(UnknownPersonError):
            index.person("zenon-czapla")
        assert b"<entry>" not in index.feed("Zenon Czapla")
        assert list(index.export("Zenon Czapla", "jsonl")) == []
        assert list(odmiana.watch(index, ["Zenon Czapla"], tmp_path / "seen", start="1y")) == []


def test_a_watch_list_tells_each_new_article_once(target, tmp_path):
    watched = tmp_path / "people.txt"

    def news():
        done = run("watch", watched, "--index", target, "--json")
        assert (done.exit_code, done.stderr) == (0, "")
        return [(row["hit"]["id"], row["queries"]) for row in map(json.loads, done.stdout.splitlines())]

    with odmiana.Index(target, lang="pl") as index:
        index.add([article(1, NOWAK, 0), article(2, CZAPLA, 0)])
        watched.write_text("# the ministry\nPiotr Nowak\n\nJan Kowalski\n")
        assert news() == []
        index.add([article(1, NOWAK + " Poprawka.", 0), article(3, NOWAK, 900)])
        assert news() == [("a3", ["Piotr Nowak", "Jan Kowalski"])]
        index.add([article(4, f"{NOWAK} {CZAPLA}", 0)])
        watched.write_text("Zenon Czapla\nPiotr Nowak\n")
        assert news() == [("a4", ["Piotr Nowak"])]
        assert news() == []


def test_a_bad_line_or_state_is_reported(index, module_target, tmp_path):
    watched = tmp_path / "people.txt"
    watched.write_text("a " * 40 + "\nZenon Czapla\n")
    done = run("watch", watched, "--index", module_target, "--start", "1d")
    assert (done.exit_code, done.stdout.count("[Zenon Czapla]"), "too long" in done.stderr) == (1, 2, True)
    assert "not a database" in run("watch", watched, "--index", module_target, "--state", watched).stderr
    held = odmiana.watch(index, ["Piotr Nowak"], f"{watched}.seen", start="1y")
    next(held)
    assert "another run is using it" in run("watch", watched, "--index", module_target).stderr
    held.close()


@pytest.mark.skipif(os.name != "posix", reason="it needs SIGKILL")
def test_a_killed_run_loses_nothing(index, module_target, tmp_path):
    script = """import os, sys, odmiana
for number, news in enumerate(odmiana.watch(odmiana.Index(sys.argv[1]), ["Czapla"], sys.argv[2], start="1y")):
    if number == 2:
        os.kill(os.getpid(), 9)
    print(news.hit.id, flush=True)"""
    command = [sys.executable, "-c", script, module_target, tmp_path / "seen"]
    told = subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()
    rest = [news.hit.id for news in odmiana.watch(index, ["Czapla"], tmp_path / "seen")]
    assert (len(told), sorted(told + rest)) == (2, ["a20", "a21", "a22", "a23"])
