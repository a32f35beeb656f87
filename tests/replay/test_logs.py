"""Query logs as people and tools save them."""

import csv
import gzip
from unittest.mock import Mock, patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from odmiana.errors import InputError
from odmiana.plugin.replay.asking import SiteSearch
from odmiana.plugin.replay.comparing import Comparer
from odmiana.plugin.replay.logs import read_log
from odmiana.plugin.rewriting.rewriter import RewritePlan


def read(folder, name, content, column=None):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    rejected = []
    searches = [
        (own.asked, own.times) for own in read_log(folder / name, rejected.append, column=column, encoding=None)
    ]
    return searches, [own.place.rpartition(":")[2] for own in rejected]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "query,count\nLech Wałęsa,1200\nbudżet,1\n"),
        ("a.csv", "Raport\r\n\r\nLiczba;Fraza\r\n1 200;Lech  Wałęsa\r\n;\r\n1,0;budżet\r\n".encode("utf-8-sig")),
        ("a.txt", 'Search Term\tSearches\nLech Wałęsa\t"1,200"\nbudżet\t1\nTotal\t1201\n'.encode("utf-16")),
        ("a.jsonl.gz", gzip.compress('{"q": "Lech Wałęsa", "count": 1200}\n\n{"query": "budżet"}'.encode(), mtime=0)),
    ],
    ids=["plain", "spreadsheet", "analytics", "packed"],
)
def test_counted_logs(tmp_path, name, content):
    assert read(tmp_path, name, content) == ([("Lech Wałęsa", 1200), ("budżet", 1)], [])


def test_a_line_is_one_query_whatever_it_holds(tmp_path):
    lines = ["Tusk, Donald", '"Jan Lis', "query", "{x}", "tusk, search"]
    assert read(tmp_path, "a.txt", "\n".join(lines)) == ([(line, 1) for line in lines], [])


def test_bad_rows_are_named_and_the_rest_is_read(tmp_path):
    assert read(tmp_path, "a.csv", f"q,count\na,1.5\nb\n{'c' * 1001},1\nd,2") == ([("d", 2)], ["2", "3", "4"])
    assert read(tmp_path, "a.jsonl", '{"x": 1}\n[1]\n{"q": "a"}\n{"q": "cut') == ([("a", 1)], ["1", "2", "4"])


def test_an_unknown_column_is_asked_for(tmp_path):
    with pytest.raises(InputError, match="--column"):
        read(tmp_path, "a.csv", "kiedy,co\n2024,Jan Lis")
    assert read(tmp_path, "a.csv", "kiedy,co\n2024,Jan Lis", "co") == ([("Jan Lis", 1)], [])


@given(st.lists(st.tuples(st.text("ał,;\"'|", min_size=1), st.integers(1, 10**7))), st.sampled_from(",;\t"))
def test_any_table_comes_back_as_written(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("query", "count"), *rows])
    assert read(path.parent, path.name, path.read_bytes()) == (rows, [])


def test_a_logged_body_may_have_only_a_filter():
    connection = Mock(index_path="/posts")
    connection.request.return_value = {"hits": {"total": {"value": 1}, "hits": [{"_id": "1"}]}}
    body = {"post_filter": {"match": {"text": "Jan Kowalski"}}}
    rewriter = Mock(plan=Mock(return_value=RewritePlan(body, True)), finish=lambda _, answer: answer)
    with patch("odmiana.plugin.replay.comparing.Lookup"):
        result = Comparer(connection, rewriter, rerank=False).compare(SiteSearch("Jan Kowalski", body, 1))
    assert (result.outcome, result.lost) == ("rewritten", 0)
