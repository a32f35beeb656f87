import pytest

from odmiana.errors import InputError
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
