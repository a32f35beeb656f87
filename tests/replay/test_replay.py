"""Replays on real servers. The articles are model-written."""

import json
import uuid

import lxml.html
import pytest
from click.testing import CliRunner

import odmiana
from odmiana.cli import main
from odmiana.engines.server.senders import DirectSender
from odmiana.plugin.rewriting.rewriter import RewritePlan
from tests.conftest import call_server
from tests.proxy.conftest import running

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"
ARTICLES = [
    {"title": "Wizyta", "text": "Wczoraj Jan Kowalski przyjechał do Gdańska."},
    {"title": f"{MARKUP}\x00", "text": "Rozmowa z <b>posłem</b> Janem Kowalskim o budżecie."},
    {"title": "Medal", "text": "Medal wręczono Markowi Belce."},
    {"title": "Pogoda", "text": "Jutro będzie padać."},
]


def asking(words, **others):
    return {"query": {"match": {"text": {"query": words, "operator": "and"}}}} | others


@pytest.fixture(scope="module")
def index(server_url):
    url = f"{server_url}/odmiana-test-{uuid.uuid4().hex}"
    for number, article in enumerate(ARTICLES):
        call_server("PUT", f"{url}/_doc/{number}?refresh=true", article)
    yield url
    call_server("DELETE", url)


@pytest.fixture(autouse=True)
def _cold_start(monkeypatch):
    """Warming up changes only the times, and takes seconds."""
    monkeypatch.setattr(odmiana.Rewriter, "warm_up", lambda _: None)


def test_the_figures_of_a_log_which_is_replayed_by_reading_only(index, monkeypatch):
    sent, send = set(), DirectSender.send

    def watched(self, method, path, *others):
        sent.add((method, path.partition("?")[0].split("/")[2]))
        return send(self, method, path, *others)

    monkeypatch.setattr(DirectSender, "send", watched)
    log = ["Jan Kowalski"] * 3 + ["Marek Belka"] * 2 + ["jutro", "jutro", "śnieg", "deszcz"]
    report = odmiana.replay(index, log, limit=4)
    own = report.summary
    assert (own.searches, own.distinct, own.not_replayed, own.rewritten, own.share_rewritten) == (8, 4, 1, 5, 0.625)
    assert (own.empty_before, own.rescued, own.hits_before, own.gained, own.lost) == (3, 2, 2, 2, 0)
    first = report.searches[0]
    assert ([hit.id for hit in first.before], sorted(hit.id for hit in first.after)) == (["0"], ["0", "1"])
    assert sent == {("GET", "_mapping"), ("POST", "_search")}


def test_with_no_log_the_names_come_from_the_index(index):
    report = odmiana.replay(index)
    assert {own.query: own.gained for own in report.searches} == {"Jan Kowalski": 1, "Marek Belka": 1}


def test_a_recording_gives_the_hits_that_the_proxy_gave(index, server_url, tmp_path):
    path, name = tmp_path / "searches.jsonl", index.rpartition("/")[2]
    with running(server_url, odmiana.Rewriter("pl"), record=path) as proxy:
        hits = call_server("POST", f"{proxy}/{name}/_search", asking("Jan Kowalski"))["hits"]["hits"]
        call_server("POST", f"{proxy}/{name}/_search", asking("Jan Kowalski", **{"from": 10}))
        call_server("POST", f"{proxy}/{name}-other*/_search", asking("Marek Belka"))
    report = odmiana.replay(index, path)
    assert [(own.query, own.times) for own in report.searches] == [("Jan Kowalski", 2)]
    assert [hit.id for hit in report.searches[0].after] == [hit["_id"] for hit in hits]
    assert report.summary.not_replayed == 1


@pytest.mark.parametrize("others", [{}, {"min_score": 0.01}])
def test_a_lost_hit_shows_even_if_the_total_stays(index, monkeypatch, others):
    monkeypatch.setattr(odmiana.Rewriter, "plan", lambda *_, **__: RewritePlan(asking("jutro", **others), True))
    summary = odmiana.replay(index, [asking("Jan Kowalski", **others)]).summary
    assert (summary.gained, summary.lost) == (1, 1)


def test_refusals_are_counted_apart(index, monkeypatch):
    wrong = {"query": {"no_such_query": {}}}
    with pytest.raises(odmiana.EngineError, match="every search was refused"):
        odmiana.replay(index, [wrong])
    monkeypatch.setattr(odmiana.Rewriter, "plan", lambda *_, **__: RewritePlan(wrong, True))
    summary = odmiana.replay(index, [wrong, "Jan Kowalski"]).summary
    assert (summary.refused, summary.fell_back, summary.rewritten, summary.empty_before) == (1, 1, 0, 0)


def test_the_command_writes_json_and_a_page_where_text_stays_text(index, tmp_path):
    (tmp_path / "log.txt").write_text(f'Jan Kowalski\n"}}{MARKUP}\x1b\n', encoding="utf-8")
    (tmp_path / "body.json").write_text(json.dumps(asking("{{query}}")))
    options = ["--index", index, "--template", tmp_path / "body.json", "--html", tmp_path / "page.html", "--json"]
    run = CliRunner().invoke(main, list(map(str, ["replay", tmp_path / "log.txt", *options])))
    assert run.exit_code == 0, run.output
    assert json.loads(run.stdout)["summary"]["gained"] == 1
    page = lxml.html.parse(tmp_path / "page.html").getroot()
    assert page.xpath("//script | //img | //*[@src or @href]") == []
    assert page.text_content().count(MARKUP) == 2
    assert "Kowalskim" in " ".join(page.xpath("//mark/text()"))
    assert "<b>posłem</b>" in page.text_content()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"log": []}, "no searches"),
        ({"template": asking("Jan")}, "the template has no"),
        ({"fields": ["tresc"]}, "no field 'tresc'"),
    ],
)
def test_bad_input_is_named(index, options, message):
    with pytest.raises(odmiana.InputError, match=message):
        odmiana.replay(index, **options)
