"""Tar, bz2, zstd, Word and the news agencies' XML."""

import bz2
import io
import sys
import tarfile
from datetime import datetime
from importlib import import_module

import docx
import pytest

from odmiana.model import Document
from tests.readers.files import read_all, read_piped, write

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

ROW = b'{"id": "a", "text": "Ewa Lis"}\n'
NITF = """<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><docdata><doc-id id-string="n1"/>
<date.issue norm="20240314T100000"/></docdata></head><body><body.head><hedline><hl1>Most</hl1></hedline></body.head>
<body.content><p>Mówi <person>Ewa
Wójcik</person></p><!-- Jan Kot --><p>Adam Lis</p></body.content></body></nitf>"""
STORY = Document("n1", "Mówi Ewa Wójcik\nAdam Lis", "Most", date=datetime(2024, 3, 14, 10), fields={"author": ""})


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@pytest.mark.parametrize("pack", [bz2.compress, zstd.compress])
def test_packed_files_and_tar_archives(pack):
    expected = ([Document("a", "Ewa Lis")], [])
    assert read_all(write("a.jsonl.zst", pack(ROW))) == expected
    assert read_piped(pack(tarred({"./x/a.jsonl": ROW, "x/._a.jsonl": b"\0"}))) == expected


@pytest.mark.parametrize(
    "content",
    [
        bz2.compress(ROW)[:-5],
        zstd.compress(ROW)[:-5],
        zstd.compress(ROW)[:4] + b"\xff" * 30,
        tarred({"a.jsonl": ROW, "b.jsonl": ROW})[:1024],
        tarred({"a.jsonl": ROW})[:520],
    ],
    ids=range(5),
)
def test_a_damaged_archive_is_reported(content):
    (rejection,) = read_all(write("a.jsonl", content))[1]
    assert "the rest is lost" in rejection


def test_a_word_document_with_a_table():
    document = docx.Document()
    document.add_heading("Most", 1)
    paragraph = document.add_paragraph("Mówi Ewa Wój")
    paragraph.add_run("cik").bold = True
    paragraph.add_run("Jan Kot").font.hidden = True
    document.add_table(1, 1).cell(0, 0).text = "Adam Lis"
    document.save("a.docx")
    (read,), rejections = read_all("a.docx")
    assert (read.title, read.text, rejections) == (STORY.title, STORY.text, [])


def test_nitf():
    declared = '<?xml version="1.0" encoding="iso-8859-2"?>' + NITF
    assert read_all(write("a.xml", declared.encode("iso-8859-2"))) == ([STORY], [])


def test_newsml_gives_its_usable_text_items():
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title>x</title></head><body><p>Olga Bem</p></body></html>'
    items = "".join(
        f'<newsItem guid="{guid}"><itemMeta><pubStatus qcode="stat:{status}"/></itemMeta>'
        f"<contentSet><inlineXML>{body}</inlineXML></contentSet></newsItem>"
        for guid, status, body in [("a", "usable", NITF), ("b", "usable", page), ("c", "canceled", page)]
    )
    message = f'<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/"><itemSet>{items}</itemSet></newsMessage>'
    notices = []
    documents, rejections = read_all(write("a.xml", message), on_notice=notices.append)
    assert [(document.id, document.text) for document in documents] == [("a", STORY.text), ("b", "Olga Bem")]
    assert (rejections, ["canceled" in notice.cause for notice in notices]) == ([], [True])
