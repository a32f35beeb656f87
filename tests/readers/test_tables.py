import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from odmiana.cli import main
from odmiana.indexer.readers.limits import MAX_DOCUMENT_SIZE
from odmiana.model import Document
from tests.readers.files import read_all, read_piped, write, zipped

FIRST, SECOND = 'Wstęgę przeciął Łukasz Śliwa; powiedział: "Dość".\nPotem wyszedł.', "Anna Wąsik, radna"
HEADER = ["ID", "Tytuł", "Data", "Treść", "Dział"]
ROWS = [["1", "Most", "21 kwietnia 2018 | 14:35", FIRST, "Kraj"], ["2", "Sesja", "02.01.2027", SECOND, "Miasto"]]
DOCUMENTS = [
    Document("1", FIRST, "Most", date=datetime(2018, 4, 21, 14, 35), fields={"Dział": "Kraj"}),
    Document("2", SECOND, "Sesja", date=datetime(2027, 1, 2), fields={"Dział": "Miasto"}),
]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1250", "iso-8859-2"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", [[], [["Artykuły, kwiecień"], [], ["Tytuł", "Eksport"]]])
def test_csv_as_spreadsheets_save_it(encoding, separator, above):
    content = as_csv([*above, HEADER, ROWS[0], [""] * 5, ROWS[1], ["Razem", "2", "", "", ""]], separator).encode(
        encoding
    )
    assert read_all(write("a.csv", content)) == read_all(write("a.txt", content)) == (DOCUMENTS, [])
    assert read_piped(content) == (DOCUMENTS, [])


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('text\nTak, to on\n"A, ""B"""\n', ["Tak, to on", 'A, "B"']),
        ('id\ttext\n1\t"Dość" - mówi\n2\t"Nie\n3\tx\n', ['"Dość" - mówi', '"Nie', "x"]),
        ('id, text\n1, "a, b"\n', ["a, b"]),
        ("sep=;\nid;text;\n1; a ;\nid;text;\n", [" a "]),
        ("", []),
    ],
)
def test_odd_tables(content, texts):
    documents, rejections = read_all(write("a.csv", content))
    assert ([document.text for document in documents], rejections) == (texts, [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [("2,a,b", "2 columns and this row 3"), ("2", "2 columns and this row 1"), ('2,"a" b', "not doubled")],
)
def test_a_bad_row_costs_only_itself(line, cause):
    documents, [rejection] = read_all(write("a.csv", f'id,text\n1,"x\ny"\n{line}\n3,z\n'))
    assert [document.id for document in documents] == ["1", "3"]
    assert rejection.startswith("a.csv:4: ")
    assert cause in rejection


def test_an_open_quote_is_reported_with_all_that_it_swallows():
    assert "lines 2 to 3 are left out" in read_all(write("a.csv", 'id,text\n1,"x\n2,y\n'))[1][0]
    endless = 'id,text\n1,"' + ("x" * 999_999 + "\n") * (MAX_DOCUMENT_SIZE // 1_000_000 + 1)
    assert read_all(write("a.csv", endless))[1][0].startswith("a.csv:2: the row is longer")


def test_prose_is_no_table():
    text = "Tytuł, opis i data\nTekst, jak zwykle, był długi.\n"
    assert [document.text for document in read_piped(text.encode())[0]] == [text]


def test_columns_are_named_by_options():
    name = write("a.csv", "nr;relacja\n7;Przyszedł Jan Kowalski.\n")
    assert "--text-field" in read_all(name)[1][0]
    assert "no column 'numer'" in read_all(name, fields={"id": "numer", "text": "relacja"})[1][0]
    result = CliRunner().invoke(main, ["extract", name, "--id-field", "nr", "--text-field", "Relacja", "--json"])
    answer = json.loads(result.stdout)
    assert (answer["id"], answer["mentions"][0]["text"]) == ("7", "Jan Kowalski")


def test_a_workbook():
    workbook = openpyxl.Workbook()
    for row in (["Artykuły"], [], HEADER, ROWS[0], [2, "Sesja", datetime(2027, 1, 2), SECOND, "Miasto"]):
        workbook.active.append(row)
    workbook.create_sheet("Pusty")
    workbook.create_sheet("Liczby").append(["rok", 2018])
    workbook.save("a.xlsx")
    documents, [rejection] = read_all("a.xlsx")
    assert documents == DOCUMENTS
    assert rejection.startswith("a.xlsx!Liczby: no header")
    assert "the workbook is damaged" in read_all(write("b.xlsx", zipped({"xl/workbook.xml": "<"})))[1][0]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text(st.sampled_from('aż ,;\t"\r\n')), max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_a_cell(texts, separator):
    documents, rejections = read_piped(as_csv([["id", "text"], *enumerate(texts)], separator).encode())
    assert ([document.text for document in documents], rejections) == (texts, [])
