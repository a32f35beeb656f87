import gzip
import io
from datetime import datetime
from pathlib import Path

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.readers.files import read_all, read_piped, write

LEAD = "Po trzech latach budowy mieszkańcy obu brzegów mają wreszcie nową przeprawę."
BODY = [
    "Wstęgę przeciął Łukasz Śliwa, który od początku zabiegał o pieniądze na tę inwestycję w radzie województwa.",
    "Radna Anna Wąsik przypomniała, że pierwsze plany powstały ćwierć wieku temu i że trzy razy je odkładano.",
    "Pierwsze autobusy pojadą nową trasą w poniedziałek, a ścieżka dla rowerów będzie gotowa dopiero jesienią.",
]
PAGE = f"""<!DOCTYPE html><html lang="pl-PL"><head><title>Most otwarty | Kurier</title>
<meta property="og:description" content="{LEAD[:50]}...">
<script type="application/ld+json">{{"datePublished": "2018-04-21T14:35:00"}}</script></head>
<body><nav><a href="/">Strona główna</a></nav><header><h1>Most otwarty</h1><div>{LEAD}</div></header>
<article><p>{BODY[0]}</p><p>Czytaj też: Ewa Lis odchodzi</p><p>{BODY[1]}</p><p>{BODY[2]}</p></article>
<div id="comments"><p>Piotr Bąk: nareszcie, czekałem na to całe życie.</p></div></body></html>"""
TEXT = "\n".join([LEAD, *BODY])
WORDPRESS = """
<?xml version="1.0" encoding="UTF-8"?>{doctype}<rss xmlns:wp="http://wordpress.org/export/1.2/"
xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><language>pl</language>
<wp:base_blog_url>https://kurier.example</wp:base_blog_url>{items}</channel></rss>"""


def post(number, content, more=""):
    return f"<item><wp:post_id>{number}</wp:post_id><content:encoded>{content}</content:encoded>{more}</item>"


@pytest.mark.parametrize(
    "content",
    [
        PAGE.encode(),
        PAGE.encode("utf-16"),
        PAGE.encode("windows-1250"),
        PAGE.replace("<head>", '<head><meta charset="iso-8859-2">').encode("iso-8859-2"),
        PAGE.replace("<head>", '<head><meta charset="iso-8859-2">').encode(),
        PAGE.replace(BODY[1], BODY[1].encode().decode("latin-1")).encode(),
    ],
    ids=["utf-8", "utf-16", "undeclared", "declared", "misdeclared", "partly garbled"],
)
def test_a_page_gives_its_article(content):
    write("saved/a_files/script.js", "")
    write("saved/a.html", content)
    [page], rejections = read_all("saved")
    assert (page.title, page.text, page.date, rejections) == ("Most otwarty", TEXT, datetime(2018, 4, 21, 14, 35), [])
    assert page.fields["lang"] == "pl-PL"


def test_a_short_page_has_no_menu():
    [page], _ = read_piped(b"<html><body><nav><a>Start</a></nav><p>Jan Kowalski</p></body></html>")
    assert page.text == "Jan Kowalski"


def test_a_page_nested_too_deeply_is_reported():
    assert read_piped(b"<html><body>" + b"<div>" * 5000 + b"Jan") == ([], ["<stdin>: the html is nested too deeply"])


def test_markdown():
    source = (
        '---\ndate: 2018-04-21\nlang: no\nhalf: "\\ud800"\n---\n# Most\n\n**Jan** [Kowalski](http://a.example)\nwraca.'
    )
    [document], _ = read_all(write("a.md", source))
    assert (document.title, document.text, document.date) == ("Most", "Jan Kowalski wraca.", datetime(2018, 4, 21))
    assert document.fields == {"lang": "no"}


def test_rss():
    item = "<item><title>{}</title><link>http://a.example</link><description>&lt;b>Иван&lt;/b> & Пётр</description>"
    dated = "<pubDate>Sat, 21 Apr 2018 14:35:00 +0300</pubDate></item>"
    feed = '<?xml version="1.0" encoding="windows-1251"?><rss version="2.0"><channel><language>ru</language>'
    feed += item.format("Мост") + dated + item.format("Дом") + dated
    [first, second], rejections = read_piped(f"{feed}</channel></rss>".encode("windows-1251"))
    assert (first.title, first.text, first.fields, rejections) == ("Мост", "Иван & Пётр", {"lang": "ru"}, [])
    assert first.date.isoformat() == "2018-04-21T14:35:00+03:00"
    assert first.id != second.id
    assert "cut short" in read_piped(feed.encode("windows-1251"))[1][0]


def test_atom():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="cs"><entry><id>tag:1</id><summary>Krátce</summary>
    <updated>2018-04-21T00:00:00Z</updated><content type="html">&lt;p>Jiří Novák</content></entry></feed>"""
    [entry], _ = read_all(write("a.atom", feed))
    assert (entry.id, entry.snippet, entry.text, entry.date.day) == ("tag:1", "Krátce", "Jiří Novák", 21)
    assert entry.fields == {"lang": "cs"}


def test_wordpress_gives_only_what_is_public():
    comment = "<wp:comment><wp:comment_content>Piotr Bąk</wp:comment_content></wp:comment>"
    items = [
        post(1, '<![CDATA[[caption id="a"]Jan\x0bKot[/caption]\n\nEwa [red.]]]>', comment),
        post(2, "x", "<wp:status>draft</wp:status>"),
        post(3, "x", "<wp:post_password>a</wp:post_password>"),
        post(4, "x", "<wp:post_type>attachment</wp:post_type>"),
    ]
    [document], rejections = read_all(write("a.xml", WORDPRESS.format(doctype="", items="".join(items))))
    assert (document.id, document.fields["lang"], rejections) == ("https://kurier.example/?p=1", "pl", [])
    assert [line for line in document.text.splitlines() if line] == ["Jan Kot", "Ewa [red.]"]
    documents, [rejection] = read_all(write("a.xml", WORDPRESS.format(doctype="", items=items[0] + "<item></oops>")))
    assert documents == [document]
    assert "not valid XML" in rejection


@pytest.mark.parametrize("namespace", ["wordpress.org", "other.example"])
def test_external_entities_are_not_resolved(namespace):
    doctype = f'\n<!DOCTYPE rss [\n<!ENTITY x SYSTEM "{Path(write("other.txt", "OUTSIDE")).resolve().as_uri()}">\n]>\n'
    export = WORDPRESS.format(doctype=doctype, items=post(1, "Jan &x;")).replace("wordpress.org", namespace)
    [document], _ = read_all(write("a.xml", export))
    assert document.text.startswith("Jan")
    assert "OUTSIDE" not in document.text


def web_archive():
    packed = io.BytesIO()
    writer = WARCWriter(packed, gzip=False)
    for status, kind in (
        ("404 Not Found", "text/html"),
        ("200 OK", "image/png"),
        ("200 OK", "text/html; charset=latin2"),
    ):
        body = PAGE.encode("iso-8859-2")
        http = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        writer.write_record(
            writer.create_warc_record("http://a.example/1", "response", io.BytesIO(body), len(body), http_headers=http)
        )
    text = f"Sesja\n{BODY[1]}".encode()
    writer.write_record(
        writer.create_warc_record("http://a.example/2", "conversion", io.BytesIO(text), len(text), "text/plain")
    )
    return packed.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_web_archive(pack):
    packed = pack(web_archive())
    documents, rejections = read_piped(packed)
    assert [(document.url, document.title, document.text) for document in documents] == [
        ("http://a.example/1", "Most otwarty", TEXT),
        ("http://a.example/2", "Sesja", BODY[1]),
    ]
    assert not rejections
    assert "cut short" in read_piped(packed[:-30])[1][-1]


def response(body, *headers):
    http = "\r\n".join(["HTTP/1.1 200 OK", *headers, "", ""]).encode() + body
    head = "WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:1>\r\nWARC-Target-URI: http://a.example/\r\n"
    return f"{head}Content-Length: {len(http)}\r\n\r\n".encode() + http + b"\r\n\r\n"


def test_an_archived_page_is_unpacked_or_refused():
    page, html = PAGE.encode(), "Content-Type: text/html"
    chunks = b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (page[:-400], page[-400:], b""))
    assert read_piped(response(chunks, html, "Transfer-Encoding: Chunked"))[0][0].text == TEXT
    assert "packed with gzip, br" in read_piped(response(page, html, "Content-Encoding: gzip, br"))[1][0]


def test_an_archived_page_may_declare_a_codec_that_is_no_character_set():
    assert read_piped(response(PAGE.encode("cp1250"), "Content-Type: text/html; charset=idna"))[0][0].text == TEXT


def test_a_file_in_an_atom_entry_is_not_its_text():
    entry = '<entry><id>1</id><summary>Jan Kowalski</summary><content type="image/png">R0lGODlh</content></entry>'
    [document], _ = read_piped(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'.encode())
    assert document.text == "Jan Kowalski"
