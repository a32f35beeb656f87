import gzip
import random
from pathlib import Path

import pytest

from odmiana.indexer.readers import limits
from tests.readers.files import read_all, read_piped, write, zipped


def pdf(*lines):
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <<>> stream
BT /F 12 Tf 14 TL 50 700 Td {shown} ET
endstream endobj
trailer <</Root 1 0 R>>""".encode()


def test_a_pdf_has_its_paragraphs_joined():
    [document], _ = read_piped(
        pdf("Most", "Nowy most w sobote otworzyl Jan", "Kowalski oraz radna Anna Nowa-", "kowska.")
    )
    assert document.text == "Most\nNowy most w sobote otworzyl Jan Kowalski oraz radna Anna Nowakowska."


@pytest.mark.parametrize(("content", "cause"), [(pdf(), "run OCR"), (b"%PDF-1.4 oops", "damaged")])
def test_unusable_pdfs(content, cause):
    assert cause in read_piped(content)[1][0]


def test_a_zip_is_read_like_a_folder():
    members = {
        "d/a.txt": "Jan",
        "d/b.csv.gz": gzip.compress(b"id,text\n1,Ewa\n2"),
        "d/c.png": "x",
        "d/inner.zip": zipped({"a.txt": "Anna"}),
        "__MACOSX/d/a.txt": "x",
    }
    documents, rejections = read_all(write("a.zip", zipped(members)))
    path = Path("a.zip").resolve()
    assert {d.id: d.text for d in documents} == {
        f"{path}!d/a.txt": "Jan",
        "1": "Ewa",
        f"{path}!d/inner.zip!a.txt": "Anna",
    }
    assert [line.split(": ")[0] for line in rejections] == ["a.zip!d/b.csv.gz:3", "a.zip!d/c.png"]
    assert [document.text for document in read_piped(zipped(members))[0]] == ["Jan", "Ewa", "Anna"]


def test_archives_nest_only_so_deep():
    packed = zipped({"a.txt": "Jan"})
    for _ in range(limits.MAX_ARCHIVE_NESTING):
        packed = zipped({"a.zip": packed})
    assert "nested deeper" in read_piped(packed)[1][0]


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.jsonl": content})])
def test_unpacking_has_a_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "FREE_UNPACKED_SIZE", 100_000)
    documents, [rejection] = read_all(write("a.jsonl.gz", pack(b" " * 5_000_000)))
    assert not documents
    assert "more than 200 times its size" in rejection


def test_damage_anywhere_is_reported_or_harmless():
    packed, noise = zipped({"żuk.txt": "Jan Kowalski", "b.csv": "id,text\n1,Ewa"}), random.Random(0)
    for _ in range(300):
        damaged = bytearray(packed)
        damaged[noise.randrange(len(packed))] = noise.randrange(256)
        documents, rejections = read_all(write("a.zip", bytes(damaged)))
        assert rejections or documents
        assert {document.text for document in documents} <= {"Jan Kowalski", "Ewa"}


def test_a_pdf_whose_title_is_cut_in_mid_character_keeps_its_text():
    content = pdf("Jan Kowalski").replace(
        b"trailer <<", b"5 0 obj <</Title<FEFF0041D83D>>> endobj trailer <</Info 5 0 R"
    )
    assert [document.text for document in read_piped(content)[0]] == ["Jan Kowalski"]
