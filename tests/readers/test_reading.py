import gzip
import io
import json
import lzma
import os
import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from odmiana.errors import InputError
from odmiana.indexer.readers import read, read_lines
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE, MAX_NESTING
from odmiana.model import Document
from tests.readers.files import read_all, read_piped, write

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)

TEXT = "Łukasz Śliwa wziął żółć.\r\n"
ROWS = '{"id": "a", "text": "Wąsik"}\n\n{"id": "b", "text": "Śliwa"}\n'
DOCUMENTS = [Document("a", "Wąsik"), Document("b", "Śliwa")]
GOOD_ROW = b'{"id": "good", "text": "x"}\n'
UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def many_rows():
    noise = random.Random(0)
    return "".join(json.dumps({"id": n, "text": noise.randbytes(100).hex()}) + "\n" for n in range(4000)).encode()


@pytest.mark.parametrize("name", ["a.jsonl", "a.NDJSON", "a.json", "a.txt", "a.dump", "a", "a.jsonl.gz"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_rows_under_any_name(name, pack):
    assert read_all(write(name, pack(ROWS.encode()))) == (DOCUMENTS, [])


@pytest.mark.parametrize("encoding", UNICODE_ENCODINGS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_rows_as_editors_save_them(encoding, line_end):
    assert read_piped(ROWS.replace("\n", line_end).encode(encoding)) == (DOCUMENTS, [])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r'{"id": 1, "text": "a\ud83db\ud83d\ude00"}', Document("1", "a\ufffdb😀")),
        ('{"id": 1, "text": "a\tb\u2028c", "n": NaN}', Document("1", "a\tb\u2028c", fields={"n": None})),
        ('\ufeff{"id": 1, "text": ""}', Document("1")),
    ],
)
def test_rows_that_exporters_write(line, expected):
    assert read_piped(GOOD_ROW + line.encode()) == ([Document("good", "x"), expected], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "x"', "not valid JSON at column 13"),
        (b"[1]", "not a JSON object"),
        (b'{"text": "x", "n": 1e999}', "too large"),
        ('{"text": "Żółć'.encode() + b'\xb9"}', "not valid UTF-8"),
        (b'{"text": "", "n": ' + b"[" * (MAX_NESTING + 1) + b"]" * (MAX_NESTING + 1) + b"}", "nested deeper"),
        (b'{"text": "", "n": ' + b"[" * 100_000, "nested deeper"),
        (b'{"text": "' + b"x" * (MAX_DOCUMENT_SIZE + 3_000_000) + b'"}', "longer than 20,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_costs_only_itself(line, cause):
    documents, [rejection] = read_all(write("a.jsonl", GOOD_ROW + b"\n" + line + b"\n" + GOOD_ROW))
    assert len(documents) == 2
    assert rejection.startswith("a.jsonl:3: ")
    assert cause in rejection


def test_a_bad_row_raises_when_nobody_listens():
    with pytest.raises(InputError, match=r"a\.jsonl:2: "):
        list(read(write("a.jsonl", GOOD_ROW + b"oops")))


def test_different_rows_with_one_id_are_reported_and_passed_on_in_order():
    old, new = '{"id": 1, "text": "old"}\n', '{"id": 1, "text": "new"}\n'
    names = write("a.jsonl", old + old), write("b.jsonl", new)
    documents, [report] = read_all(*names)
    assert [document.text for document in documents] == ["old", "old", "new"]
    assert report.startswith("a.jsonl:2: a different row at b.jsonl:1 has the same id '1'")
    clashes = []
    assert read_all(*names, on_duplicate=clashes.append) == (documents, [])
    assert list(map(str, clashes)) == [report]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [list, lambda rows: {"title": "Export", "articles": rows}])
def test_json_arrays(indent, wrap):
    rows = [{"id": n, "text": "Wąsik ]" * n * 50, "n": float("nan")} for n in range(60)]
    documents, rejections = read_all(write("a.json", json.dumps(wrap(rows), indent=indent)))
    assert (documents, rejections) == ([Document(str(r["id"]), r["text"], fields={"n": None}) for r in rows], [])


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("", "a.json:2: the JSON array is cut short"),
        ('{"text": oops}]', "a.json:2: not valid JSON"),
        ("7]", "a.json:2, item 2: the row is not a JSON object"),
        ("[" * 100_000, "nested deeper"),
        ('{"text": "' + "x" * MAX_DOCUMENT_SIZE + '"}]', "longer than 20,000,000"),
    ],
    ids=range(5),
)
def test_a_bad_array_keeps_the_rows_before_the_fault(ending, cause):
    documents, [rejection] = read_all(write("a.json", '[{"id": 1, "text": "x"},\n' + ending))
    assert documents == [Document("1", "x")]
    assert cause in rejection


def test_named_fields():
    name = write("a.jsonl", '{"nr": 5, "content": {"rendered": "<b>Ewa</b>"}, "kiedy": "01/02/2024", "Język": "pl-PL"}')
    fields = {"id": "nr", "html": "content.rendered", "date": "kiedy"}
    [document] = read(name, fields=fields, date_order="mdy")
    assert (document.id, document.text, document.date.month, document.fields["lang"]) == ("5", "Ewa", 1, "pl-PL")
    assert "no field 'story'" in read_all(name, fields={"text": "story"})[1][0]
    assert "no row has the field 'tytl'" in read_all(name, fields=fields | {"title": "tytl"}, date_order="dmy")[1][0]
    assert next(read(write("a.txt", "Ewa"), fields=fields)).text == "Ewa"


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_truncated_archive_keeps_the_rows_before_the_cut(pack):
    packed = pack(many_rows())
    documents, rejections = read_all(write("a.jsonl.z", packed[: len(packed) // 2]))
    assert len(documents) > 1900
    assert rejections == [f"a.jsonl.z:{len(documents) + 1}: the archive is cut short, and the rest is lost"]


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_damaged_archive_is_reported_and_the_next_file_is_read(pack):
    packed = pack(many_rows())
    documents, rejections = read_all(write("a", packed[:-20] + bytes(20)), write("b", GOOD_ROW))
    assert len(documents) > 3900
    assert documents[-1].id == "good"
    assert "the archive is" in rejections[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_text_is_kept_exactly(encoding):
    name = write("a.txt.gz", gzip.compress(TEXT.encode(encoding)))
    assert read_all(name) == ([Document(str(Path(name).resolve()), TEXT)], [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TEXT, "windows-1250"),
        (TEXT, "iso-8859-2"),
        ("Předseda vlády Andrej Babiš už ve čtvrtek řekl, že návrh ještě zváží.", "windows-1250"),
        ("Předseda vlády Andrej Babiš už ve čtvrtek řekl, že návrh ještě zváží.", "iso-8859-2"),
        ("Мэр города Иван Петров открыл новый мост.", "windows-1251"),
        ("Мэр города Иван Петров открыл новый мост.", "koi8-r"),
    ],
)
def test_a_legacy_encoding_is_detected(text, encoding):
    assert next(read(write("a.txt", text.encode(encoding)))).text == text


def test_a_doubtful_encoding_must_be_named():
    name = write("a.txt", "Jan\nBąk".encode("windows-1250"))
    documents, [rejection] = read_all(name)
    assert not documents
    assert all(part in rejection for part in ("a.txt:2: ", "windows-1250", "iso-8859-2", "--encoding"))
    assert next(read(name, encoding="windows-1250")).text == "Jan\nBąk"
    assert next(read(write("marked.txt", TEXT.encode("utf-8-sig")), encoding="windows-1250")).text == TEXT


def test_a_bad_byte_does_not_change_the_encoding():
    documents, [rejection] = read_piped(ROWS.encode() + b'{"text": "\xb9"}')
    assert documents == DOCUMENTS
    assert rejection.startswith("<stdin>:4: not valid UTF-8")


@pytest.mark.parametrize("encoding", ["polish", "hex"])
def test_an_unknown_encoding(encoding):
    with pytest.raises(InputError, match="unknown encoding"):
        read("-", encoding=encoding)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"GIF89a\1\0\1\0", "not text"),
        ("abc".encode("utf-16")[:-1], "save the file as UTF-8"),
        (b"x" * (MAX_DOCUMENT_SIZE + 1), "longer than 20,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unusable_text(content, cause):
    documents, [rejection] = read_all(write("a.txt", content))
    assert not documents
    assert cause in rejection


def test_standard_input():
    [document], _ = read_piped(TEXT.encode())
    assert document.text == TEXT
    assert document.id == read_piped(TEXT.encode())[0][0].id != read_piped(b"other")[0][0].id
    assert read_piped(b"") == ([], [])
    documents, [rejection] = read_piped(b"oops\n" + ROWS.encode())
    assert documents == DOCUMENTS
    assert rejection.startswith("<stdin>:1: ")


def test_a_folder():
    for name in ("d/b.txt", "d/a/b.txt", "d/c.pdf", "d/LICENSE", "d/.hidden.txt", "d/.git/a.txt"):
        write(name, name)
    Path("d/loop").symlink_to(Path("d").resolve())
    Path("d/gone.txt").symlink_to("nowhere")
    os.mkfifo("d/pipe.txt")
    documents, rejections = read_all("d")
    assert [document.text for document in documents] == ["d/a/b.txt", "d/b.txt"]
    assert [line.split(":")[0] for line in rejections] == ["d/LICENSE", "d/c.pdf", "d/gone.txt", "d/pipe.txt"]
    assert read_all(Path("d/a/..").absolute())[0] == documents


def test_long_paths_get_short_distinct_ids():
    ids = {next(read(write(f"{top}/{'ż' * 100}/{'ż' * 100}/{'ż' * 100}/a.txt", ""))).id for top in "ab"}
    assert len(ids) == 2
    assert all(len(id_.encode()) <= 512 for id_ in ids)


@pytest.mark.parametrize(("source", "cause"), [("gone.jsonl", "gone.jsonl: no such file"), ("", "is empty")])
def test_a_missing_source_is_refused_before_reading(source, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.jsonl", ROWS), source)


def test_progress_counts_bytes_on_disk():
    names = [write("a.jsonl.gz", gzip.compress(many_rows())), write("b.pdf", "x"), write("c.txt", "xyz")]
    total = sum(Path(name).stat().st_size for name in names)
    calls = []
    read_all(*names, on_progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert (calls[0], calls[-1]) == ((0, total), (total, total))
    assert any(0 < done < total // 2 for done, _ in calls)
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(b"abc"))):
        read_all("-", on_progress=lambda *call: calls.append(call))
    assert calls[-1] == (3, None)


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (b"", []),
        (b"\n", [""]),
        (b"a\r\n\r\n b\rc", ["a", "", " b", "c"]),
        ("Wąsik\n\na\u2028b\n".encode("utf-16"), ["Wąsik", "", "a\u2028b"]),
    ],
)
def test_read_lines(content, lines):
    assert read_lines(write("names.csv", content)) == lines


@pytest.mark.parametrize(
    ("source", "cause"), [("d", "a folder"), ("d/a.txt", "a.txt:2: not valid UTF-8"), ("b", "no such file")]
)
def test_read_lines_refusals(source, cause):
    write("d/a.txt", b"Jan\nB\xb9k")
    with pytest.raises(InputError, match=cause):
        read_lines(source)


def test_libraries_load_only_when_needed():
    code = "import sys, odmiana.indexer.readers; print(not {'lxml', 'chardet', 'yaml'}.isdisjoint(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@quick
@given(st.lists(st.text(), max_size=4), st.booleans(), st.sampled_from(UNICODE_ENCODINGS))
def test_any_text_survives_a_row(texts, escaped, encoding):
    rows = "".join(json.dumps({"text": text}, ensure_ascii=escaped) + "\n" for text in texts)
    documents, rejections = read_piped(rows.encode(encoding))
    assert ([document.text for document in documents], rejections) == (texts, [])


_KEYS = st.sampled_from(["id", "text", "html", "title", "url", "date", "data", "other"])
_VALUES = st.recursive(st.none() | st.booleans() | st.floats() | st.integers() | st.text(), st.lists, max_leaves=3)


@quick
@given(st.lists(st.dictionaries(_KEYS, _VALUES), max_size=4))
def test_every_row_is_read_or_reported(rows):
    documents, rejections = read_piped(GOOD_ROW + "\n".join(map(json.dumps, rows)).encode())
    assert len(documents) + sum("same id" not in rejection for rejection in rejections) == len(rows) + 1
