"""Namesakes in an index, through the library, the commands and the API."""

import json

import pytest
from click.testing import CliRunner
from starlette.testclient import TestClient

import odmiana
from odmiana.cli import main
from odmiana.web.search import create_app
from tests.namesakes.articles import ENGLISH, POLISH, people_in, rows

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
    file = written(tmp_path / "rows.jsonl", [{"id": "\x1b[2J", "text": "Mark Johnson plays"}, {"id": [2], "text": "x"}])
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


def test_a_chosen_namesake_outlasts_filters_and_other_words(index):
    offered = index.search("Jan Kowalski", namesakes=True).namesakes
    (keeper,) = (own for own in offered if "bramkarz" in own.label)
    for query, fields in [("Jan Kowalski", {"entities": "keeper"}), ("Jan Kowalski stadion", None)]:
        found = index.search(query, fields=fields, namesake=keeper.key, size=None)
        expected = [hit.id for hit in index.search(query, fields=fields, size=None).hits if "keeper" in hit.id]
        assert [hit.id for hit in found.hits] == expected != []
        assert [(own.is_chosen, own.documents) for own in found.namesakes] == [(True, len(expected))]
    with pytest.raises(odmiana.InputError, match="there is no namesake"):
        index.search("Mark Johnson", namesake=keeper.key)


def test_a_namesake_whom_the_filters_leave_out_is_not_described(index):
    (keeper,) = (own for own in index.search("Jan Kowalski", namesakes=True).namesakes if "bramkarz" in own.label)
    found = index.search("Jan Kowalski", fields={"entities": "doctor"}, namesake=keeper.key)
    assert (found.total, [(own.label, own.documents) for own in found.namesakes]) == (0, [("kardiolog", 12), ("", 0)])
