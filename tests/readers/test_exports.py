"""Rows as other programs export them, and fields that hold something else than their names say."""

import json
from datetime import UTC, datetime

import openpyxl
import pytest

from odmiana.indexer.readers.wrapping import SOFT_HYPHEN
from odmiana.model import Document
from tests.readers.files import read_all, write

TEXT = "Bibliotekę otworzyła Ewa Wójcik."


def read_lines_of(*rows, **options):
    notices = []
    name = write("a.jsonl", "\n".join(map(json.dumps, rows)))
    return *read_all(name, on_notice=notices.append, **options), list(map(str, notices))


@pytest.mark.parametrize("body", [{"artykuł": TEXT}, {"paragraphs": [TEXT]}, {"content": {"rendered": f"<p>{TEXT}"}}])
def test_a_body_under_a_known_name_is_read(body):
    assert read_lines_of({"id": 1, "title": "A", **body}) == ([Document("1", TEXT, "A")], [], [])


@pytest.mark.parametrize(
    ("body", "name"), [({"story": TEXT}, "story"), ({"a": {"pl": TEXT}}, "a.pl"), ({"b": [{"v": TEXT}]}, "b.v")]
)
def test_a_body_under_an_unknown_name_is_named_and_the_advice_works(body, name):
    rows = [{"id": number, "title": "A", "author": "Jan Maria Kot", **body} for number in range(3)]
    documents, (first, summary), _ = read_lines_of(*rows)
    assert not documents
    assert f"--text-field {name!r}" in first
    assert "3 rows in all" in summary
    assert [document.text for document in read_lines_of(*rows, fields={"text": name})[0]] == [TEXT] * 3


def test_html_in_a_text_field_gives_its_visible_text():
    markup = "<b>Ewa</b> W&oacute;jcik <Jan Kot><!-- Adam Lis --><script>'Olga Bem'</script>"
    row = {"id": 1, "title": "A &#8211; B", "text": markup}
    assert read_lines_of(row)[0] == [Document("1", "Ewa Wójcik <Jan Kot>", "A – B")]
    assert read_lines_of(row, keep_text=True)[0][0].text == markup


def test_exports_of_servers_keep_their_ids():
    documents, rejections, _ = read_lines_of(
        {"_index": "n", "_id": "a", "_source": {"id": 9, "text": TEXT}},
        {"index": {"_id": "b"}},
        {"text": TEXT},
        {"delete": {"_id": "z"}},
        {"_id": {"$oid": "c"}, "text": TEXT, "date": {"$date": {"$numberLong": "86400000"}}},
        {"took": 1, "hits": {"hits": [{"_id": "d", "_source": {"text": TEXT}}]}},
    )
    assert [(document.id, document.text) for document in documents] == [(own, TEXT) for own in "abcd"]
    assert (documents[0].fields, documents[2].date) == ({"source_id": 9}, datetime(1970, 1, 2, tzinfo=UTC))
    assert rejections == ["a.jsonl:4: a bulk delete is not carried out; use `odmiana delete`"]


def test_wordpress_shows_only_what_is_published():
    post = {"id": 1, "status": "publish", "content": {"rendered": TEXT}}
    hidden = [post | {"status": "draft"}, post | {"content": {"rendered": TEXT, "protected": True}}]
    documents, rejections, (notice,) = read_lines_of(post, *hidden)
    assert (len(documents), rejections, notice[-3:]) == (1, [], ": 2")
    table = "ID,post_content,post_status,post_type,post_password\n"
    table += "1,Ewa [gallery],publish,post,\n2,b,draft,post,\n3,c,publish,nav_menu_item,\n4,d,publish,post,x\n"
    assert [(own.id, own.text.strip()) for own in read_all(write("wp.csv", table))[0]] == [("1", "Ewa")]


def test_each_list_of_an_answer_is_read_or_reported():
    lists = {name: [{"id": name, "text": TEXT}] for name in ("articles", "items", "comments")}
    documents, (rejection,), _ = read_lines_of(lists)
    assert [document.id for document in documents] == ["articles", "items"]
    assert "'comments' is not read" in rejection


@pytest.mark.parametrize("value", ["0000-00-00", "brak", "01/02/2024"])
def test_an_unreadable_date_costs_only_itself(value):
    documents, rejections, (notice,) = read_lines_of({"id": 1, "text": TEXT, "date": value})
    assert (documents, rejections) == ([Document("1", TEXT, fields={"unread_date": value})], [])
    assert notice.startswith("a.jsonl:1: read with no date")
    assert repr(value) in notice


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (45365, "2024-03-14T00:00:00"),
        (946684800, "2000-01-01T00:00:00+00:00"),
        ("Thu Mar 14 2024 10:00:00 GMT+0100 (Central European Time)", "2024-03-14T10:00:00+01:00"),
    ],
)
def test_dates_of_other_programs(value, expected):
    assert read_lines_of({"text": TEXT, "created_at": value})[0][0].date.isoformat() == expected


def test_a_formula_with_no_result_is_reported_and_an_empty_cell_is_not():
    workbook = openpyxl.Workbook()
    for row in (["id", "text", "title"], [1, None, "A"], [2, '=A3&"x"', "B"], [3, TEXT, "C"]):
        workbook.active.append(row)
    workbook.save("a.xlsx")
    documents, (rejection,) = read_all("a.xlsx")
    assert [document.id for document in documents] == ["1", "3"]
    assert ":3: the column 'text' holds a formula" in rejection


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_wrapped_text_is_mended_in_place(end):
    lines = [
        "Na polsko-",
        "niemieckim spotkaniu w ratuszu mówił Adam Wiśniew-",
        "ski, a po nim o budżecie gminy mówiła Ewa",
    ]
    text = end.join([*lines, "Wójcik oraz zaproszona radna Olga Nowak-", "-Lis."])
    (document,), _ = read_all(write("a.txt", text))
    shown = " ".join(filter(None, document.text.replace(SOFT_HYPHEN, "").split(" ")))
    assert len(document.text) == len(text)
    assert all(part in shown for part in ("polsko-niemieckim", "Adam Wiśniewski", "Ewa Wójcik", "Olga Nowak-Lis"))


def test_a_dos_code_page_is_read_and_an_unknown_one_is_refused():
    text = "Książkę o Łodzi wręczył pani Małgorzacie Żółkiewskiej sędzia Michał Dąbrowski."
    for encoding in ("cp852", "mac-latin2"):
        assert read_all(write("a.txt", text.encode(encoding)))[0][0].text == text
    mazovia = dict(zip("ąćęłńóśźżŁŻ", b"\x86\x8d\x91\x92\xa4\xa2\x9e\xa6\xa7\x9c\xa1", strict=True))
    documents, (rejection,) = read_all(write("b.txt", bytes(mazovia.get(letter, ord(letter)) for letter in text)))
    assert (documents, "--encoding" in rejection) == ([], True)


def test_a_teaser_beside_a_longer_body_is_noticed():
    _, rejections, (notice,) = read_lines_of({"text": "Nowa biblioteka", "story": " ".join([TEXT] * 3)})
    assert (rejections, "'story' looks like the article" in notice) == ([], True)


def test_menus_and_markdown_drafts_are_not_read():
    assert read_lines_of({"html": f"<nav>Jan Kot</nav><p>{TEXT}"})[0][0].text == TEXT
    notices = []
    assert read_all(write("a.md", f"---\ndraft: true\n---\n{TEXT}"), on_notice=notices.append) == ([], [])
    assert ["draft" in notice.cause for notice in notices] == [True]


@pytest.mark.parametrize(
    "table",
    [
        "ID,POST_CONTENT,POST_STATUS,POST_PASSWORD\n1,a,publish,\n2,b,draft,\n3,c,publish,secret\n",
        "ID,Content,Post Type,Status\n1,a,post,publish\n2,b,post,private\n3,c,attachment,publish\n",
        "id,content,postStatus\n1,a,Published\n2,b,Draft\n",
    ],
)
def test_drafts_stay_out_however_their_columns_are_spelt(table):
    documents, rejections = read_all(write("a.csv", table))
    assert ([document.id for document in documents], rejections) == (["1"], [])


@pytest.mark.parametrize(
    "table",
    [
        "id,text,published,published_at,highlight,lead\n1,x,1,2024-03-14,0,y\n",
        "id,text,Published,created_at,highlight,lead\n1,x,TRUE,2024-03-14,f,y\n",
        "id,title,text,content,published_at,created_at,lead,summary\n1,NULL,\\N,x,NULL,2024-03-14,\\N,y\n",
    ],
)
def test_a_flag_or_a_null_does_not_hide_the_real_value(table):
    [document], _ = read_all(write("a.csv", table))
    assert (document.title, document.snippet, document.text, document.date) == ("", "y", "x", datetime(2024, 3, 14))


def test_solr_lists_every_value():
    row = {"id": "1", "title": ["Most"], "content": [TEXT], "url": ["http://a.example"], "date": ["2024-03-14"]}
    expected = Document("1", TEXT, "Most", url="http://a.example", date=datetime(2024, 3, 14))
    assert read_lines_of({"response": {"docs": [row]}}) == ([expected], [], [])


@pytest.mark.parametrize(
    "value",
    [
        {"story": TEXT, "pictures": [{"title": "Most"}]},
        {"wiadomości": [{"story": TEXT}]},
        {"story": "About this feed", "items": [{"story": TEXT}]},
    ],
)
def test_the_named_text_tells_an_article_from_its_wrapper(value):
    documents, rejections, _ = read_lines_of(value, fields={"text": "story"})
    assert ([document.text for document in documents], rejections) == ([TEXT], [])


def test_toml_front_matter():
    matter = '+++\r\nid = 7\r\ntitle = "Most"\r\ndate = 2024-03-14T10:00:00Z\r\ntags = ["a"]\r\n+++\r\n'
    expected = Document("7", TEXT, "Most", date=datetime(2024, 3, 14, 10, tzinfo=UTC), fields={"tags": ["a"]})
    assert read_all(write("a.md", matter + TEXT)) == ([expected], [])


@pytest.mark.parametrize("matter", ["+++\ndraft = true\n+++\n", "---\nDraft: True\n---\n", "---\rdraft: yes\r---\r"])
def test_other_ways_to_mark_a_draft(matter):
    assert read_all(write("a.md", matter + TEXT)) == ([], [])


def test_front_matter_has_the_months_of_the_named_language():
    [document], _ = read_all(write("a.md", f"---\ndate: 5 listopada 2020\n---\n{TEXT}"), lang="hr")
    assert document.date == datetime(2020, 10, 5)


@pytest.mark.parametrize(
    ("title", "declared", "actual"),
    [
        ("Prezidentė Dalia Grybauskaitė ir Ingrida Šimonytė", "windows-1257", "windows-1257"),
        ("Bąk", "ISO-8859-2", "iso-8859-2"),
        ("Bąk", "windows-1250", "windows-1250"),
        ("Śledztwo w sprawie Łukasza Wąsika", "iso-8859-1", "windows-1250"),
        ("Śledztwo w sprawie Łukasza Wąsika", "windows-1257", "utf-8"),
    ],
)
def test_a_declared_encoding_settles_what_detection_cannot(title, declared, actual):
    feed = (
        f'<?xml version="1.0" encoding="{declared}"?><rss><channel><item><title>{title}</title></item></channel></rss>'
    )
    [document], _ = read_all(write("a.xml", feed.encode(actual)))
    assert document.title == title


@pytest.mark.parametrize(("guid", "url"), [("17", ""), ("http://a.example/17", "http://a.example/17")])
def test_a_guid_is_a_link_only_if_it_is_an_address(guid, url):
    feed = f"<rss><channel><item><guid>{guid}</guid><title>Most</title></item></channel></rss>"
    assert read_all(write("a.xml", feed)) == ([Document(guid, title="Most", url=url)], [])
