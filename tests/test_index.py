from pathlib import Path

import pytest

import odmiana
from tests.conftest import call_server


def test_the_same_id_replaces_a_document_and_its_names(target):
    with odmiana.Index(target) as index:
        index.add([{"id": 1, "text": "Wywiad z Janem Kowalskim."}])
        index.add([{"id": 1, "text": "Wywiad z Anną Nowak."}])
        assert [index.search(query).total for query in ("Jan Kowalski", "Jan Kowlaski", "Anna Nowak")] == [0, 0, 1]
        assert index.info().documents == 1


def test_a_deleted_person_leaves_no_trace(target):
    with odmiana.Index(target) as index:
        index.add([{"id": "a", "text": "Wywiad z Janem Kowalskim."}, {"id": "b", "text": "Pada deszcz."}])
        assert index.delete(["a", "z"]) == ["a"]
        results = index.search("Jan Kowlaski", explain=True)
        assert (results.total, results.persons[0].corrected, results.persons[0].matches) == (0, False, ())


def test_a_bad_row_costs_no_good_one(target):
    rows = [{"id": "a", "text": "Jan Kowalski"}, {"id": "b", "text": True}, {"id": "c", "text": ""}]
    with odmiana.Index(target) as index:
        with pytest.raises(odmiana.InputError, match=r"row 2: .*must be a string.*1 left out, 2 indexed"):
            index.add(rows)
        assert index.info().documents == 2


def test_rows_read_before_a_readers_error_are_indexed(tmp_path):
    source = tmp_path / "news.jsonl"
    source.write_text('{"id": 1, "text": "Jan Kowalski"}\n{"id": 2, \n', encoding="utf-8")
    with odmiana.Index(tmp_path / "news.db") as index:
        with pytest.raises(odmiana.InputError, match=r"news\.jsonl:2"):
            index.add(odmiana.read(source))
        assert index.info().documents == 1


def test_searching_creates_no_index(target):
    with odmiana.Index(target) as index:
        for _ in range(2):
            with pytest.raises(odmiana.MissingIndexError):
                index.search("Jan Kowalski")


def test_an_unknown_language_leaves_no_file(tmp_path):
    with pytest.raises(odmiana.PackError, match="no language pack 'xx'"):
        odmiana.Index(tmp_path / "news.db", lang="xx").add([])
    assert not list(Path(tmp_path).iterdir())


def test_a_servers_documents_can_be_read_and_aggregated_by_person(server_target):
    with odmiana.Index(server_target) as index:
        index.add([{"id": 1, "text": "List do Jana Kowalskiego."}, {"id": 2, "text": "Rozmowa z Janem Kowalskim."}])
    aggregations = {field: {"terms": {"field": f"odmiana.{field}"}} for field in ("people", "variants")}
    answer = call_server("POST", f"{server_target}/_search", {"size": 0, "aggs": aggregations})["aggregations"]
    assert answer["people"]["buckets"] == [{"key": "Jan Kowalski", "doc_count": 2}]
    assert {bucket["key"] for bucket in answer["variants"]["buckets"]} == {"Jana Kowalskiego", "Janem Kowalskim"}
