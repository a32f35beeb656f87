import pytest

from odmiana.errors import InputError
from odmiana.indexer.readers.name_lists import read_name_list
from odmiana.indexer.readers.people_lists import read_people
from odmiana.people.corrections import ListedPerson


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n7,Anna Żak\n",
        "Lista osób\r\n\r\nID;Imię;Nazwisko\r\n7.0;Anna;Żak\r\n;;\r\n",
        'qid,en,pl\n7,,"Żak, Anna (polityk)"\n7,,Anna Żak\n8,Q8,\n',
        '{"id": "7", "schema": "Person", "properties": {"name": ["Dr. Anna Żak"], "alias": ["Żak"]}}\n'
        '{"id": "8", "schema": "Company", "properties": {"name": ["Hugo Boss"]}}\n',
    ],
)
def test_each_format_gives_the_same_person(tmp_path, text):
    (path := tmp_path / "list").write_text(text, encoding="utf-8", newline="")
    assert read_people(path) == [ListedPerson("7", ("Anna Żak",))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1,2\n", "no header"), ("id,name\n1,Nowak, Jan\n", ":2: the header has 2"), ("{]", ":1: not a Follow")],
)
def test_a_bad_list_is_refused_with_its_place(tmp_path, text, cause):
    (path := tmp_path / "list").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_people(path)


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("Jan Novák, Ph.D.", "Jan Novák"),
        ("Ing. Novák, Jan, CSc.", "Jan Novák"),
        ("Smith, M.D.", "M.D. Smith"),
        ("John Smith, Jr", "John Smith, Jr"),
        ("King, Martin Luther, Jr.", "Martin Luther King, Jr."),
        ("Smith, John Jr.", "John Smith Jr."),
        ("Nowak,Jan", "Jan Nowak"),
        ("dr hab. inż. Anna Żak", "Anna Żak"),
        ("Żak, mgr Anna", "Anna Żak"),
        ("Hon Chi Fun", "Hon Chi Fun"),
        ("O. J. Simpson", "O. J. Simpson"),
        ("<b>Ewa W&oacute;jcik</b>&nbsp;", "Ewa Wójcik"),
    ],
)
def test_a_name_loses_its_titles_and_markup(tmp_path, cell, name):
    (path := tmp_path / "list").write_text(f'id,name\n7,"{cell}"\n', encoding="utf-8")
    assert read_people(path) == [ListedPerson("7", (name,))]


@pytest.mark.parametrize("cell", ['[\'Ala Kot\', ""Ola O\'Hara""]', '{""Ala Kot"",""Ola O\'Hara""}'])
def test_other_names_may_be_a_printed_list(tmp_path, cell):
    (path := tmp_path / "list").write_text(f'id,name,aliases\n7,Ewa Lis,"{cell}"\n8,Jan Lis,\\N\n')
    assert [own.names for own in read_people(path)] == [("Ewa Lis", "Ala Kot", "Ola O'Hara"), ("Jan Lis",)]


def test_a_name_with_no_id_is_not_dropped_in_silence(tmp_path):
    (path := tmp_path / "list").write_text("id,name\n1,Jan Lis\nSource: the register,\n,Ewa Lis\n")
    with pytest.raises(InputError, match=":4: the row has a name and no id"):
        read_people(path)


def test_an_unknown_encoding_is_refused(tmp_path):
    (path := tmp_path / "list").write_text("id,name\n1,Jan Lis\n")
    with pytest.raises(InputError, match="unknown encoding"):
        read_people(path, encoding="polish")


def test_a_table_to_match_may_have_one_column(tmp_path):
    (path := tmp_path / "list.csv").write_text('name\nJan Lis\n"Kot, Ewa"\nNowak, Anna\n')
    assert [own.names for own in read_name_list(str(path))] == [("Jan Lis",), ("Ewa Kot",), ("Anna Nowak",)]
