"""Namesakes in an index, through the library, the commands, the API and the page."""

import json

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from starlette.testclient import TestClient

import odmiana
from odmiana.cli import main
from odmiana.web.search import create_app
from tests.namesakes.articles import ENGLISH, POLISH, people_in, rows
from tests.web.serving import serving
from tests.web.test_page import browser  # noqa: F401

ROWS = rows(POLISH, 12) + rows(ENGLISH)


@pytest.fixture(scope="module")
def index(module_target):
    with odmiana.Index(module_target) as index:
        index.add(ROWS)
        yield index


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("namesakes") / "index.db")
    with odmiana.Index(path) as index:
        index.add(ROWS)
    return path


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def written(path, found):
    path.write_text("".join(json.dumps(row) + "\n" for row in found))
    return path


def test_an_index_groups_its_hits(index):
    assert people_in(index.namesakes("janowi kowalskiemu").groups) == [["doctor"], ["keeper"]]
    assert people_in(index.namesakes("Mark Johnson").groups) == [["drummer"], ["geologist"]]
    assert index.namesakes("Zenon Nikt").groups == ()


def test_groups_hide_nothing_until_one_is_chosen(index):
    plain, offered = (index.search("Jan Kowalski", size=None, groups=groups) for groups in (False, True))
    assert offered.hits == plain.hits
    assert (plain.groups, [group.size for group in offered.groups]) == ((), [12, 12])
    chosen = index.search("Jan Kowalski", size=None, group=2, panel=True, explain=True)
    assert [hit.id for hit in chosen.hits] == [hit.id for hit in plain.hits if hit.id.startswith("keeper")]
    assert (chosen.total, chosen.groups) == (12, offered.groups)
    assert [companion.name for companion in chosen.panel.companions] == ["Adam Zieliński"]
    with pytest.raises(odmiana.InputError, match="there is no group 3: this search has 2"):
        index.search("Jan Kowalski", group=3)


def test_filtered_out_documents_are_in_no_label(index):
    (group,) = index.search("Jan Kowalski", fields={"entities": "doctor"}, groups=True).groups
    assert (group.size, group.people) == (12, ("Ewa Malinowska",))


def test_the_command_reads_an_index_or_files(path, tmp_path):
    pages = [{"id": row["id"], "html": f"<p>{row['text']}"} for row in rows(ENGLISH)]
    for source in (["--index", path], [written(tmp_path / "pages.jsonl", pages)]):
        answer = json.loads(run("namesakes", "Mark Johnson", *source, "--json").stdout)
        assert answer["name"] == "Mark Johnson"
        assert [(len(group["ids"]), len(group["terms"])) for group in answer["groups"]] == [(8, 5), (8, 5)]
    assert run("namesakes", "Mark Johnson", tmp_path, "--index", path).exit_code == 2


def test_the_command_prints_text_as_text_and_reports_bad_rows(tmp_path):
    file = written(tmp_path / "rows.jsonl", [{"id": "\x1b[2J", "text": "Mark Johnson plays"}, {"id": 2, "text": []}])
    result = run("namesakes", "Mark Johnson", file, "--method", "uc3m13")
    assert result.stdout.split() == ["1", "group", "for", "Mark", "Johnson", "1.", "1", "document", "plays", "[2J"]
    assert (result.exit_code, "rows.jsonl:2" in result.stderr) == (1, True)


def test_search_offers_groups_and_narrows(path):
    assert "2.  12 documents" in run("search", "Jan Kowalski", "--index", path, "--group").stdout
    narrowed = run("search", "Jan Kowalski", "--index", path, "--in-group", 1).stdout
    assert narrowed.startswith("12 hits")
    assert "keeper" not in narrowed


def test_evaluate_scores_groups(tmp_path):
    written(tmp_path / "Mark_Johnson.jsonl", [*rows(ENGLISH), {"id": "x", "text": "Mark Johnson", "entities": []}])
    figures = json.loads(run("evaluate", "--namesakes", tmp_path, "--json").stdout)
    assert [figures[name] for name in ("purity", "inverse_purity", "f", "f_0.2", "bcubed")] == [100] * 5
    assert figures["counts"] == {"names": 1, "documents": 16}
    bad = run("evaluate", "--namesakes", written(tmp_path / "A_B.jsonl", [{"id": 1, "text": "A B", "entities": 3}]))
    assert (bad.exit_code, "must be a list" in bad.stderr) == (1, True)


def test_the_api_offers_groups_and_narrows(path):
    with odmiana.Index(path) as index:
        get = TestClient(create_app(index), base_url="http://localhost").get
        assert [own["size"] for own in get("/api/search?q=Jan+Kowalski&groups=true").json()["groups"]] == [12, 12]
        assert get("/api/search?q=Jan+Kowalski&group=2").json()["total"] == 12
        assert get("/api/search?q=Jan+Kowalski&group=3").status_code == 400


def test_the_page_offers_groups_and_narrows(browser, path):  # noqa: F811
    with serving(path) as site, browser.new_page(locale="en-GB") as page:
        page.goto(f"{site}?q=Jan+Kowalski")
        expect(page.locator("h1")).to_have_text("24 articles")
        page.locator("#namesakes a", has_text="bramkarz").click()
        expect(page.locator("h1")).to_have_text("12 articles")
        page.get_by_role("link", name="Next").click()
        expect(page.locator("#hits li")).to_have_count(2)
        page.locator("#filters .chip").click()
        expect(page.locator("h1")).to_have_text("24 articles")
