from datetime import datetime

import pytest

from odmiana.errors import InputError
from odmiana.indexer.readers import read
from odmiana.indexer.readers.rows import to_document
from odmiana.model import Document

DAY = datetime(2018, 4, 21)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"id": 7, "text": ""}, Document("7")),
        ({"id": 7.0, "text": None, "date": ""}, Document("7")),
        ({"id": 0, "title": 1984}, Document("0", title="1984")),
        (
            {"id": "a", "url": "http://a.example", "rank": 1},
            Document("a", url="http://a.example", fields={"rank": 1}),
        ),
        (
            {"id": "a", "content": "x", "highlight": "y", "pub_date": "21 kwietnia 2018", "Dział": "Kraj"},
            Document("a", "x", snippet="y", date=DAY, fields={"Dział": "Kraj"}),
        ),
        ({"ID": "a", "TREŚĆ": "x", "Tytul": "y", "Data": "21.04.2018"}, Document("a", "x", "y", date=DAY)),
        ({"_id": "a", "articleBody": "x", "pubDate": 20180421}, Document("a", "x", date=DAY)),
        (
            {"_id": "b", "body": "y", "id": "a", "text": "x"},
            Document("a", "x", fields={"_id": "b", "body": "y"}),
        ),
        ({"id": "a", "text": None, "content": "x"}, Document("a", "x")),
        ({"id": "a", "text": "x", "html": "<p>y"}, Document("a", "x")),
        ({"id": "a", "text": "x", "data": {"n": 1}}, Document("a", "x", fields={"data": {"n": 1}})),
    ],
)
def test_fields(row, expected):
    assert to_document(row) == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": "a", "story": "x"}, "no text field; we read text, content, .*treść.*title"),
        ({"url": "http://a.example", "story": "x"}, "no text field"),
        ({"id": True, "text": "x"}, "id must be a string or a number"),
        ({"id": "ż" * 257, "text": "x"}, "longer than 512 bytes"),
        ({"text": [{"x": 1}]}, "text must be a string"),
        ({"html": "<b>" * 3000 + "x"}, "nested too deeply"),
    ],
)
def test_refusals(row, cause):
    with pytest.raises(InputError, match=cause):
        to_document(row)


def test_a_derived_id_follows_the_content_alone():
    derived = to_document({"text": "x", "a": 1, "b": 2}).id
    assert derived == to_document({"b": 2, "a": 1, "id": None, "Content": "x"}).id
    assert derived != to_document({"text": "x", "a": 1, "b": 3}).id


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        (
            "<p><span>J</span>an <a>Kowalski</a>ego</p><p>Ewa &amp; J&oacute;zef",
            ["Jan Kowalskiego", "Ewa & Józef"],
        ),
        ("<style>p {}</style><script>x()</script>Jan\nKot<br>Ewa", ["Jan Kot", "Ewa"]),
        ("<table><tr><td>Jan<br>Kot<td>Ewa<br>Lis</table>", ["Jan", "Kot", "Ewa", "Lis"]),
        ('<?xml version="1.0" encoding="iso-8859-2"?><meta charset="iso-8859-2"><p>Żółć', ["Żółć"]),
        ('a<p style="padding-left:9999px">b', ["a", "b"]),
        ("<font>" * 300 + "Jan", ["Jan"]),
        ("<!-- -->", []),
    ],
)
def test_html_keeps_words_whole_and_blocks_apart(html, lines):
    assert [line for line in to_document({"html": html}).text.splitlines() if line] == lines


def test_a_bare_text_is_no_row_and_a_list_is_no_source():
    with pytest.raises(InputError, match="this is a str"):
        to_document("Jan Kowalski")
    with pytest.raises(InputError, match=r"read\(\*sources\)"):
        read(["a.jsonl", "b.jsonl"])
